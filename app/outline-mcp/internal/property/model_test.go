package property

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// model is a book as plain nested lists, with no index, order key or sharing.
// Its edits report whether they are allowed; a refused one may leave it half changed.
type model struct {
	book.Settings
	Top item
}

// item leaves Parent, Order and Version unset.
type item struct {
	book.Node
	Children []*item `json:",omitempty"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func modelOf(b *book.Book) *model {
	m := &model{Settings: b.Head().Settings}
	var fill func(*item)
	fill = func(parent *item) {
		for n := range b.Children(parent.ID, 0) {
			child := &item{Node: *n}
			child.Parent, child.Order, child.Version = book.Root, "", 0
			parent.Children = append(parent.Children, child)
			fill(child)
		}
	}
	fill(&m.Top)
	return m.clone()
}

func (m *model) clone() *model {
	cloned := *m
	cloned.Top = *m.Top.clone()
	return &cloned
}

func (it *item) clone() *item {
	cloned := &item{Node: it.Node}
	cloned.Properties, cloned.Links = map[string]string{}, slices.Clone(it.Links)
	maps.Copy(cloned.Properties, it.Properties)
	for _, child := range it.Children {
		cloned.Children = append(cloned.Children, child.clone())
	}
	return cloned
}

// String gives one line for each node, so that a difference is easy to find.
func (m *model) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%+v\n", m.Settings)
	for at := range m.all() {
		fmt.Fprintf(&text, "%s %s\n", at.number, must(json.Marshal(at.Node)))
	}
	return text.String()
}

// seat is an item with what follows from its place.
type seat struct {
	*item
	parent  *item
	number  string
	depth   int
	retired bool
}

func (m *model) all() iter.Seq[seat] {
	var seats []seat
	var visit func(seat)
	visit = func(at seat) {
		for i, child := range at.Children {
			next := seat{child, at.item, strings.TrimPrefix(fmt.Sprint(at.number, "-", i+1), "-"), at.depth + 1, at.retired || child.Status == book.Archived}
			seats = append(seats, next)
			visit(next)
		}
	}
	visit(seat{item: &m.Top})
	return slices.Values(seats)
}

// find returns a seat without an item for an unknown id.
func (m *model) find(id book.ID) seat {
	if id == book.Root {
		return seat{item: &m.Top}
	}
	for at := range m.all() {
		if at.ID == id {
			return at
		}
	}
	return seat{}
}

func (m *model) withinDepth() bool {
	return !slices.ContainsFunc(slices.Collect(m.all()), func(at seat) bool { return at.depth > m.MaxDepth })
}

func (m *model) insert(it *item, parent book.ID, position int) bool {
	under := m.find(parent)
	if under.item == nil {
		return false
	}
	under.Children = slices.Insert(under.Children, min(position, len(under.Children)), it)
	return m.withinDepth()
}

func (at seat) detach() {
	at.parent.Children = slices.DeleteFunc(at.parent.Children, func(it *item) bool { return it == at.item })
}

// dropDeadLinks removes the links whose targets are gone.
func (m *model) dropDeadLinks() {
	for at := range m.all() {
		at.Links = slices.DeleteFunc(at.Links, func(l book.Link) bool { return m.find(l.Target).item == nil })
	}
}

// revised returns the item with a proposal's content, and whether that differs.
func (it *item) revised(p *book.Proposal) (*item, bool) {
	next := it.clone()
	if p.Title != nil {
		next.Title = *p.Title
	}
	if p.Body != nil {
		next.Body = *p.Body
	}
	if p.Properties != nil {
		next.Properties = maps.Clone(p.Properties)
	}
	maps.Copy(next.Properties, p.PropertiesPatch)
	return next, next.Title != it.Title || next.Body != it.Body || !maps.Equal(next.Properties, it.Properties)
}

// imported returns what importing an export of m into another model gives.
func (m *model) imported(into *model) *model {
	next := m.clone()
	next.Archived = into.Archived
	for at := range next.all() {
		if at.Proposal == nil {
			continue
		}
		held := into.find(at.ID)
		if held.item != nil && reflect.DeepEqual(held.Proposal, at.Proposal) {
			continue
		}
		if _, differs := at.revised(at.Proposal); at.retired || !differs {
			at.Proposal = nil
		}
	}
	return next
}

func (m *model) withoutRetired() *model {
	next := m.clone()
	for at := range next.all() {
		if at.retired {
			at.detach()
		}
	}
	next.dropDeadLinks()
	return next
}

// renamed gives each node the id that the node at its place has in b.
func (m *model) renamed(b *book.Book) *model {
	next, ids := m.clone(), map[book.ID]book.ID{}
	for at := range next.all() {
		if n := b.AtNumber(at.number); n != nil {
			ids[at.ID], at.ID = n.ID, n.ID
		}
	}
	for at := range next.all() {
		for i, link := range at.Links {
			at.Links[i].Target = ids[link.Target]
		}
	}
	return next
}
