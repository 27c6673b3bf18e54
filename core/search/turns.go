package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/meaning"
)

// Turns is Across for more books than fit in memory together. Count each book,
// then Rank each, in any order. A typed word weighs what it would in Across; its
// other forms and its stand-ins are weighed within each book. Ties go by slug.
type Turns struct {
	query  Query
	census census
	// unquoted are the results of the books that lack a quoted phrase.
	exact, unquoted Results
}

// InTurns begins a search. Its Meaning is not read.
func InTurns(q Query) *Turns { return &Turns{query: q.paged()} }

// Count adds a book to the collection.
func (t *Turns) Count(source Source) { t.census.add(source, termsOf(parse(t.query.Text))) }

// Rank finds the hits of a book that was counted. It keeps the book only while
// that has one of the best.
func (t *Turns) Rank(source Source, compared meaning.Comparison) {
	q := t.query
	q.Meaning, q.among = compared, &t.census
	q.Offset, q.Limit = 0, min(q.Offset, t.census.nodes)+min(q.Limit, t.census.nodes)
	found := Across([]Source{source}, q)

	all := &t.exact
	if found.Unquoted {
		all = &t.unquoted
	}
	all.Matches += found.Matches
	all.Notice = cmp.Or(all.Notice, found.Notice)
	all.Corrections = joinCorrections(all.Corrections, found.Corrections)
	all.Hits = append(all.Hits, found.Hits...)
	slices.SortStableFunc(all.Hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.Book.Slug(), b.Book.Slug()))
	})
	all.Hits = slices.Delete(all.Hits, min(q.Limit, len(all.Hits)), len(all.Hits))
}

// Results returns the page that the query asked for.
func (t *Turns) Results() Results {
	results := t.exact
	if results.Matches == 0 && t.unquoted.Matches > 0 {
		results = t.unquoted
		results.Unquoted = true
	}
	results.Hits = results.Hits[min(t.query.Offset, len(results.Hits)):]
	return results
}

func joinCorrections(all, more []Correction) []Correction {
	for _, c := range more {
		at := slices.IndexFunc(all, func(known Correction) bool { return known.Word == c.Word })
		if at < 0 {
			all = append(all, c)
			continue
		}
		tried := slices.Concat(all[at].Tried, c.Tried)
		slices.Sort(tried)
		all[at].Tried = slices.Compact(tried)
	}
	return all
}
