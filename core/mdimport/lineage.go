package mdimport

import (
	"iter"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Several copies of a book may share one folder through git. A stamp alone cannot
// tell whether a file builds on a copy's node or on neither's last edit, so an
// import goes by the file's lineage, and an export by the node's history.

// State names a node as a file once held it. The JSON form is stored in the folder.
type State struct {
	Sum string `json:"sum"`
	// UpdatedAt is 0 for a hand edit, which each copy stamps for itself.
	UpdatedAt book.Time `json:"at,omitempty"`
}

func stateOf(n *book.Node) State { return State{Sum(n), n.UpdatedAt} }

// longestLineage bounds what a folder remembers of a file. A copy that lags
// further behind is taken for one that was edited.
const longestLineage = 20

// LineageAfter returns a file's earlier states once n is written over it.
func (e *Exported) LineageAfter(earlier []State, n *book.Node) []State {
	held := []State{{e.Sum, e.Node.UpdatedAt}}
	if e.Edited() {
		held = append(held, State{Sum: Sum(e.Node)})
	}
	lineage := slices.DeleteFunc(slices.Clone(earlier), func(s State) bool { return slices.Contains(held, s) })
	lineage = slices.DeleteFunc(append(lineage, held...), func(s State) bool { return s == stateOf(n) })
	return lineage[max(0, len(lineage)-longestLineage):]
}

// succeeds reports whether the file is a later state of the book's node, so that
// taking it loses no text. Without a lineage the later stamp decides.
func (e *Exported) succeeds(n *book.Node, earlier []State) bool {
	ours := stateOf(n)
	if slices.Contains(earlier, ours) {
		return true // even if it is stamped earlier, as after an undo
	}
	sameText := func(s State) bool { return s.Sum == ours.Sum }
	return e.Node.UpdatedAt > n.UpdatedAt && (len(earlier) == 0 || e.Sum == ours.Sum || slices.ContainsFunc(earlier, sameText))
}

// KnownTo reports whether a book has, or once had, what the file holds, so that
// overwriting the file loses nothing. n is nil if the book lacks the node. past
// yields its earlier states; without it, only a hand edit counts as news.
func (e *Exported) KnownTo(n *book.Node, past iter.Seq2[*book.Node, error]) (bool, error) {
	sum, edited := Sum(e.Node), e.Edited()
	covers := func(n *book.Node) bool {
		return n != nil && (sum == Sum(n) && (edited || e.Node.UpdatedAt <= n.UpdatedAt) || edited && sum == baselineOf(n).taken.content)
	}
	if known := covers(n); known || past == nil {
		return known || !edited, nil
	}
	for state, err := range past {
		if err != nil || covers(state) {
			return err == nil, err
		}
	}
	return false, nil
}
