package wiring

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/bookfile"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Layers are the books that a project reads, in order.
type Layers struct {
	All []bookfile.Layer
	// HasDefault says that the first is the project's own book, which takes the writes.
	HasDefault bool
}

// Layers returns --book or else the lines of the nearest .outline-book, then
// each --also, then the user's personal books, each with a slug. It opens no store.
func (s Settings) Layers() (Layers, error) {
	own, err := s.projectLayers()
	if err != nil {
		return Layers{}, err
	}
	further, furtherErr := s.furtherLayers()
	all, err := bookfile.Named(append(own, further...))
	if err != nil {
		return Layers{}, err
	}
	return Layers{All: all, HasDefault: len(own) > 0}, furtherErr
}

// ProjectDir returns --project, else the working directory, or "" if there is none.
func (s Settings) ProjectDir() string {
	if s.Project == "" {
		dir, _ := os.Getwd() // "" on an error
		return dir
	}
	dir, _ := filepath.Abs(s.Project)
	return dir
}

func (s Settings) projectLayers() ([]bookfile.Layer, error) {
	dir := s.ProjectDir()
	switch {
	case bookfile.IsPath(s.Book) || strings.ContainsAny(s.Book, "=/"):
		layer, err := bookfile.ParseLayer(s.Book, dir)
		return []bookfile.Layer{layer}, err
	case s.Book != "":
		return []bookfile.Layer{{Slug: s.Book}}, nil // the service also reads outline:SLUG and a shelf number
	case s.Remote || dir == "":
		return nil, nil
	}
	return bookfile.Nearest(dir)
}

// furtherLayers goes on past one that is miswritten.
func (s Settings) furtherLayers() (layers []bookfile.Layer, err error) {
	var failures []error
	for _, text := range s.Also {
		if strings.TrimSpace(text) == "" {
			continue
		}
		layer, err := bookfile.ParseLayer(text, s.ProjectDir())
		if err != nil {
			failures = append(failures, fmt.Errorf("--also: %w", err))
			continue
		}
		layers = append(layers, layer)
	}
	if !s.Remote {
		personal, err := bookfile.Personal()
		layers, failures = append(layers, personal...), append(failures, err)
	}
	return layers, errors.Join(failures...)
}

// DefaultBook names the project's first layer, or returns "".
func (s Settings) DefaultBook() (string, error) {
	own, err := s.projectLayers()
	if len(own) == 0 || err != nil {
		return "", err
	}
	if own[0].Slug != "" {
		return own[0].Slug, nil
	}
	// The slug of a bare path depends on those of the other layers.
	layers, err := s.Layers()
	if len(layers.All) == 0 {
		return "", err
	}
	return layers.All[0].Slug, nil
}

// AlsoBooks names the layers besides the default book. With an error it still names those that it could read.
func (s Settings) AlsoBooks() (slugs []string, err error) {
	layers, err := s.Layers()
	for i, layer := range layers.All {
		if i > 0 || !layers.HasDefault {
			slugs = append(slugs, layer.Slug)
		}
	}
	return slugs, err
}

// Choice says which books a subcommand with these node references means.
func (s Settings) Choice(refs ...string) service.BookChoice {
	return service.BookChoice{Refs: refs, Default: s.DefaultBook, Also: s.AlsoBooks}
}
