package tools

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
)

var snapshotSize = regexp.MustCompile(`\([0-9.]+ (bytes|KB)\)`)

func withoutSizes(text string) string { return snapshotSize.ReplaceAllString(text, "(N $1)") }

func TestSnapshotsAreTakenListedTaggedAndDeleted(t *testing.T) {
	c := newGoBook(t)
	const footer = "\n(book: go, version: 2)"
	c.equal(c.ok("snapshot_list", `{}`), `No snapshots for "Go Rules".`)
	c.equal(withoutSizes(c.ok("snapshot_create", `{"label":" v1 "}`)), "Snapshot created: 1772355600000 (N bytes) [label: v1]"+footer)
	c.equal(withoutSizes(c.ok("snapshot_create", `{}`)), "Snapshot created: 1772355600001 (N bytes)"+footer)
	c.equal(withoutSizes(c.ok("snapshot_list", `{}`)), `# Snapshots for "Go Rules" (2 snapshots)

1. 2026-03-01T09:00:00.001Z — 1772355600001 (N KB)
2. 2026-03-01T09:00:00.000Z — 1772355600000 (N KB) [v1]
`)
	c.contains(c.ok("snapshot_list", `{"limit":1}`), "offset: 1")
	c.equal(c.ok("snapshot_tag", `{"timestamp":"V1","label":"初版 (1.0)"}`), "Snapshot 1772355600000 tagged as '初版 (1.0)'"+footer)
	c.refused("snapshot_delete", `{"timestamp":1772355600000}`, "force")
	c.equal(c.ok("snapshot_delete", `{"timestamp":1772355600000,"force":true}`), "Deleted snapshot 1772355600000 ('初版 (1.0)') of 'go'."+footer)
	c.equal(c.ok("snapshot_delete", `{"timestamp":"2026-03-01T09:00:00.001Z"}`), "Deleted snapshot 1772355600001 of 'go'."+footer)
	c.refused("snapshot_restore", `{"timestamp":"1772355600001"}`, "not found", "snapshot_create")
}

func TestSnapshotLabels(t *testing.T) {
	c := newGoBook(t)
	for _, label := range []string{"a/b", "two\nlines", strings.Repeat("語", 65)} {
		c.refused("snapshot_create", `{"label":`+quote(label)+`}`, "invalid label")
	}
	for _, label := range []string{"twice", "twice", "1772355600000", strings.Repeat("語", 64)} {
		c.ok("snapshot_create", `{"label":`+quote(label)+`}`)
	}
	c.refused("snapshot_restore", `{"timestamp":"twice"}`, "Ambiguous", "1772355600000", "1772355600001")
	c.refused("snapshot_tag", `{"timestamp":"1772355600000","label":""}`, "invalid label")
	c.contains(c.ok("snapshot_tag", `{"timestamp":"1772355600000","label":"once"}`), "Snapshot 1772355600000 tagged")
	c.contains(c.ok("snapshot_restore", `{"timestamp":"twice"}`), "snapshot 1772355600001.")
}

func TestRestoreRecordsWhatItChangesAndCanBeUndone(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_update", `{"node_id":"Naming","body":"printf(\"hi\\n\") C:\\new ? % \\u0000"}`)
	saved := c.dumped()
	c.ok("snapshot_create", `{}`)
	c.wait(time.Minute)
	c.ok("node_create", `{"title":"Later","body":"Not in the snapshot."}`)
	c.ok("node_move", `{"node_id":"Naming","action":"remove"}`)
	c.ok("book_update", `{"slug":"go","title":"Go","archived":true}`)
	edited, later := c.dumped(), c.node("Later").ID.String()

	c.equal(c.ok("snapshot_restore", `{"timestamp":1772355600000}`), "Restored from snapshot 1772355600000. 4 nodes.\n(book: go, version: 7)")
	c.equal(c.dumped(), saved)
	if !c.book().Head().Archived {
		t.Error("the restore unarchived the book")
	}
	c.contains(c.ok("node_history", `{"node_id":"`+later+`"}`), "delete", "Not in the snapshot.")
	c.ok("undo", `{"version":7}`)
	c.equal(c.dumped(), edited)
}

func TestRestoreAndUndoKeepAndReportValuesOverALimit(t *testing.T) {
	c := newGoBook(t)
	long := strings.Repeat("x", book.MaxBodyBytes+1)
	c.contains(c.ok("import", `{"content":`+quote(`{"title":"B","nodes":[{"title":"Long","node_type":"content","body":"`+long+`"}]}`)+`}`), "1 node kept whole")
	c.ok("snapshot_create", `{"label":"long"}`)
	c.ok("node_update", `{"node_id":"Long","body":"short"}`)
	c.contains(c.ok("undo", `{"version":4,"dry_run":true}`), "1 node kept whole")
	c.contains(c.ok("snapshot_restore", `{"timestamp":"long"}`), "1 node kept whole", "- Long — body has 1048577 bytes")
	if c.node("Long").Body != long {
		t.Error("the body did not come back whole")
	}
}

func (c *client) diff(arguments string) (result snapshotDiff) {
	c.t.Helper()
	if text := c.ok("snapshot_diff", arguments); json.Unmarshal([]byte(text), &result) != nil {
		c.t.Fatalf("not JSON: %s", text)
	}
	return result
}

func TestSnapshotDiff(t *testing.T) {
	c := newGoBook(t)
	c.ok("snapshot_create", `{"label":"v1"}`)
	c.wait(time.Second)
	c.ok("node_update", `{"node_id":"Naming","properties":{"inject":"true"}}`)
	c.ok("snapshot_create", `{}`)
	c.equal(c.ok("snapshot_diff", `{"from_ts":"v1","to_ts":1772355601000}`), `{
  "diff": "--- v1 (1772355600000 / 2026-03-01T09:00:00.000Z)\n+++ 1772355601000 (1772355601000 / 2026-03-01T09:00:01.000Z)\n@@ changed @@ 1-1. Naming (id: $id(Naming))\nProperties:\n  + inject = \"true\"\n",
  "from": {
    "iso": "2026-03-01T09:00:00.000Z",
    "label": "v1",
    "timestamp": 1772355600000
  },
  "to": {
    "iso": "2026-03-01T09:00:01.000Z",
    "label": null,
    "timestamp": 1772355601000
  }
}`)
	c.contains(c.diff(`{"from_ts":1772355601000,"to_ts":"v1"}`).Diff, `- inject (was "true")`)
	c.lacks(c.diff(`{"from_ts":1772355601000}`).Diff, "@@")

	c.ok("node_update", `{"node_id":"Errors","body":"Wrap errors.\nOnce."}`)
	c.contains(c.diff(`{"from_ts":1772355601000}`).Diff, "+++ live (", "\n Wrap errors.\n+Once.\n")
	c.lacks(c.diff(`{"from_ts":1772355601000,"context_lines":0}`).Diff, "Wrap errors.")
}

func TestALongSnapshotDiffIsPagedAsValidJSON(t *testing.T) {
	c := newGoBook(t)
	c.ok("snapshot_create", `{"label":"v1"}`)
	c.ok("node_create", `{"title":"Long","body":`+quote(strings.Repeat("\"\x01\n", 3000))+`}`)
	for i := range 30 {
		c.ok("node_create", fmt.Sprintf(`{"title":"Note %d"}`, i))
	}
	c.env.MaxReply = 1500
	var all string
	for offset, pages := 0, 0; pages == 0 || offset > 0; pages++ {
		page := c.diff(fmt.Sprintf(`{"from_ts":"v1","offset":%d}`, offset))
		if page.Matches != 31 || pages > 31 {
			t.Fatalf("page %d has %d matches", pages, page.Matches)
		}
		all, offset = all+page.Diff, page.NextOffset
	}
	c.contains(all, "cut at the reply bound")
	if added := strings.Count(all, "@@ added @@"); added != 31 {
		t.Errorf("the pages show %d nodes, not 31", added)
	}
}

func TestSnapshotDumpsReplaceOnlyTheirOwnFiles(t *testing.T) {
	c := newGoBook(t).onDisk()
	c.equal(c.ok("snapshot_dump_all", `{"output_dir":"out"}`), "No snapshots to dump.")
	c.ok("snapshot_create", `{}`)
	c.ok("node_create", `{"title":"Later"}`)
	c.ok("snapshot_create", `{"label":"v2"}`)
	c.equal(c.ok("snapshot_dump", `{"timestamp":"v2","output_dir":"out","format":"json"}`), "Snapshot dumped to: out/v02_1772355600001/book.json")
	c.equal(c.readFile("out/v02_1772355600001/book.json"), c.dumped())

	c.writeFile("out/v02_1772355600001/notes.md", "mine")
	c.refused("snapshot_dump_all", `{"output_dir":"out"}`, "after 1 of 2", "already exists", "overwrite")
	c.equal(c.readFile("out/v01_1772355600000/book.md"), goChecklist)
	c.equal(c.ok("snapshot_dump_all", `{"output_dir":"out","overwrite":true}`),
		"Dumped 2 snapshots to: out\n\n- out/v01_1772355600000/book.md\n- out/v02_1772355600001/book.md\n")
	c.equal(c.filesMatching("out/v02*/*"), "out/v02_1772355600001/book.md out/v02_1772355600001/notes.md")

	for range 98 {
		c.ok("snapshot_create", `{}`)
	}
	c.contains(c.ok("snapshot_dump", `{"timestamp":"v2","output_dir":"out"}`), "out/v002_1772355600001/")
}
