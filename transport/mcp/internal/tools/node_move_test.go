package tools

import (
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func (c *client) linkDirectly(from, to string) {
	c.t.Helper()
	source, target := c.node(from).ID, c.node(to).ID
	_, err := c.env.Service.Write(c.t.Context(), service.Write{Slug: c.book().Slug()}, func(tx *service.Tx) error {
		_, err := tx.Link(source, target, "see_also")
		return err
	})
	if err != nil {
		c.t.Fatal(err)
	}
}

func TestNodeMove(t *testing.T) {
	c := newGoBook(t)
	c.equal(c.ok("node_move", `{"node_id":"1","action":"move","new_parent":"2","dry_run":"true"}`), `Dry run: would move 3 node(s):
  1. Style → 1-1 (id: $id(Style))
  1-1. Naming → 1-1-1 (id: $id(Naming))
  1-2. Errors → 1-1-2 (id: $id(Errors))
Nothing changed.
(book: go, version: 2)`)
	c.equal(c.ok("node_move", `{"node_id":"1","action":"move","new_parent":"2"}`),
		"Moved → 1-1. Style with 2 descendants: Naming, Errors (id: $id(Style))\nOld number: 1\n(book: go, version: 3)")
	c.contains(c.ok("node_move", `{"node_id":"Errors","action":"move","keep_parent":true,"position":0}`), "Moved → 1-1-1. Errors (id", "Old number: 1-1-2")
	c.contains(c.ok("node_move", `{"node_id":"Errors","action":"move","position":0}`), "Moved → 1. Errors")
}

func TestAMoveNeverBreaksTheTree(t *testing.T) {
	c := newGoBook(t)
	c.ok("book_update", `{"slug":"go","max_depth":2}`)
	for _, dryRun := range []string{"true", "false"} {
		c.refused("node_move", `{"node_id":"1","action":"move","new_parent":"1","dry_run":`+dryRun+`}`, "under itself")
		c.refused("node_move", `{"node_id":"1","action":"move","new_parent":"1-1","dry_run":`+dryRun+`}`, "descendants")
		c.refused("node_move", `{"node_id":"1","action":"move","new_parent":"2","dry_run":`+dryRun+`}`, "Naming", "depth 3")
	}
	c.refused("node_move", `{"node_id":"1-1","action":"move","new_parent":"2","keep_parent":true}`, "contradict")
	c.refused("node_move", `{"node_id":"1"}`, "action is required")
}

func TestRemovalDropsLinksInTheSameCommit(t *testing.T) {
	c := newGoBook(t)
	c.linkDirectly("Tests", "Naming")
	c.linkDirectly("Errors", "Naming")
	c.equal(c.ok("node_move", `{"node_id":"Naming","action":"remove","dry_run":true}`), `Dry run: would remove 1 node(s):
  1-1. Naming → removed (id: $id(Naming))
Would drop 2 link(s) pointing at the removed nodes, from: Errors, Tests
Nothing changed.
(book: go, version: 4)`)
	want := c.expand("Removed: 1. Style and 2 descendants: Naming, Errors (id: $id(Style))\n" +
		"Dropped 1 link(s) pointing at the removed nodes, from: Tests\n(book: go, version: 5)")
	c.equal(c.ok("node_move", `{"node_id":"1","action":"remove"}`), want)
	if b := c.book(); b.Len() != 1 || len(b.Child(book.Root, 0).Links) != 0 {
		t.Errorf("left %d nodes, the first with links %v", b.Len(), b.Child(book.Root, 0).Links)
	}

	c.ok("node_batch_create", `{"nodes":[`+strings.Repeat(`{"title":"n","parent":"$id(Tests)"},`, 12)+`{"title":"other"}]}`)
	c.contains(c.ok("node_move", `{"node_id":"1","action":"remove"}`), "and 12 descendants: n, n, n, n, n, n, n, n, n, n, … (+2 more) (id: ")
}

func TestBatchMove(t *testing.T) {
	c := newGoBook(t)
	const moves = `"moves":[{"node_id":"$id(Errors)","new_parent":"$id(Tests)"},{"node_id":"$id(Naming)","new_parent":"$id(Tests)","position":0}]`
	c.contains(c.ok("node_batch_move", `{`+moves+`,"dry_run":true}`), "Dry run: 2 move(s) would succeed:\n  1-2. Errors → 2-2 (id: ", "Nothing changed.")
	c.equal(c.ok("node_batch_move", `{`+moves+`}`),
		"Batch move complete: 2/2 operations succeeded.\n- Moved → 2-2. Errors (id: $id(Errors))\n- Moved → 2-1. Naming (id: $id(Naming))\n(book: go, version: 3)")
	c.contains(c.ok("node_batch_move", `{"moves":[]}`), "0/0", "version: 3")

	const cycle = `"moves":[{"node_id":"$id(Style)","new_parent":"$id(Tests)"},{"node_id":"$id(Tests)","new_parent":"$id(Style)"}]`
	c.refused("node_batch_move", `{`+cycle+`}`, "Batch move failed: operation 2/2", "No changes saved.")
	c.refused("node_batch_move", `{`+cycle+`,"dry_run":true}`, "Batch move would fail: ", "Nothing changed.")
}
