package book

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Actor is who makes an edit.
type Actor struct {
	Name string
	// Guarded is set for a model: it cannot change protected nodes, only propose.
	Guarded bool
	// Account is set if a server authenticated the actor. Name then holds it too: see Author.
	Account string
}

// Editor derives the next version of a book from a series of edits. An edit that
// fails changes nothing. An Editor is not safe for concurrent use.
type Editor struct {
	base, current *Book
	actor         Actor
	now           Time
	touched       []ID
	actions       map[ID]Action
	// wholesale is set by edits that bring back or bring in whole states.
	wholesale bool
	// reverting is set by the edit that takes a commit back.
	reverting bool
	// diverted are the nodes whose updates went to review, and drafted those created there.
	diverted, drafted []ID
}

// Edit starts an edit of the book, which itself stays as it is.
func (b *Book) Edit(actor Actor, now Time) *Editor {
	current := *b
	current.head.Version = Version{b.head.Version.Number + 1, NewID()}
	return &Editor{base: b, current: &current, actor: actor, now: now, actions: map[ID]Action{}}
}

// Base returns the book as it was before the first edit.
func (e *Editor) Base() *Book { return e.base }

// Book returns the book with the edits so far.
func (e *Editor) Book() *Book { return e.current }

// Now returns the time that the edits record.
func (e *Editor) Now() Time { return e.now }

// Finish checks the edits as a whole, and returns the successor with one change
// for each node that differs. If nothing differs it returns the book it began with.
func (e *Editor) Finish() (*Book, []Change, error) {
	changes := make([]Change, 0, len(e.touched)+1)
	if before, after := e.base.head.Settings, e.current.head.Settings; before != after {
		changes = append(changes, Change{Action: ActionBook, At: e.now, SettingsBefore: &before, SettingsAfter: &after})
	}
	unchanged := map[ID]*Node{}
	for _, id := range e.touched {
		c := Change{Action: e.actions[id], At: e.now, Node: id, Before: e.base.Node(id), After: e.current.Node(id)}
		if c.Before == c.After || c.Before != nil && c.After != nil && Differing(c.Before, c.After) == 0 {
			unchanged[id] = c.Before // edited and edited back: it keeps its version
			continue
		}
		changes = append(changes, c)
	}
	if len(changes) == 0 {
		return e.base, nil, nil
	}
	if err := e.checkProtection(changes); err != nil {
		return nil, nil, err
	}
	next, err := e.current.at(e.current.head, unchanged)
	return next, changes, err
}

// step is a set of node states that take effect together.
type step struct {
	ids     []ID
	states  map[ID]*Node
	actions map[ID]Action
}

func (s *step) set(action Action, id ID, state *Node) {
	if s.states == nil {
		s.states, s.actions = map[ID]*Node{}, map[ID]Action{}
	}
	if _, listed := s.states[id]; !listed {
		s.ids = append(s.ids, id)
		s.actions[id] = action
	}
	s.states[id] = state
}

// take applies a step if the result is sound and within the book's limits. It
// keeps the step's nodes.
func (e *Editor) take(settings Settings, s *step) error {
	head := e.current.head
	head.Settings = settings
	for _, id := range s.ids {
		if n := s.states[id]; n != nil {
			if err := n.CheckStorable(); err != nil {
				return err
			}
			n.Version = head.Version.Number
		}
	}
	next, err := e.current.at(head, s.states)
	if err != nil {
		return err
	}
	if err := checkGrowth(e.current, next); err != nil {
		return err
	}
	e.current = next
	for _, id := range s.ids {
		_, seen := e.actions[id]
		if !seen {
			e.touched = append(e.touched, id)
		}
		if !seen || s.states[id] == nil {
			e.actions[id] = s.actions[id]
		}
	}
	return nil
}

// put applies the next state of one node, unless it is the same.
func (e *Editor) put(action Action, n *Node) (*Node, error) {
	if old := e.current.Node(n.ID); old != nil && Differing(old, n) == 0 {
		return old, nil
	}
	var s step
	s.set(action, n.ID, n)
	if err := e.take(e.current.head.Settings, &s); err != nil {
		return nil, err
	}
	return n, nil
}

// checkGrowth refuses a book that grew past a limit. One that was moved in
// over a limit can still be edited.
func checkGrowth(was, now *Book) error {
	if now.Len() > max(MaxNodes, was.Len()) {
		return fault.Invalid.Errorf("the book would have %d nodes, over the limit of %d: start another book", now.Len(), MaxNodes)
	}
	height := now.Totals(Root).Height
	if height-now.head.MaxDepth <= max(0, was.Totals(Root).Height-was.head.MaxDepth) {
		return nil
	}
	deepest := now.deepest()
	return fault.ChangeBook.After(fault.Invalid.Errorf("%s (id: %s) would be at depth %d, beyond the book's max_depth of %d: place it higher, or raise max_depth.",
		Quote(deepest.Title), deepest.ID, height, now.head.MaxDepth))
}

func (b *Book) deepest() (n *Node) {
	for family := b.top; family.Len() > 0; family = b.childrenOf(n.ID) {
		height := family.Sum().height
		family.Scan(0, func(t totals) bool { return t.height == height }, func(p place) bool {
			n = b.Node(p.id)
			return false
		})
	}
	return n
}

// draft returns a copy of a node to change. Its map and slices are still shared.
func (e *Editor) draft(id ID) (*Node, error) {
	n := e.current.Node(id)
	if n == nil {
		return nil, fault.SeeContents.After(fault.NotFound.Errorf("No node found matching id %s in book '%s'. It may have been removed.", id, e.current.Slug()))
	}
	return new(*n), nil
}

// Configure changes the book's settings.
func (e *Editor) Configure(settings Settings) error {
	old := e.current.head.Settings
	if settings.Title != old.Title {
		settings.Title = strings.TrimSpace(settings.Title)
		if err := CheckLine("title", settings.Title); err != nil {
			return err
		}
	}
	if settings.MaxDepth != old.MaxDepth {
		if err := checkDepthLimit(settings.MaxDepth); err != nil {
			return err
		}
		if height := e.current.Totals(Root).Height; height > settings.MaxDepth {
			return fault.Conflict.Errorf("max_depth %d is too low: %s is at depth %d. Move it up first.", settings.MaxDepth, e.current.label(e.current.deepest()), height)
		}
	}
	return e.take(settings, &step{})
}
