package tools

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/core/health"
)

func TestStatsAsTextAndJSON(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_create", `{"title":"Tables","parent":"2","status":"draft","properties":{"scope":"go"}}`)
	c.ok("node_update", `{"node_id":"Naming","properties":{"inject":true}}`)
	c.ok("link_add", `{"from":"1-1","to":"1-2","rel":"see_also"}`)
	c.ok("init", `{"slug":"other","title":"Other"}`)
	c.equal(c.ok("book_stats", `{"slug":"go"}`), `# Stats for "Go Rules" (go)
Nodes: 5 (2 sections, 3 content)
Depth: max 2, mean 1.6
Children per section: max 2, mean 1.5; sections by child count — 0: 0, 1: 1, 2-5: 1, 6-10: 0, 11-50: 0, >50: 0
Status: active 4, archived 0, draft 1
Injected (inject=true): 1
Updated: ≤7d 5, 7–30d 0, 30–90d 0, >90d 0, unknown 0
Distinct property keys: 2
Links: 1
Pending revisions: 0
`)
	var stats map[string]any
	c.decode("book_stats", `{"format":"json"}`, &stats)
	c.equal(fmt.Sprint(stats["book"], " ", stats["title"], " ", stats["nodes"], " ", len(stats)), "other Other 0 14")
	c.refused("book_stats", `{"slug":"go","book":"other"}`, "differ")
	c.refused("book_stats", `{"format":"yaml"}`, "format")
}

func TestLintAsTextAndJSON(t *testing.T) {
	c := newGoBook(t)
	for _, title := range []string{"Error handling", "Error handling tips", "Error handling notes"} {
		c.ok("node_create", `{"parent":"2","title":"`+title+`"}`)
	}
	const arguments = `{"checks":["similar_titles","ROOT_CONTENT"],"limit":1`
	c.equal(c.ok("book_lint", arguments+`}`), `# Lint for "Go Rules" (go): 2 finding(s)

## root_content: none

## similar_titles (2)
- 2-1, 2-2: "Error handling" ~ "Error handling tips" (similarity 0.67) (ids: `+c.node("2-1").ID.Short()+", "+c.node("2-2").ID.Short()+`)
… 1 more not shown (raise `+"`limit`)\n")
	c.equal(c.ok("book_lint", arguments+`,"format":"json"}`), `{"book":"go","title":"Go Rules","checks":["root_content","similar_titles"],"findings":[`+
		`{"kind":"similar_titles","nodes":[{"id":"$id(2-1)","toc_id":"2-1","title":"Error handling"},{"id":"$id(2-2)","toc_id":"2-2","title":"Error handling tips"}],`+
		`"detail":"\"Error handling\" ~ \"Error handling tips\" (similarity 0.67)","score":0.67}],"omitted":{"root_content":0,"similar_titles":1},"matches":2,"next_offset":1}`)
	c.contains(c.ok("book_lint", `{"threshold":"0.5","checks":[]}`), "## similar_titles (3)", "## drifted_anchors: none")
	c.refused("book_lint", `{"checks":["typo"]}`, "typo")
	c.refused("book_lint", `{"threshold":0}`, "threshold")
	c.refused("book_lint", `{"limit":0}`, "limit")
}

func TestLintOffersEveryCheck(t *testing.T) {
	for _, field := range bookLintTool().Args.Fields {
		if field.Name == "checks" && fmt.Sprint(field.Enum) != fmt.Sprint(health.Checks()) {
			t.Errorf("the schema has %v, lint has %v", field.Enum, health.Checks())
		}
	}
}

func TestAnOldNodeMadeADraftIsNotStaleAtOnce(t *testing.T) {
	c := newGoBook(t)
	c.wait(100 * 24 * time.Hour)
	c.ok("node_update", `{"node_id":"Naming","status":"draft"}`)
	c.wait(time.Second)
	c.contains(c.ok("book_lint", ``), "## stale_drafts: none")
	c.contains(c.ok("book_lint", `{"stale_days":0}`), `- 1-1: draft "Naming": last updated 0 days ago`)
}

func TestALongLintIsPagedWithinTheBound(t *testing.T) {
	c := newGoBook(t)
	var nodes []string
	for i := range 300 {
		nodes = append(nodes, fmt.Sprintf(`{"title":"Weekly meeting notes %d","properties":{"%s":"x"}}`, i, []string{"tag", "Tag"}[i%2]))
	}
	c.ok("node_batch_create", `{"nodes":[`+strings.Join(nodes, ",")+`]}`)
	c.contains(c.ok("book_lint", ``), ": at least 10302 finding(s)", "## similar_titles (at least 10000)", "… 9950 more not shown")

	c.env.MaxReply = 4000
	const members = `"limit":1000000,"checks":["root_content","property_key_variants"]`
	if got := strings.Count(c.allPages("book_lint", members), "at the root"); got != 300 {
		t.Errorf("the text gave %d findings", got)
	}
	var found []string
	for offset := 0; ; {
		var page lintView
		c.decode("book_lint", fmt.Sprintf(`{%s,"format":"json","offset":%d}`, members, offset), &page)
		for _, f := range page.Findings {
			found = append(found, f.Detail)
			if f.Kind == health.PropertyKeyVariants && len(f.Nodes)+f.NodesOmitted != 150 {
				t.Errorf("%d nodes and %d omitted", len(f.Nodes), f.NodesOmitted)
			}
		}
		if offset = page.NextOffset; offset == 0 {
			break
		}
	}
	if slices.Sort(found); len(found) != 301 || len(slices.Compact(found)) != 301 {
		t.Errorf("the JSON gave %d findings", len(found))
	}
}

func TestLintCountsTheChecksThatASmallReplyCannotShow(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_batch_create", `{"nodes":[
		{"title":"Error handling in services","status":"draft","properties":{"added_by":"a"}},
		{"title":"Error handling in services too","properties":{"Added-By":"b"}}]}`)
	c.wait(100 * 24 * time.Hour)
	c.env.MaxReply = 1000
	var got struct {
		Findings []struct{ Kind string }
		Omitted  map[string]int
		Notes    map[string]string
	}
	c.decode("book_lint", `{"format":"json"}`, &got)
	if len(got.Findings) == 0 || got.Findings[0].Kind != "root_content" || got.Omitted["stale_drafts"] != 1 || got.Notes["stale_drafts"] == "" {
		t.Errorf("want the first check shown and the last counted with a note, got %+v", got)
	}
	c.contains(c.ok("book_lint", `{"format":"json","checks":"stale_drafts"}`), "100 days ago")
}
