package markdown

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// plan turns the changes of a commit into changes of files.
type plan struct {
	*placer
	contents *Contents
	sums     map[string]checksum
	// rewritten are the nodes whose files get new text, in the order they came up.
	rewritten []book.ID
	edited    map[book.ID]bool
	steps     map[string]*step
}

func (f *BookFolder) plan(c *Contents, before, after *book.Book, changes []book.Change) (*plan, error) {
	if err := c.CheckWritable(f.shownFolder(), changes); err != nil {
		return nil, err
	}
	p := &plan{
		placer: &placer{
			BookFolder: f, layout: c.Layout, before: before, after: after,
			renamed: map[book.ID]bool{}, vacated: map[string]bool{}, spots: map[book.ID]spot{}, namers: map[book.ID]*namer{},
			leftovers: map[book.ID]map[string]string{},
		},
		contents: c, sums: make(map[string]checksum, len(c.entries)), edited: map[book.ID]bool{}, steps: map[string]*step{},
	}
	for _, e := range c.entries {
		p.sums[e.Path] = e.Sum
	}
	for _, change := range changes {
		if err := p.consider(change); err != nil {
			return nil, err
		}
	}
	p.keepCopiesApart()
	done := map[book.ID]bool{}
	for i := 0; i < len(p.rewritten); i++ { // moving a folder may add to it
		if err := p.carry(p.rewritten[i], done); err != nil {
			return nil, err
		}
	}
	maps.DeleteFunc(p.steps, func(_ string, s *step) bool { return s.Old == s.New })
	return p, p.check()
}

func (p *plan) rewrite(id book.ID) {
	if !p.edited[id] && !p.layout.Places[id].Fixed() {
		p.edited[id] = true
		p.rewritten = append(p.rewritten, id)
	}
}

func (p *plan) rename(id book.ID) {
	p.renamed[id] = true
	p.vacate(id)
	p.rewrite(id)
}

// consider notes which files a change concerns.
func (p *plan) consider(c book.Change) error {
	if c.Node == book.Root {
		if p.contents.Settings == nil {
			return fault.Conflict.Errorf("%s is broken: mend or delete it first.", p.shown(settingsName))
		}
		p.remove(settingsName)
		p.put(settingsName, content{data: formatSettings(*c.SettingsAfter)})
		return nil
	}
	leaves := c.Before != nil && (c.After == nil || c.After.Parent != c.Before.Parent)
	if leaves {
		if err := p.layout.FixedUnder(p.shownFolder(), p.before, c.Node); err != nil {
			return err
		}
		p.keepEmptied(c.Before.Parent)
	}
	switch {
	case c.After == nil:
		p.vacate(c.Node)
		if file := p.layout.Places[c.Node].File; file != nil {
			p.remove(file.Path)
		}
	case c.Before == nil || leaves:
		p.rename(c.Node)
		if parent := c.After.Parent; !p.renamed[parent] && p.cannotHoldChildren(parent) {
			p.rename(parent)
		}
	case c.Before.Title != c.After.Title && p.only == "" && p.layout.FixedUnder("", p.before, c.Node) == nil:
		p.rename(c.Node)
	case book.Differing(c.Before, c.After) != book.FieldUpdatedAt:
		p.rewrite(c.Node)
	}
	return nil
}

// keepEmptied gives a folder a file of its own when it loses its last node, or it would vanish.
func (p *plan) keepEmptied(id book.ID) {
	if p.after.Node(id) != nil && p.layout.Places[id].File == nil && p.after.ChildCount(id) == 0 {
		p.rewrite(id)
	}
}

// keepCopiesApart writes their own ids into the copies of notes, if a file is about
// to move or go. Otherwise a copy could take over the id of its original.
func (p *plan) keepCopiesApart() {
	for _, n := range p.layout.Nodes {
		original := p.layout.Places[n.ID].CopyOf
		if original == book.Root || p.after.Node(n.ID) == nil {
			continue
		}
		place, placed := p.layout.Places[original]
		if placed && (p.after.Node(original) == nil || p.spotOf(original).file != place.File.Path) {
			p.rewrite(n.ID)
		}
	}
}

func (p *plan) remove(name string) {
	p.stepAt(name).Old = p.sums[name]
}

func (p *plan) put(name string, c content) {
	s := p.stepAt(name)
	s.New, s.content = checksumOf(c.data), c
}

func (p *plan) stepAt(name string) *step {
	if p.steps[name] == nil {
		p.steps[name] = &step{Path: name}
	}
	return p.steps[name]
}

// ordered puts removals last, so that a note which moves is in some file at every
// moment. Only those go first whose name a new file needs, as where case does not count.
func ordered(steps map[string]*step) []*step {
	needed := map[string]bool{}
	for _, s := range steps {
		for name := s.Path; !s.removes() && name != "."; name = path.Dir(name) {
			needed[foldName(name)] = true
		}
	}
	turn := func(s *step) int {
		switch {
		case !s.removes():
			return 2
		case needed[foldName(s.Path)]:
			return 1
		}
		return 3
	}
	return slices.SortedFunc(maps.Values(steps), func(a, b *step) int {
		return cmp.Or(cmp.Compare(turn(a), turn(b)), cmp.Compare(a.Path, b.Path))
	})
}
