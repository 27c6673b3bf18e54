package service

import "github.com/outlinemcp/outline-mcp/core/search"

// indexes are a warm book's derived data: built on first use, then kept up with
// the book through Book.Diff.
type indexes struct {
	text    search.Index
	titles  search.Titles
	vectors warmVectors
	links   warmLinks
}

// weight estimates their bytes. It is called under the cache's lock, so it must not wait.
func (x *indexes) weight() int {
	return x.text.Weight() + x.titles.Weight() + x.vectors.Weight() + x.links.Weight()
}
