package search

import "github.com/outlinemcp/outline-mcp/core/book"

// scope is the part of a book that a query may return.
type scope struct {
	*corpus
	hideRetired bool
	root        docID
	filter      map[string]string
	required    termSet
	phrases     []sought
}

func (c *corpus) scopeOf(q Query, p *plan) (s *scope, exists bool) {
	s = &scope{corpus: c, filter: q.Filter, required: p.requiredTerms()}
	s.hideRetired = c.archived > 0 && !q.IncludeRetired && !c.book.Retired(q.Root)
	for _, phrase := range p.phrases {
		s.phrases = append(s.phrases, c.seek(phrase))
	}
	s.root, exists = c.ids[q.Root]
	return s, exists || q.Root == book.Root
}

// hides reports whether a doc is retired, and so neither a hit nor context for one.
func (s *scope) hides(d docID) bool {
	for ; s.hideRetired && d != top; d = s.docs[d].parent {
		if s.docs[d].archived {
			return true
		}
	}
	return false
}

// admits reports whether a matching doc is under the root, passes the filter and holds the phrases.
func (s *scope) admits(r *row) bool {
	if r.terms&s.required != s.required {
		return false
	}
	for above := r.doc; s.root != top && above != s.root; above = s.docs[above].parent {
		if above == top {
			return false
		}
	}
	return (len(s.filter) == 0 || s.docs[r.doc].node.HasProperties(s.filter)) &&
		(len(s.phrases) == 0 || s.holds(r.doc, s.phrases))
}
