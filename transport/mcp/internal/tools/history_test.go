package tools

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func TestNodeHistoryTellsWhoChangedWhat(t *testing.T) {
	c := newGoBook(t)
	c.wait(5 * time.Minute)
	c.ok("node_update", `{"node_id":"Errors","append":"\nprintf(\"hi\\n\") C:\\new ? % \\u0000","by":"lee"}`)
	c.ok("node_move", `{"node_id":"Errors","action":"move","keep_parent":true,"position":0}`)
	c.ok("node_create", `{"title":"Intro","position":0}`)
	c.ok("link_add", `{"from":"Errors","to":"Tests","rel":"see_also"}`)
	c.ok("node_verify", `{"node_ids":"Errors","by":"kim"}`)
	c.ok("revision_propose", `{"node_id":"Errors","title":"Faults","note":"shorter","by":"lee"}`)
	c.ok("revision_approve", `{"node_id":"Errors","by":"kim"}`)
	c.equal(c.ok("node_history", `{"node_id":"Faults"}`), `# History for "Faults" (7 entries)

1. [2026-03-01T09:00:00.000Z] create (version 2, node_batch_create by model)
   Title: "Errors"
   Type: content
   Status: active
   Position: under 2. Style (id: $id(Style))
   Body:
   --- before
   +++ after
   @@ -0,0 +1 @@
   +Wrap errors.
2. [2026-03-01T09:05:00.000Z] update (version 3, node_update by lee)
   Body:
   --- before
   +++ after
   @@ -1 +1,2 @@
    Wrap errors.
   +printf("hi\n") C:\new ? % \u0000
3. [2026-03-01T09:05:00.000Z] move (version 4, node_move by model)
   Position: 1-2 → 1-1, earlier among its siblings
4. [2026-03-01T09:05:00.000Z] link (version 6, link_add by model)
   Links:
     + see_also → 3. Tests (id: $id(Tests))
5. [2026-03-01T09:05:00.000Z] verify (version 7, node_verify by kim)
   Verified: never → 2026-03-01T09:05:00.000Z by kim
6. [2026-03-01T09:05:00.000Z] propose (version 8, revision_propose by lee)
   Revision: none → pending by lee (title), note "shorter"
   Title: "Errors" → "Faults"
7. [2026-03-01T09:05:00.000Z] approve (version 9, revision_approve by kim)
   Title: "Errors" → "Faults"
   Revision: pending by lee (title), note "shorter" → none
`)
	c.contains(c.ok("node_history", `{"node_id":"Faults","offset":2,"limit":1}`), "(7 entries)\n\n3. [", "4 more entries not shown (continue with offset: 3)")
}

func TestARemovedNodeKeepsItsTitleAndCanBeAskedAbout(t *testing.T) {
	c := newGoBook(t)
	id := c.node("Naming").ID
	c.wait(time.Minute)
	c.ok("node_move", `{"node_id":"Naming","action":"remove"}`)
	c.wait(time.Minute)
	c.ok("book_update", `{"slug":"go","title":"Go","max_depth":3}`)
	c.equal(c.ok("book_history", `{"limit":3}`), fmt.Sprintf(`# History for "Go" (showing newest 3 of 6 in range)

1. [2026-03-01T09:02:00.000Z] book_update title "Go Rules" → "Go", max_depth 4 → 3 (version 4, book_update by model)
2. [2026-03-01T09:01:00.000Z] delete node=%s title="Naming" (version 3, node_move by model) (id: %s)
3. [2026-03-01T09:00:00.000Z] create node=1 title="Style" (version 2, node_batch_create by model)
… 3 more entries not shown (continue with offset: 3)
`, id.Short(), id))
	c.contains(c.ok("node_history", fmt.Sprintf(`{"node_id":"%s"}`, id)), `# History for "Naming" (2 entries)`, "delete (version 3", "   -Use short names.")
	unknown := book.NewID()
	c.equal(c.ok("node_history", fmt.Sprintf(`{"node_id":"%s"}`, unknown)), `No history for "`+unknown.Short()+`".`)
	c.refused("node_history", `{"node_id":"Naming"}`, "No node found")

	// Hooks and listings show only the short id.
	c.refused("node_get", fmt.Sprintf(`{"node_id":"%s"}`, id.Short()), "node_history with that id tells when")
	c.contains(c.ok("node_history", fmt.Sprintf(`{"node_id":"%s"}`, id.Short())), `# History for "Naming" (2 entries)`)
	c.refused("node_history", fmt.Sprintf(`{"node_id":"%s"}`, unknown.Short()), "in book 'go' or its history.")
}

func TestBookHistoryBoundsAreInclusive(t *testing.T) {
	c := newGoBook(t)
	c.wait(24 * time.Hour)
	c.ok("node_update", `{"node_id":"2","title":"Testing"}`)
	for arguments, want := range map[string]string{
		`{"since":"","until":null,"limit":0}`:             "(5 entries)",
		`{"since":0}`:                                     "(5 entries)",
		`{"since":1772355600000,"until":"1772355600000"}`: "(4 entries)",
		`{"since":"1772355600001"}`:                       "(1 entries)\n\n1. [2026-03-02T09:00:00.000Z] update node=2 title=\"Testing\" (version 3, node_update by model)\n   Title: \"Tests\" → \"Testing\"\n",
		`{"since":"2026-03-02","until":"2026-03-02"}`:     "(1 entries)",
		`{"until":"2026-03-02T17:59:59+09:00"}`:           "(4 entries)",
		`{"until":"5"}`:                                   `No history for "Go Rules" in the requested range.`,
	} {
		c.contains(c.ok("book_history", arguments), want)
	}
	c.refused("book_history", `{"since":"2026-03-02","until":"2026-03-01"}`, "is after")
	c.refused("book_history", `{"until":1772355600}`, "seconds")
	c.refused("book_history", `{"since":"yesterday"}`, "since", "not a time")
}

func TestBookHistoryShowsASnapshotTakenLaterThanTheChange(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_update", `{"node_id":"2","title":"Testing"}`)
	c.wait(time.Minute)
	if _, err := c.env.Service.CreateSnapshot(t.Context(), c.book(), "v1"); err != nil {
		t.Fatal(err)
	}
	c.ok("node_update", `{"node_id":"1","title":"Form"}`)
	history := c.ok("book_history", ``)
	c.contains(history, `title="Testing" [snapshot: v1] (version 3`)
	c.lacks(history, `"Form" [snapshot`)
}

func TestLongHistoriesArePagedWithinTheBound(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_update", `{"node_id":"2","body":`+quote(strings.Repeat("long line\n", 10_000))+`}`)
	for i := range 230 {
		c.ok("node_update", fmt.Sprintf(`{"node_id":"2","title":"T%d"}`, i))
	}
	entry := regexp.MustCompile(`(?m)^\d+\. \[`)
	for _, bound := range []int{2000, 20_000} {
		c.env.MaxReply = bound
		if got := len(entry.FindAllString(c.allPages("node_history", `"node_id":"2"`), -1)); got != 232 {
			t.Errorf("node_history gave %d entries", got)
		}
		all := c.allPages("book_history", `"limit":0`)
		if got := len(entry.FindAllString(all, -1)); got != 235 {
			t.Errorf("book_history gave %d entries", got)
		}
		c.contains(all, "\n235. [", "… (cut")
	}
	c.contains(c.ok("book_history", ``), "(showing newest 50 of 235 in range)")
}
