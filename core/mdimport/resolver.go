package mdimport

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Resolver finds the node that a link in a node's text means, as an import
// would. A wikilink also finds a node by its title. It is safe for concurrent use.
type Resolver struct {
	// sources has the live nodes of each import, and whole those of all of them,
	// as if the sources lay side by side.
	sources map[sourceKey]*targets
	whole   *targets
	places  map[book.ID]place
	titles  map[string]book.ID
}

type sourceKey struct {
	name string
	home book.ID
}

// place is where a node's text came from.
type place struct {
	source sourceKey
	// path is within the source, and longPath starts with the source's name.
	path, longPath string
}

// NewResolver indexes a book, at a cost in proportion to it. For a book that is
// kept as files, fileOf gives the path of a node's own file or ""; else it is nil.
func NewResolver(b *book.Book, fileOf func(book.ID) string) *Resolver {
	r := &Resolver{sources: map[sourceKey]*targets{}, places: map[book.ID]place{}, titles: map[string]book.ID{}}
	bySource := map[sourceKey][]*item{}
	var all []*item
	above := ""
	for v := range b.All() {
		r.addNames(b, v)
		note, source := noteOf(v.Node, above, fileOf)
		above = v.Body
		if note == nil && fileOf != nil {
			note = bareFolder(b, v, fileOf)
		}
		if note == nil {
			continue
		}
		long := *note
		if path.Base(source.name) == note.Path {
			long.Path = source.name
		} else {
			long.Path = path.Join(source.name, note.Path)
		}
		r.places[v.ID] = place{source, note.Path, long.Path}
		if !v.Retired {
			bySource[source] = append(bySource[source], &item{Note: note, id: v.ID})
			all = append(all, &item{Note: &long, id: v.ID})
		}
	}
	for source, items := range bySource {
		r.sources[source] = indexTargets(items)
	}
	r.whole = indexTargets(all)
	return r
}

// addNames files a node under its title and aliases. The first live node keeps a name.
func (r *Resolver) addNames(b *book.Book, v book.Visit) {
	for _, name := range append(aliasesOf(v.Node), v.Title) {
		key := strings.ToLower(norm.NFC.String(name))
		if rival, taken := r.titles[key]; !taken || !v.Retired && b.Retired(rival) {
			r.titles[key] = v.ID
		}
	}
}

func aliasesOf(n *book.Node) (names []string) {
	for _, key := range []string{"aliases", "alias"} {
		for name := range strings.SplitSeq(n.Properties[key], ",") {
			if name = strings.Trim(name, ` []"'`); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

// noteOf returns as much of the note that a node was made from as links need, or nil.
func noteOf(n *book.Node, above string, fileOf func(book.ID) string) (note *Note, source sourceKey) {
	o := cmp.Or(n.Origin, &book.Origin{})
	note = &Note{Path: o.Path, Headings: o.Headings, Title: n.Title, Aliases: aliasesOf(n)}
	if fileOf == nil {
		source = sourceKey{o.Source, baselineOf(n).home}
	} else if file := fileOf(n.ID); file != "" && o.Path == "" {
		note.Path = norm.NFC.String(file)
	}
	if note.Path == "" {
		return nil, source
	}
	note.Folder = len(o.Headings) == 0 && !IsMarkdown(note.Path) && note.Path != o.Source
	if len(o.Headings) > 0 {
		heading := o.Headings[len(o.Headings)-1]
		note.Title, _ = CutHeadingID(heading)
		note.Aliases = AnchorsOf(above, heading)
	}
	return note, source
}

// bareFolder returns the folder that a node without a file stands for, or nil. Its
// path is the start of that of any file below it.
func bareFolder(b *book.Book, v book.Visit, fileOf func(book.ID) string) *Note {
	for below := range b.Walk(book.Scope{Root: v.ID, IncludeRetired: true}) {
		if names := strings.Split(fileOf(below.ID), "/"); len(names) > v.Depth {
			return &Note{Path: norm.NFC.String(path.Join(names[:v.Depth]...)), Folder: true}
		}
	}
	return nil
}

// Find returns the target of a reference in the text of a node, or book.Root.
// heading is what is left to find within the target's own text. From book.Root, a
// path starts at the top of the book.
func (r *Resolver) Find(from book.ID, ref Reference) (target book.ID, heading string) {
	at := r.places[from]
	var found *item
	if own := r.sources[at.source]; own != nil && at.path != "" {
		found = own.find(&item{Note: &Note{Path: at.path}}, ref)
	}
	if found == nil && ref.Path != "" {
		found = r.whole.find(&item{Note: &Note{Path: at.longPath}}, ref)
	}
	switch {
	case found != nil && len(found.Headings) > 0:
		return found.id, ""
	case found != nil:
		return found.id, ref.Heading
	case ref.Path == "" || !ref.Wiki && (at.path != "" || from == book.Root || !IsMarkdown(ref.Path)):
		return book.Root, ""
	}
	return cmp.Or(r.titles[strings.ToLower(ref.Path)], r.titles[pathKey(path.Base(ref.Path))]), ref.Heading
}

// Weight estimates the resolver's bytes.
func (r *Resolver) Weight() int {
	const perTitle, perImported = 96, 1200
	return perTitle*len(r.titles) + perImported*len(r.places)
}
