package folderbook

import (
	"github.com/outlinemcp/outline-mcp/core/book"
)

// Follow returns the successor of b that has the layout's nodes and these
// settings, with the changes that lead there. The files win everywhere, as git has
// done any merging. If nothing differs it returns b.
func (l *Layout) Follow(b *book.Book, settings book.Settings, now book.Time) (*book.Book, []book.Change, error) {
	head := b.Head()
	var changes []book.Change
	if before := head.Settings; before != settings {
		changes = append(changes, book.Change{Action: book.ActionBook, At: now, SettingsBefore: &before, SettingsAfter: &settings})
	}
	head.Settings, head.Version.Number = settings, head.Version.Number+1

	for old := range b.Nodes() {
		if _, stays := l.Places[old.ID]; !stays {
			changes = append(changes, book.Change{Action: book.ActionDelete, At: now, Node: old.ID, Before: old})
		}
	}
	for _, n := range l.ordered(b) {
		old := b.Node(n.ID)
		action, differs := actionOf(old, n)
		if !differs {
			continue
		}
		n.UpdatedAt, n.Version = l.stamp(old, n, now), head.Version.Number
		changes = append(changes, book.Change{Action: action, At: now, Node: n.ID, Before: old, After: n})
	}
	if len(changes) == 0 {
		return b, nil, nil
	}
	head.Version.Commit = book.NewID()
	next, err := b.Advance(head, changes)
	return next, changes, err
}

// First returns version 1 of the book that has the layout's nodes.
func (l *Layout) First(slug string, settings book.Settings, now book.Time) (*book.Book, error) {
	head := book.Head{Slug: slug, Settings: settings, Version: book.Version{Number: 1, Commit: book.NewID()}}
	nodes := l.ordered(&book.Book{})
	for _, n := range nodes {
		n.UpdatedAt, n.Version = l.stamp(nil, n, now), 1
	}
	return book.Build(head, nodes)
}

// ordered returns copies of the nodes in which headings have order keys too.
// They keep those that they have in b, so a new heading moves no other.
func (l *Layout) ordered(b *book.Book) []*book.Node {
	nodes := make([]*book.Node, len(l.Nodes))
	headings := map[book.ID][]*book.Node{}
	for i, source := range l.Nodes {
		n := new(*source)
		nodes[i] = n
		if n.Order != "" {
			continue
		}
		if old := b.Node(n.ID); old != nil && old.Parent == n.Parent {
			n.Order = old.Order
		}
		headings[n.Parent] = append(headings[n.Parent], n)
	}
	for _, siblings := range headings {
		book.Arrange(siblings)
	}
	return nodes
}

func actionOf(old, n *book.Node) (action book.Action, differs bool) {
	if old == nil {
		return book.ActionCreate, true
	}
	fields := book.Differing(old, n) &^ book.FieldUpdatedAt
	if fields == book.FieldPosition {
		return book.ActionMove, true
	}
	return book.ActionUpdate, fields != 0
}

// stamp returns when a node was last edited. Files hold no such time, since two
// branches would conflict on it, so it is the file's own.
func (l *Layout) stamp(old, n *book.Node, now book.Time) book.Time {
	const noEdit = book.FieldUpdatedAt | book.FieldLinks | book.FieldProposal | book.FieldVerified | book.FieldAnchors | book.FieldPosition
	file := l.Places[n.ID].File
	switch {
	case old != nil && book.Differing(old, n)&^noEdit == 0:
		return old.UpdatedAt
	case file == nil:
		return now
	case file.Note != nil && file.Note.Stamped:
		return n.UpdatedAt
	}
	return min(file.Modified, now)
}
