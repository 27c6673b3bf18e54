package bookfile

import (
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Layer is one of the books that a project reads: SLUG, PATH or SLUG=PATH.
type Layer struct {
	// Slug is "" for a bare PATH.
	Slug string
	// Path is as it was written, and "" for a book in the store.
	Path string
	// Dir is the folder that a relative Path starts from.
	Dir string
	// FromProject marks a line of a project's .outline-book, which the user may not have written.
	FromProject bool
}

// ParseLayer reads a layer that was written in, or typed at, the folder dir.
func ParseLayer(text, dir string) (Layer, error) {
	text = strings.TrimSpace(text)
	if IsPath(text) {
		return Layer{Path: text, Dir: dir}, nil
	}
	slug, path, hasPath := strings.Cut(text, "=")
	layer := Layer{Slug: strings.TrimSpace(slug), Path: strings.TrimSpace(path), Dir: dir}
	if hasPath && layer.Path == "" {
		return Layer{}, fault.Invalid.Errorf("%s has no path after the =: write SLUG, PATH or SLUG=PATH", book.Quote(text))
	}
	if !hasPath && strings.ContainsAny(text, `/\`) {
		return Layer{}, fault.Invalid.Errorf("invalid slug %s: a folder's path starts with ., / or ~, as in ./%s", book.Quote(text), book.OneLine(text))
	}
	return layer, book.CheckSlug(layer.Slug)
}

// IsPath reports whether a layer is written as a bare path.
func IsPath(text string) bool {
	return strings.IndexAny(text, "./~") == 0 || filepath.IsAbs(text)
}

// String returns the layer as it is written.
func (l Layer) String() string {
	if l.Slug != "" && l.Path != "" {
		return l.Slug + "=" + l.Path
	}
	return l.Slug + l.Path
}
