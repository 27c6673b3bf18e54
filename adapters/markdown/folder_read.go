package markdown

import (
	"cmp"
	"path"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// originals picks one file for each exported id. People copy a note to start
// another: the original is the one still where it was written, else one unedited.
func originals(files []*mdimport.Note, listed *manifest) map[book.ID]*mdimport.Note {
	written, chosen := listed.paths(), map[book.ID]*mdimport.Note{}
	for _, file := range files {
		if file.Exported == nil {
			continue
		}
		id := file.Exported.Node.ID
		rival := chosen[id]
		if rival == nil || rival.Path != written[id] && (file.Path == written[id] || rival.Exported.Edited() && !file.Exported.Edited()) {
			chosen[id] = file
		}
	}
	return chosen
}

// disownCopies makes plain notes of the copies of exported files.
func disownCopies(files []*mdimport.Note, listed *manifest) {
	chosen := originals(files, listed)
	for _, file := range files {
		if file.Exported != nil && chosen[file.Exported.Node.ID] != file {
			n := file.Exported.Node
			file.Title, file.Body, file.Properties, file.Folder, file.Exported = titleOfName(stem(file.Path)), n.Body, n.Properties, false, nil
		}
	}
}

// settleExported lets each folder's own file stand for it, and puts exported
// siblings in their order, before the files that a person added.
func settleExported(family []*mdimport.Note) []*mdimport.Note {
	for i, note := range family {
		if note.Exported == nil && note.Folder {
			family[i] = adoptFolderFile(note)
			family[i].Children = settleExported(family[i].Children)
		}
		if family[i].Exported != nil {
			family[i].Folder = false // links reach it as the file that it is
		}
	}
	slices.SortStableFunc(family, func(a, b *mdimport.Note) int {
		switch {
		case a.Exported != nil && b.Exported != nil:
			x, y := a.Exported.Node, b.Exported.Node
			return cmp.Or(cmp.Compare(x.Order, y.Order), x.ID.Compare(y.ID))
		case a.Exported != nil:
			return -1
		case b.Exported != nil:
			return 1
		}
		return 0
	})
	return family
}

// adoptFolderFile returns the folder's own file with the folder's other
// children, or the folder if it has no such file.
func adoptFolderFile(folder *mdimport.Note) *mdimport.Note {
	name := path.Base(folder.Path)
	isOwn := func(n *mdimport.Note) bool { return n.Exported != nil && n.Folder }
	at := slices.IndexFunc(folder.Children, func(n *mdimport.Note) bool { return isOwn(n) && stem(n.Path) == name })
	if at < 0 {
		at = slices.IndexFunc(folder.Children, isOwn)
	}
	if at < 0 {
		return folder
	}
	own := folder.Children[at]
	own.Children = slices.Delete(folder.Children, at, at+1)
	// Of the two names, the one that was changed gives the title.
	if file := stem(own.Path); file == own.Exported.Name && foldName(file) != foldName(name) {
		own.Exported.Node.Title = folder.Title
	}
	return own
}
