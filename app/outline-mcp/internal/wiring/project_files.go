package wiring

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/bookfile"
	"github.com/outlinemcp/outline-mcp/core/delivery"
)

// Files places paths, which are absolute or start from the project's folder, for
// a delivery. It leaves out those that are outside the project. They need not exist.
func (p *Program) Files(paths ...string) (files []delivery.File) {
	dir := p.ProjectDir()
	codeRoot := dir
	if p.Source != nil {
		codeRoot = p.Source.CodeRoot()
	}
	if p.CodeRoot != "" && p.Project == "" {
		if _, inside := relative(codeRoot, dir); !inside {
			dir = codeRoot
		}
	}
	projectRoot := codeRoot
	if layers, _ := bookfile.Nearest(dir); len(layers) > 0 { // opening the layers reports a bad file
		projectRoot = layers[0].Dir
	}
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = fromFolder(dir, codeRoot, path)
		}
		inCode, _ := relative(codeRoot, path)
		inProject, _ := relative(projectRoot, path)
		if inCode != "" || inProject != "" {
			files = append(files, delivery.File{Path: inCode, InProject: inProject})
		}
	}
	return files
}

// adoptedTop returns the folder of the project's .outline-book, if that lists a folder
// book, or "". A file of slugs alone, or one in the home folder, may serve many projects.
func (s Settings) adoptedTop() string {
	layers, _ := bookfile.Nearest(s.ProjectDir()) // opening the layers reports a bad file
	home, _ := os.UserHomeDir()
	if !slices.ContainsFunc(layers, func(l bookfile.Layer) bool { return l.Path != "" }) || layers[0].Dir == home {
		return ""
	}
	return layers[0].Dir
}

// fromFolder starts a path from dir, unless it exists only from the code root, as an anchor's path does.
func fromFolder(dir, codeRoot, path string) string {
	near, far := filepath.Join(dir, path), filepath.Join(codeRoot, path)
	_, nearErr := os.Lstat(near)
	_, farErr := os.Lstat(far)
	if nearErr != nil && farErr == nil {
		return far
	}
	return near
}

// relative returns path from root, with slashes, if it is inside. Either may lead through a symbolic link.
func relative(root, path string) (string, bool) {
	within, err := filepath.Rel(root, path)
	if err != nil || !filepath.IsLocal(within) {
		within, err = filepath.Rel(realPath(root), realPath(path))
	}
	if err != nil || !filepath.IsLocal(within) {
		return "", false
	}
	return filepath.ToSlash(within), true
}

// realPath resolves the links in as much of a path as exists.
func realPath(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(realPath(parent), filepath.Base(path))
}
