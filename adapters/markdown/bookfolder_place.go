package markdown

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/folderbook"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// spot is where a node will be after a write.
type spot struct {
	// file is "" for a folder that stays without one.
	file string
	// folder holds the node's children, or would.
	folder string
	// inside is set if the file is in that folder, rather than beside it.
	inside bool
}

// placer works out where the nodes go. A new section is a folder with a file of
// its own name. Any other note stays where it is when it gets children, which go
// in a folder of its name: so a write touches no parent.
type placer struct {
	*BookFolder
	layout        *folderbook.Layout
	before, after *book.Book
	// renamed are the nodes that need a new name; vacated the paths that they and removed nodes leave.
	renamed map[book.ID]bool
	vacated map[string]bool
	spots   map[book.ID]spot
	namers  map[book.ID]*namer
	// leftovers has the paths of folders that hold no node, by folded name, for each parent with a namer.
	leftovers map[book.ID]map[string]string
	// nodeFolders are the folders that hold nodes, once that is asked.
	nodeFolders map[string]bool
}

func oldSpot(place folderbook.Place) spot {
	if place.File == nil {
		return spot{folder: place.Folder, inside: true}
	}
	file := place.File.Path
	if place.Folder == "" {
		return spot{file: file, folder: strings.TrimSuffix(file, path.Ext(file))}
	}
	return spot{file: file, folder: place.Folder, inside: path.Dir(file) == place.Folder}
}

// vacate frees the names of a node that goes elsewhere.
func (p *placer) vacate(id book.ID) {
	place := p.layout.Places[id]
	if place.File != nil {
		p.vacated[place.File.Path] = true
	}
	p.vacated[place.Folder] = true
}

func (p *placer) spotOf(id book.ID) spot {
	if id == book.Root {
		return spot{folder: "."}
	}
	if known, found := p.spots[id]; found {
		return known
	}
	n := p.after.Node(id)
	parent := p.spotOf(n.Parent).folder
	place, existed := p.layout.Places[id]
	old := oldSpot(place)
	s := spot{folder: path.Join(parent, path.Base(old.folder)), inside: old.inside}
	switch {
	case p.renamed[id]:
		if !existed {
			s.inside = n.Type == book.Section
		}
		name := p.namerUnder(n.Parent).next(n.Title, func(name string) bool { return p.mayTake(n, name) })
		s.folder = path.Join(parent, name)
		s.file = s.folder + extension
		if s.inside {
			s.file = p.ownFile(id, s.folder)
		}
	case old.file == "":
	case s.inside:
		s.file = path.Join(s.folder, path.Base(old.file))
	default:
		s.file = path.Join(parent, path.Base(old.file))
	}
	p.spots[id] = s
	return s
}

// ownFile names the file that stands for a folder.
func (p *placer) ownFile(id book.ID, folder string) string {
	name := path.Base(folder) + extension
	for _, other := range p.stayingIn(id) {
		if foldName(path.Base(other)) == foldName(name) {
			return path.Join(folder, spareName+extension)
		}
	}
	return path.Join(folder, name)
}

// mayTake reports whether a node can have a name that a folder without nodes may have.
// It can if that holds only hidden files, or if the node comes back to the images that it left.
func (p *placer) mayTake(n *book.Node, name string) bool {
	folder, found := p.leftovers[n.Parent][foldName(name)]
	if !found {
		return true
	}
	if path.Base(folder) != name {
		return false
	}
	if p.before.Node(n.ID) == nil && p.former(n.ID) != "" {
		return true
	}
	children, err := os.ReadDir(p.full(folder))
	return err == nil && !slices.ContainsFunc(children, func(child fs.DirEntry) bool { return !skipped(child.Name()) })
}

// isLeftover reports whether a path is that of a folder which holds no node.
func (p *placer) isLeftover(name string) bool {
	if p.holdsNodes(name) || skipped(path.Base(name)) || mdimport.IsMarkdown(name) {
		return false
	}
	info, err := os.Lstat(p.full(name))
	return err == nil && info.IsDir()
}

// stayingIn lists the paths of what is in a node's folder now and will stay there, but for its own file.
func (p *placer) stayingIn(id book.ID) (names []string) {
	old := spot{folder: "."}
	if place, existed := p.layout.Places[id]; existed {
		old = oldSpot(place)
	} else if id != book.Root {
		return nil
	}
	// What cannot be listed is not overwritten either: each file is checked as it is put in place.
	children, _ := os.ReadDir(p.full(old.folder))
	for _, child := range children {
		if name := path.Join(old.folder, child.Name()); !p.vacated[name] && name != old.file {
			names = append(names, name)
		}
	}
	return names
}

func (p *placer) namerUnder(parent book.ID) *namer {
	if names := p.namers[parent]; names != nil {
		return names
	}
	names := &namer{taken: map[string]bool{foldName(spareName): true}, tried: map[string]int{}}
	p.leftovers[parent] = map[string]string{}
	for _, staying := range p.stayingIn(parent) {
		name := path.Base(staying)
		if p.isLeftover(staying) {
			p.leftovers[parent][foldName(name)] = staying
			continue
		}
		names.taken[foldName(name)], names.taken[foldName(stem(name))] = true, true
	}
	if s := p.spotOf(parent); s.inside {
		names.taken[foldName(path.Base(s.folder)+extension)] = true
	}
	p.namers[parent] = names
	return names
}

// cannotHoldChildren reports whether a note that has no folder cannot get one
// of its name, as when two branches gave a note and a section the same title.
func (p *placer) cannotHoldChildren(id book.ID) bool {
	place, existed := p.layout.Places[id]
	if !existed || place.Folder != "" {
		return false
	}
	wanted := oldSpot(place).folder
	for sibling := range p.before.Children(p.before.Node(id).Parent, 0) {
		if sibling.ID != id && foldName(oldSpot(p.layout.Places[sibling.ID]).folder) == foldName(wanted) {
			return true
		}
	}
	info, err := os.Lstat(p.full(wanted))
	return skipped(path.Base(wanted)) || err == nil && !info.IsDir()
}
