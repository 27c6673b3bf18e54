package report

import (
	"github.com/outlinemcp/outline-mcp/core/book"
)

// BookComparison lists how two books differ, with nodes matched by id: title and
// depth limit first, then added and changed nodes in the order of the later
// book, then removed ones. The time of a node's last update is no difference.
type BookComparison struct {
	comparison Comparison
	settings   string
	nodes      []nodePair
}

type nodePair struct{ before, after *book.Node }

// CompareBooks compares two books. context is as in Comparison.
func CompareBooks(earlier, later *book.Book, context int) BookComparison {
	was, is := earlier.Head().Settings, later.Head().Settings
	was.Archived, was.ReviewRules = is.Archived, is.ReviewRules // no restore changes them
	c := BookComparison{
		comparison: Comparison{Book: later, Earlier: earlier, Later: later, Context: context},
		settings:   SettingsChange(was, is),
	}
	moved := earlier.Moved(later)
	for v := range later.All() {
		before := earlier.Node(v.ID)
		if before != nil && !moved[v.ID] {
			if book.Differing(before, v.Node)&^(book.FieldPosition|book.FieldUpdatedAt) == 0 {
				continue
			}
			before = new(*before)
			before.Order = v.Order
		}
		c.nodes = append(c.nodes, nodePair{before, v.Node})
	}
	for v := range earlier.All() {
		if later.Node(v.ID) == nil {
			c.nodes = append(c.nodes, nodePair{before: v.Node})
		}
	}
	return c
}

// Len returns the number of differences.
func (c BookComparison) Len() int {
	if c.settings != "" {
		return len(c.nodes) + 1
	}
	return len(c.nodes)
}

// Hunk words the difference at an index below Len. Every line ends in a newline.
func (c BookComparison) Hunk(index int) string {
	if c.settings != "" {
		if index == 0 {
			return "@@ book @@ " + c.settings + "\n"
		}
		index--
	}
	var heading string
	pair := c.nodes[index]
	switch {
	case pair.after == nil:
		heading = "@@ removed @@ " + Endpoint(c.comparison.Earlier, pair.before.ID)
	case pair.before == nil:
		heading = "@@ added @@ " + Endpoint(c.comparison.Later, pair.after.ID)
	case book.Differing(pair.before, pair.after)&^book.FieldUpdatedAt == book.FieldPosition:
		heading = "@@ moved @@ " + Endpoint(c.comparison.Later, pair.after.ID)
	default:
		heading = "@@ changed @@ " + Endpoint(c.comparison.Later, pair.after.ID)
	}
	return heading + "\n" + c.comparison.Node(pair.before, pair.after)
}
