package mdimport

import (
	"cmp"
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Options tune a Merge.
type Options struct {
	// Parent is the node to add under. With Root, a source that was imported
	// before stays where it is.
	Parent book.ID
	// Force lets the source overwrite what was edited or moved in the book since.
	Force bool
}

// Merge adds a source to the book, or brings its earlier import up to date. It
// never removes a node. It costs time in proportion to the book and the source.
func Merge(e *book.Editor, source *Source, options Options) (Report, error) {
	if err := book.CheckLine("the source's name", source.Name); err != nil {
		return Report{}, err
	}
	if options.Parent != book.Root && e.Book().Node(options.Parent) == nil {
		return Report{}, fault.NotFound.Errorf("the parent %s is not in book '%s'", options.Parent, e.Book().Slug())
	}
	if err := adoptSettings(e, source.Export); err != nil {
		return Report{}, err
	}
	m := &merge{
		Options: options, source: source, book: e.Book(), now: e.Now(),
		drafts: map[book.ID]*draft{}, claimed: map[book.ID]bool{},
		report: Report{Files: source.Files, Skipped: source.Skipped, notices: noticesOf(source)},
	}
	m.top = m.list(nil, source.Notes)
	m.name = m.chooseName()
	m.report.Source, m.report.name = m.name, source.Name
	if err := m.match(); err != nil {
		return Report{}, err
	}
	m.resolveLinks()
	m.rank(m.top)
	// Exported files go first: one may create the node that a plain file also feeds.
	if err := cmp.Or(m.each(true, m.mergeExported), m.each(false, m.mergeNote)); err != nil {
		return Report{}, err
	}
	if err := m.place(); err != nil {
		return Report{}, err
	}
	m.archiveVanished()
	if err := e.Merge(m.finish()); err != nil {
		return Report{}, err
	}
	if depth := e.Book().Head().MaxDepth; depth != m.book.Head().MaxDepth {
		m.report.MaxDepth = depth
	}
	return m.report, nil
}

// adoptSettings gives a book that was never written to the title and depth of the exported one.
func adoptSettings(e *book.Editor, export *Export) error {
	if export == nil || e.Base().Len() > 0 || e.Base().Version().Number > 1 {
		return nil
	}
	return e.Replace(export.Title, min(max(1, export.MaxDepth), book.MaxDepth), nil)
}

// merge is the state of one Merge.
type merge struct {
	Options
	source *Source
	// name is what the source goes by in the book.
	name string
	book *book.Book
	now  book.Time
	// home is what the source's top notes were first imported under.
	home book.ID

	top, items []*item // items are in source order, parents first
	// earlier are the nodes of the earlier import; claimed those that a note matched.
	earlier []*earlier
	claimed map[book.ID]bool

	drafts  map[book.ID]*draft
	drafted []*draft
	report  Report
}

// item is a note with what the merge has learnt about it.
type item struct {
	*Note
	parent   *item
	children []*item
	id       book.ID
	links    []book.ID
	rank     string
	// seat is set if the node takes its place from the source.
	seat bool
}

// draft is the next state of a node. Its map, slices and origin are shared until replaced.
type draft struct {
	book.Node
	// stamped is set if UpdatedAt came from an export.
	stamped bool
	seated  bool
}

func (m *merge) list(parent *item, notes []*Note) []*item {
	family := make([]*item, len(notes))
	for i, note := range notes {
		it := &item{Note: note, parent: parent}
		m.items = append(m.items, it)
		it.children = m.list(it, note.Children)
		family[i] = it
	}
	return family
}

func (m *merge) each(exported bool, do func(*item) error) error {
	for _, it := range m.items {
		if (it.Exported != nil) != exported {
			continue
		}
		if err := do(it); err != nil {
			return fmt.Errorf("%s: %w", it.Where(), err)
		}
	}
	return nil
}

// parentOr returns the id of the item's parent in the source, or top.
func (it *item) parentOr(top book.ID) book.ID {
	if it.parent == nil {
		return top
	}
	return it.parent.id
}

// node returns the state of a node so far, or nil.
func (m *merge) node(id book.ID) *book.Node {
	if d := m.drafts[id]; d != nil {
		return &d.Node
	}
	return m.book.Node(id)
}

// draft returns the next state of a node, which starts as n.
func (m *merge) draft(n *book.Node) *draft {
	d := m.drafts[n.ID]
	if d == nil {
		d = &draft{Node: *n}
		m.drafts[n.ID], m.drafted = d, append(m.drafted, d)
	}
	return d
}

// finish stamps and counts the drafts, and returns those that differ from the book.
func (m *merge) finish() (changed []*book.Node) {
	for _, d := range m.drafted {
		old, fields := m.book.Node(d.ID), ^book.Fields(0)
		if old != nil {
			fields = book.Differing(old, &d.Node)
		}
		visible := fields &^ book.FieldOrigin
		if !d.seated {
			visible &^= book.FieldPosition // at most a new key for the same place
		}
		if !d.stamped && visible&^book.FieldLinks != 0 {
			d.UpdatedAt = m.now
		}
		m.report.count(old, &d.Node, visible != 0, m.claimed[d.ID])
		if fields != 0 {
			changed = append(changed, &d.Node)
			m.report.countRule(old, &d.Node)
		}
	}
	for _, it := range m.top {
		m.report.Top = append(m.report.Top, it.id)
	}
	return changed
}
