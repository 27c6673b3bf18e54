package folderbook

import (
	"fmt"
	"path"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Fixed reports whether only an editor can change the node: it is part of a
// document, or its file is broken or a symbolic link.
func (p Place) Fixed() bool {
	return p.File != nil && (p.File.Note == nil || p.File.Problem != "" || p.File.Linked)
}

// CheckWritable refuses changes that the files cannot take. name is the folder
// as messages show it.
func (l *Layout) CheckWritable(name string, changes []book.Change) error {
	comesOrGoes := map[book.ID]bool{}
	for _, c := range changes {
		comesOrGoes[c.Node] = c.Node != book.Root && (c.Before == nil || c.After == nil)
	}
	for _, c := range changes {
		if place := l.Places[c.Node]; place.Fixed() && !onlyFollowsTargets(c, comesOrGoes) && !onlyRestoresTime(c) {
			return errFixed(name, place, book.Quote(c.Before.Title)+" cannot be changed")
		}
		arrives := c.After != nil && (c.Before == nil || c.Before.Parent != c.After.Parent)
		if !arrives {
			continue
		}
		if parent := l.Places[c.After.Parent]; parent.Fixed() && parent.Folder == "" {
			return errFixed(name, parent, book.Quote(c.After.Title)+" cannot go there")
		}
	}
	return nil
}

// onlyRestoresTime reports whether a snapshot differs only in a time, as when git
// has checked another text out and then this one again. No file holds that time.
func onlyRestoresTime(c book.Change) bool {
	return c.Action == book.ActionRestore && c.After != nil && book.Differing(c.Before, c.After) == book.FieldUpdatedAt
}

// onlyFollowsTargets reports whether a change is just that of links to nodes which
// come or go. A document's links follow from its text, so that needs no write.
func onlyFollowsTargets(c book.Change, comesOrGoes map[book.ID]bool) bool {
	if c.After == nil || book.Differing(c.Before, c.After) != book.FieldLinks {
		return false
	}
	others := func(n *book.Node) []book.Link {
		return slices.DeleteFunc(slices.Clone(n.Links), func(link book.Link) bool { return comesOrGoes[link.Target] })
	}
	return slices.Equal(others(c.Before), others(c.After))
}

// FixedUnder returns the refusal to move or remove a folder that holds a file
// which only an editor can change, or nil if it holds none.
func (l *Layout) FixedUnder(name string, b *book.Book, id book.ID) error {
	folder := l.Places[id].Folder
	if folder == "" {
		return nil
	}
	subject := book.Quote(b.Node(id).Title) + " cannot be moved or removed with all that is in it"
	for v := range b.Walk(book.Scope{Root: id, IncludeRetired: true}) {
		if place := l.Places[v.ID]; place.Fixed() {
			return errFixed(name, place, subject)
		}
	}
	for _, file := range l.Broken {
		if within(file.Path, folder) {
			return errFixed(name, Place{File: file}, subject)
		}
	}
	return nil
}

func within(name, folder string) bool {
	return len(name) > len(folder) && name[len(folder)] == '/' && name[:len(folder)] == folder
}

func errFixed(name string, place Place, subject string) error {
	file := path.Join(name, place.File.Path)
	var why string
	switch {
	case place.File.Problem != "":
		why = fmt.Sprintf("%s is broken: %s", file, place.File.Problem)
	case place.File.Note == nil:
		why = fmt.Sprintf("%s:%d is part of a document, which is changed only in an editor. Edit that file, or write a note of your own", file, place.Line)
	default:
		why = file + " is a symbolic link. Edit the file that it leads to"
	}
	return fault.Forbidden.Errorf("%s: %s.", subject, why)
}
