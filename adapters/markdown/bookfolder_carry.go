package markdown

import (
	"os"
	"path"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

// carry takes a node's file to its spot, with all that is under it.
func (p *plan) carry(id book.ID, done map[book.ID]bool) error {
	place, existed := p.layout.Places[id]
	old, s := oldSpot(place), p.spotOf(id)
	moves := existed && old.folder != s.folder
	if moves && place.ByPath {
		p.rewrite(id)
	}
	if done[id] {
		return nil
	}
	done[id] = true
	if err := p.carryFile(id, old, s); err != nil {
		return err
	}
	if !moves || place.Folder == "" {
		return nil
	}
	for child := range p.after.Children(id, 0) {
		if err := p.carry(child.ID, done); err != nil {
			return err
		}
	}
	return p.carryAttachments(old.folder, s.folder)
}

func (p *plan) carryFile(id book.ID, old, s spot) error {
	var c content
	if old.file != "" {
		var err error
		if c, err = p.readAsSeen(old.file); err != nil {
			return err
		}
		p.remove(old.file)
	}
	if p.edited[id] {
		name := stem(s.file)
		if s.inside {
			s.file, name = p.ownFile(id, s.folder), path.Base(s.folder)
		}
		text, _ := textfile.Decode(c.data) // it parsed, or there is none
		c = content{data: []byte(formatNote(p.after.Node(id), name, s.inside, text, p.former(id))), mode: c.mode}
	}
	p.put(s.file, c)
	return nil
}

// carryAttachments moves a folder's images and the like, so that links to them hold.
func (p *plan) carryAttachments(from, to string) error {
	children, err := os.ReadDir(p.full(from))
	if err != nil {
		return unreadable(p.shown(from), err)
	}
	for _, child := range children {
		name, target := path.Join(from, child.Name()), path.Join(to, child.Name())
		switch _, partOfBook := p.sums[name]; {
		case skipped(child.Name()):
		case child.IsDir() && !p.holdsNodes(name):
			err = p.carryAttachments(name, target)
		case child.Type().IsRegular() && !partOfBook:
			var c content
			c, err = p.read(name)
			p.sums[name] = checksumOf(c.data)
			p.remove(name)
			p.put(target, c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *placer) holdsNodes(folder string) bool {
	if p.nodeFolders == nil {
		p.nodeFolders = map[string]bool{}
		for _, place := range p.layout.Places {
			p.nodeFolders[place.Folder] = true
		}
	}
	return p.nodeFolders[folder]
}

func (p *plan) read(name string) (content, error) {
	info, err := os.Stat(p.full(name))
	if err != nil {
		return content{}, errChanged(p.shown(name))
	}
	data, err := os.ReadFile(p.full(name))
	if err != nil {
		return content{}, unreadable(p.shown(name), err)
	}
	return content{data, info.Mode().Perm(), info.ModTime()}, nil
}

func (p *plan) readAsSeen(name string) (content, error) {
	c, err := p.read(name)
	if err == nil && checksumOf(c.data) != p.sums[name] {
		err = errChanged(p.shown(name))
	}
	return c, err
}
