package adopt

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/bookfile"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

// DefaultNotes is the folder for notes, unless another is asked for.
const DefaultNotes = ".outline"

const (
	// mostLayers leaves room, below the limit of a call, for a user's own.
	mostLayers = 48
	heading    = "# The books of this project, for outline-mcp. New notes go to the first.\n# A line that is turned into a comment stays out.\n"
)

// Plan is the .outline-book that a project should have.
type Plan struct {
	// File is its path, and Text its content. Changed is false if it has that already.
	File, Text string
	Changed    bool
	// Layers are all that it lists. Added has the kind of each new one, by its full path.
	Layers []bookfile.Layer
	Added  map[string]Kind
	// LeftOut is what was found and not listed.
	LeftOut []Found
}

// Top returns the folder to set up from dir: the nearest with a .outline-book or
// a .git within the repository, or else dir itself.
func Top(dir string) string {
	nearest := ""
	for folder := dir; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if nearest == "" && (exists(filepath.Join(folder, bookfile.Name)) || exists(filepath.Join(folder, ".git"))) {
			nearest = folder
		}
		if exists(filepath.Join(folder, ".git")) {
			return nearest
		}
	}
	return dir
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// Make plans the file of the project in top. It keeps every line of one that
// exists. notes is "" for the default. check says why a layer would not open.
func Make(ctx context.Context, top, notes string, check func(bookfile.Layer) error) (*Plan, error) {
	p := &Plan{File: filepath.Join(top, bookfile.Name), Added: map[string]Kind{}}
	l, err := readLines(p.File, top)
	if err != nil {
		return nil, err
	}
	before := strings.Join(l.lines, "")
	if before == "" {
		l.lines = slices.Collect(strings.Lines(heading))
	}
	if err := p.placeNotes(l, notes, check); err != nil {
		return nil, err
	}
	all, err := find(ctx, top)
	if err != nil {
		return nil, err
	}
	for _, found := range all {
		p.consider(l, found, check)
	}
	p.Text = strings.Join(l.lines, "")
	p.Changed = p.Text != before
	p.Layers, err = bookfile.Named(l.layers())
	return p, err
}

// placeNotes puts the notes first, unless the file has settled where they go.
func (p *Plan) placeNotes(l *listing, notes string, check func(bookfile.Layer) error) error {
	if notes == "" {
		notes = DefaultNotes
		layers := l.layers()
		if len(layers) > 0 && (layers[0].Path != "" || l.mentions(l.layerAt(notes).FullPath())) {
			return nil
		}
	}
	inside, err := filepath.Rel(l.top, bookfile.Layer{Path: notes, Dir: l.top}.FullPath())
	if err != nil || !filepath.IsLocal(inside) || inside == "." {
		return fault.Invalid.Errorf("the notes must go in a folder inside %s, which %s is not", l.top, notes)
	}
	layer := l.layerAt(filepath.ToSlash(inside))
	if info, err := os.Stat(layer.FullPath()); err == nil && !info.IsDir() {
		return fault.Invalid.Errorf("%s is a file: name a folder for the notes", layer.Path)
	}
	if err := errors.Join(l.checkSpelling(layer), check(layer)); err != nil {
		return err
	}
	if isNew := l.putFirst(layer); isNew {
		p.Added[layer.FullPath()] = Notes
	}
	return nil
}

func (p *Plan) consider(l *listing, found Found, check func(bookfile.Layer) error) {
	layer := l.layerAt(found.Path)
	if l.mentions(layer.FullPath()) {
		return
	}
	if err := errors.Join(l.checkSpelling(layer), check(layer)); err != nil {
		found.LeftOut = err.Error()
	}
	if other := l.overlapping(layer.FullPath()); other != "" {
		found.LeftOut = "it overlaps " + other
	}
	if found.LeftOut == "" && len(l.layers()) >= mostLayers {
		found.LeftOut = "there are too many layers"
	}
	if found.LeftOut != "" {
		p.LeftOut = append(p.LeftOut, found)
		return
	}
	l.add(len(l.lines), layer.Path)
	p.Added[layer.FullPath()] = found.Kind
}

func readLines(file, top string) (*listing, error) {
	if _, outside := bookfile.LinksOutside(file); outside {
		return nil, fault.Invalid.Errorf("%s is a link that leads outside the project or nowhere: put a file in its place", file)
	}
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return &listing{top: top}, nil
	}
	if err != nil {
		return nil, fault.Unavailable.Errorf("cannot read %s: %w", bookfile.Name, err)
	}
	text, err := textfile.Decode(data)
	if err == nil {
		_, err = bookfile.Parse(text, top)
	}
	if err != nil {
		return nil, fault.Invalid.Errorf("%s: %w", file, err)
	}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return &listing{top: top, lines: slices.Collect(strings.Lines(text))}, nil
}
