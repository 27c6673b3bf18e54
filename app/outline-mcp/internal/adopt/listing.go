package adopt

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/bookfile"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// listing is a .outline-book as lines, each with its line end.
type listing struct {
	top   string
	lines []string
}

func (l *listing) layerAt(path string) bookfile.Layer {
	return bookfile.Layer{Path: "./" + path, Dir: l.top, FromProject: true}
}

// layerIn returns the zero Layer for a line that names none.
func (l *listing) layerIn(line string) bookfile.Layer {
	layers, _ := bookfile.Parse(line, l.top)
	if len(layers) != 1 {
		return bookfile.Layer{}
	}
	layers[0].FromProject = true
	return layers[0]
}

func (l *listing) layers() (layers []bookfile.Layer) {
	for _, line := range l.lines {
		if layer := l.layerIn(line); layer != (bookfile.Layer{}) {
			layers = append(layers, layer)
		}
	}
	return layers
}

// checkSpelling refuses a path that a line cannot hold.
func (l *listing) checkSpelling(layer bookfile.Layer) error {
	if l.layerIn(layer.Path) != layer || strings.Contains(layer.Path, `\`) {
		return fault.Invalid.Errorf("%s cannot be written in %s: rename it", book.Quote(layer.Path), bookfile.Name)
	}
	return nil
}

// mentions reports whether a line has the path, even as a comment.
func (l *listing) mentions(fullPath string) bool {
	return slices.ContainsFunc(l.lines, func(line string) bool {
		return l.layerIn(strings.TrimLeft(line, "# \t")).FullPath() == fullPath
	})
}

// overlapping returns a layer that would give the same files as the path, or "".
func (l *listing) overlapping(fullPath string) string {
	reaches := func(folder, name string) bool {
		inside, err := filepath.Rel(folder, name)
		return err == nil && !strings.Contains("/"+filepath.ToSlash(inside), "/.") // a book skips what is hidden
	}
	for _, layer := range l.layers() {
		if other := layer.FullPath(); other != "" && (reaches(other, fullPath) || reaches(fullPath, other)) {
			return layer.Path
		}
	}
	return ""
}

// putFirst makes a layer the first, and reports whether it was not listed before.
func (l *listing) putFirst(layer bookfile.Layer) (isNew bool) {
	first := slices.IndexFunc(l.lines, func(line string) bool { return l.layerIn(line) != bookfile.Layer{} })
	at := slices.IndexFunc(l.lines, func(line string) bool { return l.layerIn(line).FullPath() == layer.FullPath() })
	switch {
	case first < 0:
		l.add(len(l.lines), layer.Path)
	case at < 0:
		l.add(first, layer.Path)
	case at > first:
		line := strings.TrimRight(l.lines[at], "\r\n")
		l.lines = slices.Delete(l.lines, at, at+1)
		l.add(first, line)
	}
	return at < 0
}

// add inserts a line, with the line end that the file has.
func (l *listing) add(at int, line string) {
	end := "\n"
	if len(l.lines) > 0 && strings.HasSuffix(l.lines[0], "\r\n") {
		end = "\r\n"
	}
	if at > 0 && !strings.HasSuffix(l.lines[at-1], "\n") {
		l.lines[at-1] += end
	}
	l.lines = slices.Insert(l.lines, at, line+end)
}
