package folderbook

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// Assemble makes a tree of files that are sorted by path. It cannot fail: a file
// that does not fit is left out as broken. holders gives the file that each id
// was last seen in, which keeps it against a copy. name is that of the folder:
// it keeps the ids of two folders' README.md apart.
func Assemble(name string, files []*File, holders map[book.ID]string) *Layout {
	a := &assembly{name: name, Layout: &Layout{Places: make(map[book.ID]Place, len(files))}, folders: map[string]*folder{}}
	top := a.folder(".")
	files = a.withinLimits(files)
	a.originals = originals(files, holders)
	for _, file := range files {
		if file.Problem != "" {
			a.Broken = append(a.Broken, file)
		}
		parent := top
		if !file.Imported {
			parent = a.folder(path.Dir(file.Path))
		}
		parent.files = append(parent.files, file)
	}
	a.addContents(top, book.Root)
	a.linkDocuments()
	return a.Layout
}

type assembly struct {
	*Layout
	name      string
	folders   map[string]*folder
	originals map[book.ID]*File
	// linkable has each of the Nodes as links see it.
	linkable []*mdimport.Note
}

type folder struct {
	path    string
	files   []*File
	folders []*folder
}

func (a *assembly) folder(name string) *folder {
	f := a.folders[name]
	if f != nil {
		return f
	}
	f = &folder{path: name}
	a.folders[name] = f
	if name != "." {
		parent := a.folder(path.Dir(name))
		parent.folders = append(parent.folders, f)
	}
	return f
}

func (a *assembly) withinLimits(files []*File) []*File {
	files = slices.Clone(files)
	nodes := 0
	for i, file := range files {
		size := 1 + len(file.Lines)
		if nodes+size > book.MaxNodes {
			files[i] = &File{Path: file.Path, Problem: fmt.Sprintf("it takes the book over the limit of %d nodes. Make a layer of a smaller folder", book.MaxNodes)}
			continue
		}
		nodes += size
	}
	return files
}

// originals picks one file for each id. People copy a note to start another, and
// a copy's name is most often the longer.
func originals(files []*File, holders map[book.ID]string) map[book.ID]*File {
	chosen := make(map[book.ID]*File, len(files))
	for _, file := range files {
		if file.Note == nil || file.Note.Node.ID == book.Root {
			continue
		}
		id := file.Note.Node.ID
		rival := chosen[id]
		if rival == nil || rival.Path != holders[id] && (file.Path == holders[id] || len(file.Path) < len(rival.Path)) {
			chosen[id] = file
		}
	}
	return chosen
}

func (a *assembly) isCopy(file *File) bool {
	original := a.originals[file.Note.Node.ID]
	return original != nil && original != file
}

func (a *assembly) addContents(f *folder, parent book.ID) {
	beside := map[string]*File{}
	for _, file := range f.files {
		if file.Note != nil {
			beside[folded(strings.TrimSuffix(file.Path, path.Ext(file.Path)))] = file
		}
	}
	placed := map[*File]bool{}
	for _, sub := range f.folders {
		own := a.takeOwnFile(sub, beside[folded(sub.path)] != nil)
		inside := own != nil
		if neighbour := beside[folded(sub.path)]; !inside && !placed[neighbour] {
			own = neighbour
		}
		if own == nil {
			a.addContents(sub, a.addBareFolder(sub, parent))
			continue
		}
		placed[own] = true
		n := a.addNote(own, parent, sub.path)
		if was := own.Note.FolderName; inside && was != "" && folded(was) != folded(path.Base(sub.path)) {
			n.Title = titleOf(sub.path)
		}
		a.addContents(sub, n.ID)
	}
	for _, file := range f.files {
		switch {
		case placed[file] || file.Problem != "":
		case file.Note != nil:
			a.addNote(file, parent, "")
		default:
			a.addDocument(file, parent)
		}
	}
}

// takeOwnFile removes from a folder the file that stands for it, if it has one.
// One of another name counts only if nothing else can stand for the folder.
func (a *assembly) takeOwnFile(f *folder, hasNeighbour bool) *File {
	standsForFolder := func(file *File) bool { return file.Note != nil && file.Note.ForFolder }
	at := slices.IndexFunc(f.files, func(file *File) bool {
		name := folded(path.Base(f.path))
		return standsForFolder(file) && (folded(stem(file.Path)) == name || folded(file.Note.FolderName) == name)
	})
	if at < 0 && !hasNeighbour {
		at = slices.IndexFunc(f.files, standsForFolder)
	}
	if at < 0 {
		return nil
	}
	own := f.files[at]
	f.files = slices.Delete(f.files, at, at+1)
	return own
}

func (a *assembly) addBareFolder(f *folder, parent book.ID) book.ID {
	n := &book.Node{
		ID: a.idOfPath(f.path + "/"), Parent: parent, Order: OrderOfName(path.Base(f.path)),
		Type: book.Section, Status: book.Active, Title: titleOf(f.path),
	}
	a.add(n, Place{Folder: f.path, ByPath: true}, &mdimport.Note{Path: norm.NFC.String(f.path), Folder: true})
	return n.ID
}

func (a *assembly) addNote(file *File, parent book.ID, children string) *book.Node {
	n := new(*file.Note.Node)
	place := Place{File: file, Line: 1, Folder: children}
	if a.isCopy(file) {
		place.CopyOf, n.ID = n.ID, book.Root
	}
	if n.ID == book.Root {
		place.ByPath, n.ID = true, a.idOfPath(file.Path)
	}
	n.Parent = parent
	if n.Order == "" {
		n.Order = OrderOfName(cmp.Or(nameOf(children), stem(file.Path)))
	}
	a.add(n, place, &mdimport.Note{Path: norm.NFC.String(file.Path), Aliases: file.Note.Aliases})
	return n
}

func (a *assembly) addDocument(file *File, parent book.ID) {
	lines := append([]int{1}, file.Lines...)
	var add func(note *mdimport.Note, parent book.ID)
	add = func(note *mdimport.Note, parent book.ID) {
		n := &book.Node{
			ID: a.idOfPath(file.Path, append([]string{fmt.Sprint(note.Occurrence)}, note.Headings...)...), Parent: parent,
			Type: book.Content, Status: book.Active, Title: note.Title, Body: note.Body, Properties: maps.Clone(note.Properties),
			Origin: &book.Origin{Source: a.name, Path: note.Path, Headings: note.Headings, Occurrence: note.Occurrence},
		}
		if len(note.Children) > 0 {
			n.Type = book.Section
		}
		if note == file.Document {
			n.Order = OrderOfName(stem(file.Path))
		}
		a.add(n, Place{File: file, Line: lines[0], ByPath: true}, note)
		lines = lines[min(1, len(lines)-1):]
		for _, child := range note.Children {
			add(child, n.ID)
		}
	}
	add(file.Document, parent)
}

func (a *assembly) add(n *book.Node, place Place, seen *mdimport.Note) {
	a.Nodes = append(a.Nodes, n)
	a.Places[n.ID] = place
	a.linkable = append(a.linkable, seen)
}

// linkDocuments gives documents their links. A note has its own in its front matter.
func (a *assembly) linkDocuments() {
	for from, targets := range mdimport.LinkTargets(a.linkable) {
		for _, to := range targets {
			a.Nodes[from].Links = append(a.Nodes[from].Links, book.Link{Rel: "see_also", Target: a.Nodes[to].ID})
		}
	}
}
