package book

import "strings"

// TocQuery selects the rows of a table of contents.
type TocQuery struct {
	Scope
	// Filter keeps the nodes that have every one of these property values.
	Filter map[string]string
	Offset int
	Limit  int // 0 is no bound
}

// Toc is one page of a table of contents.
type Toc struct {
	Rows []Visit
	// Total counts the nodes that match, whatever MaxDepth, Offset and Limit.
	Total int
	// More reports whether a higher Offset has further rows.
	More bool
	// Hidden counts the retired nodes that this page would show if they were included.
	Hidden int
}

// Toc returns a page of the table of contents. Without a filter it costs as
// much as the page, not the book; under a MaxDepth, as the page and its offset.
func (b *Book) Toc(q TocQuery) (toc Toc) {
	end := q.Offset + q.Limit
	page := func(scope Scope, row func(Visit)) (more bool) {
		seen := 0
		if len(q.Filter) == 0 {
			seen = q.Offset
		}
		for v := range b.walkFrom(scope, seen) {
			if !v.HasProperties(q.Filter) {
				continue
			}
			if seen++; q.Limit > 0 && seen > end {
				return true
			}
			if seen > q.Offset {
				row(v)
			}
		}
		return false
	}
	toc.More = page(q.Scope, func(v Visit) { toc.Rows = append(toc.Rows, v) })

	totals := b.Totals(q.Root)
	toc.Total = totals.Nodes
	if !b.showsRetired(q.Scope) && totals.Live < totals.Nodes {
		toc.Total = totals.Live
		page(Scope{q.Root, q.MaxDepth, true}, func(v Visit) {
			if v.Retired {
				toc.Hidden++
			}
		})
	}
	if len(q.Filter) > 0 {
		toc.Total = 0
		for range b.Query(Query{Scope: Scope{Root: q.Root, IncludeRetired: q.IncludeRetired}, Filter: q.Filter}) {
			toc.Total++
		}
	}
	return toc
}

// HasProperties reports whether the node has every one of the given property values.
// For tags, one item of the list is enough.
func (n *Node) HasProperties(filter map[string]string) bool {
	for key, want := range filter {
		if value, has := n.Properties[key]; !has || value != want && (key != "tags" || !hasTag(value, want)) {
			return false
		}
	}
	return true
}

func hasTag(list, want string) bool {
	bare := func(tag string) string { return strings.Trim(tag, ` []"'#`) }
	for tag := range strings.SplitSeq(list, ",") {
		if bare(tag) != "" && bare(tag) == bare(want) {
			return true
		}
	}
	return false
}
