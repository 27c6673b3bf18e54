package wiring

import (
	"path/filepath"
	"slices"

	"github.com/adrg/xdg"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/bookfile"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/folders"
)

// Folders returns the layers that are folders or files, each slug once. Layers
// reports what is wrong with the lists.
func (s Settings) Folders() (listed []folders.Listed) {
	s.Project = s.ProjectDir() // so that the system is asked once
	layers, _ := s.Layers()
	for _, layer := range layers.All {
		if layer.Path == "" {
			continue
		}
		at := indexOf(listed, layer.Slug)
		if at < 0 {
			listed = append(listed, folders.Listed{BookFolderOptions: s.Folder(layer)})
		} else if !layer.FromProject {
			listed[at].Project = "" // the user has named it too
		}
	}
	if s.Book == "" || s.Remote || s.ProjectDir() == "" {
		return listed
	}
	// --book takes the place of the project's layers, but may be the slug of one of them.
	project, _ := bookfile.Nearest(s.ProjectDir())
	project, _ = bookfile.Named(project)
	for _, layer := range project {
		if layer.Path != "" && indexOf(listed, layer.Slug) < 0 {
			listed = append(listed, folders.Listed{BookFolderOptions: s.Folder(layer), Spare: true})
		}
	}
	return listed
}

func indexOf(listed []folders.Listed, slug string) int {
	return slices.IndexFunc(listed, func(l folders.Listed) bool { return l.Slug == slug })
}

// Folder says how to open a layer that has a path and a slug.
func (s Settings) Folder(layer bookfile.Layer) markdown.BookFolderOptions {
	options := markdown.BookFolderOptions{
		Slug: layer.Slug, Path: layer.FullPath(), Name: layer.Path,
		Data: Mirrors(), Reader: s.Version,
	}
	if layer.FromProject {
		options.Project = layer.Dir
	}
	return options
}

// Mirrors is the folder that holds the mirrors of folder books.
func Mirrors() string { return filepath.Join(xdg.DataHome, "outline-mcp", "folders") }

// ExportRecords is the folder in which folder exports note what they wrote.
func ExportRecords() string { return filepath.Join(xdg.DataHome, "outline-mcp", "exports") }
