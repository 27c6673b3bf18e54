package tools

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
)

var offsetHint = regexp.MustCompile(`continue with offset: (\d+)`)

// allPages follows a listing's hints to its end, which must lie beyond the first page.
func (c *client) allPages(tool, members string) string {
	c.t.Helper()
	var all strings.Builder
	for offset := "0"; ; {
		text := c.ok(tool, fmt.Sprintf(`{%s,"offset":%s}`, members, offset))
		all.WriteString(text)
		hint := offsetHint.FindStringSubmatch(text)
		if hint == nil && offset != "0" {
			return all.String()
		}
		if hint == nil || hint[1] == offset {
			c.t.Fatalf("%s does not go on from offset %s:\n%s", tool, offset, text)
		}
		offset = hint[1]
	}
}

func TestARevisionChangesNothingUntilApproved(t *testing.T) {
	c := newGoBook(t)
	c.contains(c.ok("revision_propose", `{"node_id":"Naming","title":"Names","body":"Use short, clear names.","by":" lee ","note":"tighten wording"}`),
		"Proposed a revision of 1-1. Naming (id: $id(1-1)) (title, body) by lee. ", "\n(book: go, version: 3)")
	c.wait(2 * time.Hour)
	c.equal(c.ok("revision_show", `{"node_id":"1-1"}`), `# Pending revision of 1-1. Naming (id: $id(1-1))
Proposed by lee at 2026-03-01T09:00:00.000Z (2h ago)
Note: tighten wording

Title: "Naming" → "Names"
Body:
--- current
+++ proposed
@@ -1 +1 @@
-Use short names.
+Use short, clear names.
`)
	c.equal(c.ok("revisions_pending", ``), "# Pending revisions (1)\n- 1-1. Naming (id: $id(1-1))\n  Proposal: pending by lee (title, body) 2h ago\n")
	c.equal(c.ok("revisions_pending", `{"subtree_root":"2"}`), "# Pending revisions (0)\n")
	c.equal(c.node("1-1").Body, "Use short names.")

	c.equal(c.ok("revision_approve", `{"node_id":"1-1","by":"kim"}`),
		"Approved by kim and applied the revision of 1-1. Names (id: $id(1-1)) (title, body), proposed by lee.\n(book: go, version: 4)")
	c.equal(c.node("1-1").Body+" "+c.node("1-1").UpdatedAt.String(), "Use short, clear names. 2026-03-01T11:00:00.000Z")
	for _, tool := range []string{"revision_show", "revision_approve", "revision_reject"} {
		c.refused(tool, `{"node_id":"1-1"}`, "no pending revision")
	}
}

func TestTheBaseOfARevisionIsTheOriginalsFingerprint(t *testing.T) {
	c := newGoBook(t)
	for node, want := range map[string]string{
		`{"title":"Tips"}`: "c1cbc99f8d51438bdf87afa53e6ab7b17548abee3a00b712e7671bb191beb1ab",
		`{"title":"Naming <a>","body":"snake_case\n設計","properties":{"scope":"go","inject":"true"}}`: "f7344fe1851c2fe803d57d4a83cc0d64923abfb146612349f434047446e802cb",
	} {
		c.ok("node_create", `{"position":0,`+node[1:])
		c.ok("revision_propose", `{"node_id":"1","title":"Other"}`)
		c.equal(c.node("1").Proposal.Base, want)
	}
}

func TestProposalsAreRefusedInOrder(t *testing.T) {
	c := newGoBook(t)
	c.refused("revision_propose", `{"node_id":"1-1"}`, "no field")
	c.refused("revision_propose", `{"node_id":"1-1","properties":{"a":"1"},"properties_patch":{"b":"2"}}`, "properties_patch")
	c.refused("revision_propose", `{"node_id":"1-1","title":"Naming"}`, "change nothing")
	c.refused("revision_propose", `{"node_id":"1-1","title":"a\nb"}`, "one line")
	c.ok("revision_propose", `{"node_id":"1-1","title":"A"}`)
	c.ok("revision_propose", `{"node_id":"1-1","title":"B","replace":true}`)
	c.ok("node_update", `{"node_id":"1","status":"archived"}`)
	c.refused("revision_propose", `{"node_id":"1-1","body":"x","clear_body":true}`, "clear_body")
	c.refused("revision_propose", `{"node_id":"1-1"}`, "already has a pending revision")
	c.refused("revision_propose", `{"node_id":"1-1","replace":true}`, "archived")
	c.refused("revision_approve", `{"node_id":"1-1","force":true}`, "archived")
	c.contains(c.ok("revisions_pending", ``), "1-1. Naming [archived]")
	c.contains(c.ok("revision_reject", `{"node_id":"1-1"}`), "Rejected the revision of 1-1. Naming [archived] (id: $id(1-1)) (title). ")
}

func TestEmptyValuesInAProposalMeanWhatTheyDoInAnUpdate(t *testing.T) {
	for fields, want := range map[string]string{
		`"title":"T","body":"","properties":{},"properties_patch":{}`: "(title)",
		`"body":""`:                                    "(body)",
		`"properties":{}`:                              "(properties)",
		`"title":"T","clear_body":true`:                "(title, body)",
		`"title":"T","clear":["properties"]`:           "(title, properties)",
		`"properties":{},"properties_patch":{"b":"2"}`: "(properties)",
	} {
		c := newGoBook(t)
		c.ok("node_update", `{"node_id":"1-1","properties":{"a":"1"}}`)
		c.contains(c.ok("revision_propose", `{"node_id":"1-1",`+fields+`}`), ") "+want+". ")
		c.ok("revision_approve", `{"node_id":"1-1"}`)
		n := c.node("1-1")
		lostProperties := strings.Contains(want, "properties") && !strings.Contains(fields, `"b"`)
		if (n.Body == "") != strings.Contains(want, "body") || (n.Properties["a"] == "") != lostProperties {
			t.Errorf("%s left body %q and properties %v", fields, n.Body, n.Properties)
		}
	}
}

func TestOnlyContentMakesARevisionStale(t *testing.T) {
	c := newGoBook(t)
	c.ok("revision_propose", `{"node_id":"Naming","properties_patch":{"owner":"lee"}}`)
	c.ok("node_update", `{"node_id":"Naming","status":"draft","placeholder":"p","node_type":"section"}`)
	c.ok("node_move", `{"node_id":"Naming","action":"move"}`)
	c.ok("node_verify", `{"node_ids":"Naming"}`)
	c.lacks(c.ok("revisions_pending", ``), "stale")

	c.ok("node_update", `{"node_id":"Naming","properties":{"scope":"go"}}`)
	c.contains(c.ok("revision_show", `{"node_id":"Naming"}`), "\nWARNING: ")
	c.refused("revision_approve", `{"node_id":"Naming"}`, "stale", "force")
	c.ok("undo", `{"version":7}`)
	c.lacks(c.ok("revisions_pending", ``), "stale")

	c.ok("undo", `{"version":8}`)
	c.refused("revision_approve", `{"node_id":"Naming","force":true,"if_version":8}`, "if_version")
	c.ok("revision_approve", `{"node_id":"Naming","force":true}`)
	c.equal(fmt.Sprint(c.node("Naming").Properties), "map[owner:lee scope:go]")
}

func TestALongRevisionCanBeReadToItsEnd(t *testing.T) {
	c := newGoBook(t)
	var body strings.Builder
	for i := range 500 {
		fmt.Fprintf(&body, "行 %d\n", i)
	}
	c.ok("revision_propose", `{"node_id":"2","note":`+quote(strings.Repeat("why ", 1000))+`,"body":`+quote(body.String())+`}`)
	c.env.MaxReply = 2000
	if got := strings.Count(c.allPages("revision_show", `"node_id":"2"`), "\n+行 "); got != 500 {
		t.Errorf("read %d of 500 lines", got)
	}
}
