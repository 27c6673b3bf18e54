package web

import "strconv"

// pager leads through a long list. An address is "" where there is no such page.
type pager struct {
	From, To, Total             int
	First, Previous, Next, Last string
}

func (v *visit) pager(offset, size, total int) pager {
	at := func(offset int) string {
		if offset <= 0 {
			return v.with("offset", "")
		}
		return v.with("offset", strconv.Itoa(offset))
	}
	p := pager{From: offset + 1, To: min(offset+size, total), Total: total}
	last := (total - 1) / size * size
	if offset > 0 {
		p.First, p.Previous = at(0), at(min(offset-size, last))
	}
	if offset+size < total {
		p.Next, p.Last = at(offset+size), at(last)
	}
	return p
}

func pageOf[T any](items []T, offset, size int) []T {
	return items[min(offset, len(items)):min(offset+size, len(items))]
}
