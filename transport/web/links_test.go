package web_test

import (
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func TestLinksByTitleAliasAndID(t *testing.T) {
	s := newSite(t)
	r := s.rules()
	var from, to book.ID
	s.shelve("a", "A", func(e *book.Editor) {
		to = add(e, book.Root, book.NewNode{Title: "Deploys", Body: "## Roll back", Properties: map[string]string{"aliases": "Shipping"}})
		from = add(e, book.Root, book.NewNode{
			Title: "From", Properties: map[string]string{"up": "[[deploys|parent]]"},
			Body: "[[Deploys#Roll back|heading]] [[Shipping]] [[" + to.Short() + "|id]] [other](outline:go/" + r.naming.String() + ") [[Later]]",
		})
	})
	p := s.get(nodePath("a", from)).in("main").texts(".unresolved", "Later")
	for label, want := range map[string]string{
		"heading": nodePath("a", to) + "#roll-back", "Shipping": nodePath("a", to), "id": nodePath("a", to), "parent": nodePath("a", to),
		"other": nodePath("go", r.naming),
	} {
		if got := p.href(label); got != want {
			t.Errorf("%s leads to %s, want %s", label, got, want)
		}
	}
	s.as(service.Caller{Books: []string{"a"}}).get(nodePath("a", from)).texts(".unresolved", "other", "Later")

	s.edit("a", func(e *book.Editor) { add(e, book.Root, book.NewNode{Title: "Later"}) })
	s.get(nodePath("a", from)).texts(".unresolved")
}
