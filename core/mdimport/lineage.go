package mdimport

import (
	"iter"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Several copies of a book may share one folder through git. A stamp alone cannot
// tell whether a file builds on a copy's node, so an import goes by the file's
// lineage, and an export by the node's history. Two changes of one node are never merged.

// State names a node as it was exported. The JSON form is stored in the folder.
type State struct {
	Sum       string    `json:"sum"`
	UpdatedAt book.Time `json:"at,omitempty"`
}

func stateOf(n *book.Node) State { return State{Sum(n), n.UpdatedAt} }

// Lineage holds the states that a node's file has had, oldest first.
type Lineage []State

// longestLineage bounds what a folder remembers of a file. A copy that lags
// further behind is taken for one that was edited.
const longestLineage = 20

// Then returns the lineage once n has been written to the file.
func (l Lineage) Then(n *book.Node) Lineage {
	now := stateOf(n)
	l = append(slices.DeleteFunc(slices.Clone(l), func(s State) bool { return s == now }), now)
	return l[max(0, len(l)-longestLineage):]
}

// succeeds reports whether the file builds on the book's node, so that taking it loses nothing.
func (e *Exported) succeeds(n *book.Node, lineage Lineage) bool {
	ours, later := stateOf(n), e.Node.UpdatedAt > n.UpdatedAt
	if ours != e.state() && slices.Contains(lineage, ours) {
		return true // even if it is stamped earlier, as after an undo
	}
	// Each copy stamps a hand edit for itself, so it is known by the state that it was made on.
	edit := baselineOf(n).taken
	builtOnEdit := edit.content == ours.Sum && edit.parent == digestID(n.Parent) && slices.ContainsFunc(lineage, edit.madeOn)
	writtenAfresh := len(lineage) == 1
	return later && (builtOnEdit || writtenAfresh || e.agreesWith(n))
}

func (e *Exported) state() State { return State{e.Sum, e.Node.UpdatedAt} }

// agreesWith reports whether n has the text, parent and anchors that the file was exported with.
func (e *Exported) agreesWith(n *book.Node) bool {
	return e.Sum == Sum(n) && e.Node.Parent == n.Parent && !book.Differing(e.Node, n).Has(book.FieldAnchors)
}

// OlderThan reports whether the node had a state more recently than it had the
// file's. past yields its earlier states, newest first.
func (e *Exported) OlderThan(state State, n *book.Node, past iter.Seq2[*book.Node, error]) (bool, error) {
	if e.state() == state || e.Edited() || e.agreesWith(n) {
		return false, nil
	}
	passed := stateOf(n) == state
	for earlier, err := range past {
		if err != nil {
			return false, err
		}
		if stateOf(earlier) == e.state() {
			return passed, nil
		}
		passed = passed || stateOf(earlier) == state
	}
	return false, nil
}

// KnownTo reports whether a book has, or once had, what the file holds, so that
// overwriting the file loses nothing. n is nil if the book lacks the node. past
// yields its earlier states; without it, only a hand edit counts as news.
func (e *Exported) KnownTo(n *book.Node, past iter.Seq2[*book.Node, error]) (bool, error) {
	sum, edited := Sum(e.Node), e.Edited()
	covers := func(n *book.Node) bool {
		if edit := baselineOf(n).taken; sum == edit.content && edit.madeOn(e.state()) {
			return true
		}
		if edited {
			return sum == Sum(n)
		}
		return e.state() == stateOf(n) || e.agreesWith(n) && e.Node.UpdatedAt < n.UpdatedAt
	}
	switch {
	case n != nil && covers(n):
		return true, nil
	case past == nil || n != nil && edited: // going back to an earlier text is an edit too
		return !edited, nil
	}
	for state, err := range past {
		if err != nil || covers(state) {
			return err == nil, err
		}
	}
	return false, nil
}
