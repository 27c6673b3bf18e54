package search

import "github.com/outlinemcp/outline-mcp/core/book"

// scope is the part of a book that a query may return.
type scope struct {
	*corpus
	root        docID
	filter      map[string]string
	hideRetired bool
}

func (c *corpus) scopeOf(q Query) (s scope, exists bool) {
	root, exists := c.ids[q.Root]
	hideRetired := c.archived > 0 && !q.IncludeRetired && !c.book.Retired(q.Root)
	return scope{c, root, q.Filter, hideRetired}, exists || q.Root == book.Root
}

// hides reports whether a doc is retired and so neither a hit nor context for one.
func (s *scope) hides(d docID) bool {
	for ; s.hideRetired && d != top; d = s.docs[d].parent {
		if s.docs[d].archived {
			return true
		}
	}
	return false
}

// admits reports whether a doc is under the root and passes the filter.
func (s *scope) admits(d docID) bool {
	for above := d; s.root != top && above != s.root; above = s.docs[above].parent {
		if above == top {
			return false
		}
	}
	return len(s.filter) == 0 || s.docs[d].node.HasProperties(s.filter)
}
