package tools

import (
	"fmt"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
)

// holdsSame checks that the selected book has the settings and nodes of an earlier one.
func (c *client) holdsSame(want *book.Book, after string) {
	c.t.Helper()
	got := c.book()
	if got.Head().Settings != want.Head().Settings || got.Len() != want.Len() {
		c.t.Fatalf("after %s: got %+v with %d nodes, want %+v with %d", after, got.Head().Settings, got.Len(), want.Head().Settings, want.Len())
	}
	for n := range want.Nodes() {
		if now := got.Node(n.ID); now == nil || book.Differing(n, now) != 0 {
			c.t.Fatalf("after %s: got %+v, want %+v", after, now, n)
		}
	}
}

func (c *client) undoVersion(number int64) string {
	c.t.Helper()
	return c.ok("undo", fmt.Sprintf(`{"version":%d}`, number))
}

func TestUndoTakesBackEveryKindOfCommit(t *testing.T) {
	c := newGoBook(t)
	c.env.Markdown = markdown.Reader{}
	c.ok("snapshot_create", `{"label":"first"}`)
	var earlier []*book.Book
	for _, step := range [][2]string{
		{"node_create", `{"title":"Logging","parent":"1","position":0}`},
		{"node_batch_create", `{"nodes":[{"key":"a","title":"A"},{"parent":"@a","title":"B"}]}`},
		{"node_update", `{"node_id":"Naming","body":"New","status":"draft","placeholder":"p","node_type":"section","properties":{"k":"v"}}`},
		{"node_batch_update", `{"updates":[{"node_id":"$id(A)","append":"x"},{"node_id":"$id(Naming)","clear":["properties"]}]}`},
		{"node_move", `{"node_id":"Errors","action":"move","keep_parent":true,"position":0}`},
		{"node_batch_move", `{"moves":[{"node_id":"$id(B)"},{"node_id":"$id(A)","new_parent":"$id(B)"}]}`},
		{"link_add", `{"from":"Tests","to":"Naming","rel":"a"}`},
		{"link_add", `{"from":"Tests","to":"B","rel":"b"}`},
		{"link_remove", `{"from":"Tests","to":"B"}`},
		{"node_verify", `{"node_ids":["1","2"],"by":"kim"}`},
		{"revision_propose", `{"node_id":"Tests","body":"One"}`},
		{"revision_reject", `{"node_id":"Tests"}`},
		{"revision_propose", `{"node_id":"Tests","body":"Two"}`},
		{"revision_approve", `{"node_id":"Tests"}`},
		{"node_move", `{"node_id":"Style","action":"remove"}`},
		{"book_update", `{"slug":"go","title":"Go","max_depth":2,"archived":true}`},
		{"import", `{"format":"markdown","source":"notes","content":"# A\n## B\n### C"}`},
		{"import", `{"format":"markdown","source":"notes","content":"# A\nText."}`},
		{"import", `{"content":{"title":"Other","nodes":[{"id":"$id(Tests)","title":"Kept","node_type":"content"},{"title":"New","node_type":"content"}]}}`},
		{"snapshot_restore", `{"timestamp":"first"}`},
	} {
		c.wait(time.Minute)
		before := c.book()
		c.ok(step[0], step[1])
		after := c.book()
		c.undoVersion(after.Version().Number)
		c.holdsSame(before, "undoing "+step[0])
		c.undoVersion(after.Version().Number + 1)
		c.holdsSame(after, "redoing "+step[0])
		earlier = append(earlier, before)
	}
	for i := len(earlier) - 1; i >= 0; i-- {
		c.undoVersion(earlier[i].Version().Number + 1)
		c.holdsSame(earlier[i], fmt.Sprint("going back to step ", i))
	}
}

func TestUndoSaysWhatItDoesAndKeepsLaterEdits(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_update", `{"node_id":"1-1","title":"Names","by":"lee"}`)
	c.wait(time.Minute)
	c.ok("node_update", `{"node_id":"1-1","body":"Later."}`)
	const what = " version 3 (node_update by lee at 2026-03-01T09:00:00.000Z) with 1 change:\n- revert 1-1. Naming (id: $id(1-1))\n  Title: \"Names\" → \"Naming\"\n"
	c.equal(c.ok("undo", `{"version":"3","dry_run":"true"}`), "Dry run: would undo"+what+"Nothing changed.\n(book: go, version: 4)")
	c.refused("undo", `{"version":3,"if_version":3}`, "changed in version 4")
	c.equal(c.ok("undo", `{"version":3}`), "Undid"+what+"(book: go, version: 5)")
	c.equal(c.node("Naming").Body+" "+c.node("Naming").UpdatedAt.String(), "Later. 2026-03-01T09:01:00.000Z")
}

func TestUndoIsRefusedWhereLaterChangesStand(t *testing.T) {
	const rename, remove = `{"node_id":"$id(Naming)","title":"Names"}`, `{"node_id":"1-1","action":"remove"}`
	for name, story := range map[string]struct {
		steps [][2]string
		words []string
	}{
		"same field":     {[][2]string{{"node_update", rename}, {"node_update", `{"node_id":"1-1","title":"N"}`}}, []string{"1-1. Names", "title changed since"}},
		"undone already": {[][2]string{{"node_update", rename}, {"undo", `{"version":3}`}}, []string{"title changed since"}},
		"node gone":      {[][2]string{{"node_update", rename}, {"node_move", remove}}, []string{"Names", "removed since"}},
		"edited since":   {[][2]string{{"node_create", `{"title":"New"}`}, {"node_update", `{"node_id":"New","body":"b"}`}}, []string{"3. New", "body changed since"}},
		"has children":   {[][2]string{{"node_create", `{"title":"New"}`}, {"node_create", `{"title":"Child","parent":"New"}`}}, []string{"no sound tree", "Child"}},
		"parent gone":    {[][2]string{{"node_move", remove}, {"node_move", `{"node_id":"1","action":"remove"}`}}, []string{"no sound tree", "Naming"}},
		"too deep":       {[][2]string{{"node_move", `{"node_id":"1","action":"remove"}`}, {"book_update", `{"slug":"go","max_depth":1}`}}, []string{"max_depth"}},
		"a cycle": {[][2]string{
			{"node_move", `{"node_id":"Naming","action":"move"}`}, {"node_move", `{"node_id":"Style","action":"move","new_parent":"Naming"}`},
		}, []string{"no sound tree", "Naming"}},
		"settings": {[][2]string{{"book_update", `{"slug":"go","title":"A"}`}, {"book_update", `{"slug":"go","title":"B"}`}}, []string{"settings changed since"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := newGoBook(t)
			for _, step := range story.steps {
				c.ok(step[0], step[1])
			}
			c.refused("undo", `{"version":3}`, story.words...)
			c.refused("undo", `{"version":3,"dry_run":true}`, story.words...)
		})
	}
	c := newGoBook(t)
	c.refused("undo", `{"version":1}`, "cannot be undone")
	c.refused("undo", `{"version":3}`, "no version 3")
	c.refused("undo", `{}`, "version")
}

func TestUndoBringsBackNoLinkToARemovedNode(t *testing.T) {
	c := newGoBook(t)
	c.ok("link_add", `{"from":"Naming","to":"Tests","rel":"r"}`)
	c.ok("link_remove", `{"from":"Naming","to":"Tests"}`)
	c.ok("node_move", `{"node_id":"Tests","action":"remove"}`)
	c.contains(c.undoVersion(4), "No change", "version: 5)")
}

func TestUndoNamesTheLinksThatItCannotBringBack(t *testing.T) {
	for _, loss := range [][2]string{
		{"node_move", `{"node_id":"Naming","action":"remove"}`},
		{"link_remove", `{"from":"Naming","to":"Tests"}`},
	} {
		c := newGoBook(t)
		target := c.node("Tests").ID.String()
		c.ok("link_add", `{"from":"Naming","to":"Tests","rel":"see_also"}`)
		c.ok(loss[0], loss[1])
		c.ok("node_move", `{"node_id":"Tests","action":"remove"}`)
		c.contains(c.undoVersion(4), "1 link left out", "—see_also→ "+target)
	}
}
