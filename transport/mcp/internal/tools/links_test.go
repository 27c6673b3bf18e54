package tools

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func TestLinksAreAddedOnceAndListedBothWays(t *testing.T) {
	c := newGoBook(t)
	updated := c.node("Naming").UpdatedAt
	c.wait(time.Hour)
	const link = "1-1. Naming (id: $id(Naming))\n  —see_also→ 1-2. Errors (id: $id(Errors))\n(book: go, version: 3)"
	c.equal(c.ok("link_add", `{"from":"Naming","to":"1-2","rel":" See_Also "}`), "Linked: "+link)
	c.equal(c.ok("link_add", `{"from":"Naming","to":"1-2","rel":"see_also"}`), "Already linked (nothing changed): "+link)
	c.ok("link_add", `{"from":"Tests","to":"Naming","rel":"supersedes"}`)
	c.ok("link_add", `{"from":"Style","to":"Naming","rel":"has"}`)
	c.ok("node_update", `{"node_id":"Tests","status":"archived"}`)
	c.equal(c.ok("links", `{"node_id":"Naming"}`), `# Links of 1-1. Naming (id: $id(Naming))

## Outgoing (1)
- see_also → 1-2. Errors (id: $id(Errors))

## Incoming (2)
- has ← 1. Style (id: $id(Style))
- supersedes ← 2. Tests [archived] (id: $id(Tests))
`)
	c.equal(c.ok("links", `{"node_id":"Naming","direction":"OUT","rel":"has"}`), "# Links of 1-1. Naming (id: $id(Naming))\n\n## Outgoing (0)\n")
	second := c.ok("links", `{"node_id":"Naming","offset":1,"limit":1}`)
	c.contains(second, "## Outgoing (1)\n\n## Incoming (2)\n- has ←", "1 more links not shown (continue with offset: 2)")
	c.lacks(c.ok("links", `{"node_id":"Naming","offset":99}`), "- ", "more")
	if c.node("Naming").UpdatedAt != updated {
		t.Error("a link changed updated_at")
	}
}

func TestBadLinksAreRefused(t *testing.T) {
	c := newGoBook(t)
	c.refused("link_add", `{"from":"1","to":"Style","rel":"r"}`, "itself")
	c.refused("link_add", `{"from":"1","to":"2","rel":"see also"}`, "invalid link type")
	c.refused("link_add", fmt.Sprintf(`{"from":"1","to":"%s","rel":"r"}`, book.NewID()), "No node found")
	c.refused("links", fmt.Sprintf(`{"node_id":"%s"}`, book.NewID()), "No node found")
	c.refused("links", `{"node_id":"1","direction":"up"}`, "direction")
	c.refused("link_remove", `{"from":"1","to":"00000000-0000-0000-0000-000000000000"}`, "No node found")
	c.ok("node_update", `{"node_id":"1","append":"x"}`)
	c.refused("link_add", `{"from":"1","to":"2","rel":"r","if_version":2}`, "changed in version 3")
	c.ok("link_add", `{"from":"2","to":"1","rel":"r","if_version":2}`)
}

func TestLinkRemove(t *testing.T) {
	c := newGoBook(t)
	for _, rel := range []string{"a", "b", "c"} {
		c.ok("link_add", `{"from":"1","to":"2","rel":"`+rel+`"}`)
	}
	c.equal(c.ok("link_remove", `{"from":"1","to":"2","rel":"A"}`), "Removed 1 a link(s): 1. Style (id: $id(1))\n  → 2. Tests (id: $id(2))\n(book: go, version: 6)")
	c.contains(c.ok("link_remove", `{"from":"1","to":"2","rel":""}`), "Removed 2 link(s): ")
	c.equal(c.ok("link_remove", `{"from":"1","to":"2"}`), "No link(s) from 1. Style (id: $id(1)) to 2. Tests (id: $id(2)) (nothing changed).\n(book: go, version: 7)")
}

// rewrite changes a node in ways that only moving in can.
func (c *client) rewrite(ref string, change func(*book.Node)) {
	c.t.Helper()
	id := c.node(ref).ID
	_, err := c.env.Service.Write(c.t.Context(), service.Write{Slug: c.book().Slug()}, func(tx *service.Tx) error {
		var nodes []*book.Node
		for v := range tx.Book().All() {
			if nodes = append(nodes, new(*v.Node)); v.ID == id {
				change(nodes[len(nodes)-1])
			}
		}
		return tx.Replace(tx.Book().Title(), tx.Book().Head().MaxDepth, nodes)
	})
	if err != nil {
		c.t.Fatal(err)
	}
}

func TestADanglingLinkShowsAndCanBeRemoved(t *testing.T) {
	c := newGoBook(t)
	gone := book.NewID()
	c.rewrite("2", func(n *book.Node) { n.Links = []book.Link{{Rel: "r", Target: gone}} })
	endpoint := fmt.Sprintf("→ (not in the book) (id: %s)", gone)
	c.contains(c.ok("links", `{"node_id":"2"}`), "- r "+endpoint)
	c.contains(c.ok("link_remove", fmt.Sprintf(`{"from":"2","to":"%s"}`, gone)), "Removed 1 link(s)", endpoint)
}

func TestManyLinksArePagedWithinTheBound(t *testing.T) {
	c := newGoBook(t)
	for i := range 40 {
		c.ok("link_add", fmt.Sprintf(`{"from":"1","to":"2","rel":"out%d"}`, i))
		c.ok("link_add", fmt.Sprintf(`{"from":"2","to":"1","rel":"in%d"}`, i))
	}
	c.env.MaxReply = 1500
	all := c.allPages("links", `"node_id":"1"`)
	if out, in := strings.Count(all, "\n- out"), strings.Count(all, "\n- in"); out != 40 || in != 40 {
		t.Errorf("paging gave %d outgoing and %d incoming links", out, in)
	}
}
