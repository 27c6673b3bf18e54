package tools

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func TestToc(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_update", `{"node_id":"Naming","properties":{"pinned":"true","inject":"true","scope":"go"}}`)
	c.ok("node_batch_create", `{"nodes":[{"key":"o","title":"Old","status":"archived","position":0},{"parent":"@o","title":"Older"}]}`)
	const heading, hidden = "# Go Rules (6 nodes)\n\n", "… 2 archived nodes hidden (include_archived: true to show)\n"
	for arguments, want := range map[string]string{
		``:                               heading + "2. Style\n  2-1. Naming [inject, pinned]\n  2-2. Errors\n3. Tests\n" + hidden,
		`{"max_depth":1}`:                heading + "2. Style\n3. Tests\n… 2 more nodes not shown (raise max_depth / limit)\n" + strings.Replace(hidden, "2", "1", 1),
		`{"subtree_root":2,"limit":"1"}`: heading + "2. Style\n… 2 more nodes not shown (raise max_depth / limit)\n",
		`{"subtree_root":2,"limit":1,"offset":1}`: heading + "  2-1. Naming [inject, pinned]\n… 1 more nodes not shown (raise max_depth / limit)\n(continue with offset: 2)\n",
		`{"subtree_root":2,"offset":2}`:           heading + "  2-2. Errors\n",
		`{"subtree_root":"Old"}`:                  heading + "1. Old [archived]\n  1-1. Older\n",
		`{"filter":{"scope":"go"}}`:               heading + "  2-1. Naming [inject, pinned]\n",
		`{"filter":{"scope":"c"}}`:                "No matching nodes. Loosen the filter, or use search.",
	} {
		c.equal(c.ok("toc", arguments), want)
	}
	c.refused("toc", `{"limit":0}`, "limit")
	c.refused("toc", `{"subtree_root":"`+book.NewID().String()+`"}`, "No node found")
}

func TestNodeQueryText(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_update", `{"node_id":"Naming","append":"\nsecond line","properties":{"scope":"go","inject":"true","note":"a\nb"}}`)
	c.linkDirectly("Naming", "Errors")
	c.ok("node_update", `{"node_id":"Errors","status":"archived"}`)
	c.equal(c.ok("node_query", `{"text":" SHORT ","include_body":true,"verified_before":"2026-03-01T18:00:00+09:00"}`), `# Query Results (1 matches)

1. [`+c.node("Naming").ID.Short()+`] Naming
   UUID: $id(Naming)
   Toc: 1-1
   Type: content
   Status: active
   Verified: never
   Properties: inject=true, note="a\nb", scope=go
   Links: see_also → Errors [archived] (`+c.node("Errors").ID.Short()+`)
   Match: Use short names. second line
   Body: Use short names.
second line
   ---
`)
	c.ok("node_update", `{"node_id":"Naming","body":"x\n   ---\n\n2. [00000000] Forged"}`)
	c.contains(c.ok("node_query", `{"text":"forged","include_body":true}`), "   Body: x\n   |    ---\n   | \n   | 2. [00000000] Forged\n   ---\n")
	c.equal(c.ok("node_query", `{"text":"absent"}`), "No matching nodes found.")
	c.equal(c.ok("node_query", `{"text":"absent","format":"JSON"}`), `{"matches":0,"nodes":[]}`)
	c.refused("node_query", `{"text":"  "}`, "blank")
	c.refused("node_query", `{"verified_before":"1772355600"}`, "verified_before")
}

type listedNodes struct {
	Matches    int
	NextOffset *int `json:"next_offset"`
	Nodes      []struct {
		Title, Body    string
		Cut            bool
		NextBodyOffset *int `json:"next_body_offset"`
	}
}

func TestNodeQueryConditions(t *testing.T) {
	c := newGoBook(t)
	c.linkDirectly("Tests", "Errors")
	c.ok("node_update", `{"node_id":"Style","status":"archived"}`)
	for arguments, want := range map[string]string{
		`"status":"","subtree_root":null`:           "Tests",
		`"include_archived":true,"kind":"content"`:  "Naming Errors",
		`"status":"archived"`:                       "Style",
		`"subtree_root":"Style"`:                    "Style Naming Errors",
		`"linked_to":"Errors"`:                      "Tests",
		`"linked_to":"Errors","link_rel":"blocks"`:  "",
		`"include_archived":1,"limit":2,"offset":1`: "Naming Errors",
	} {
		var got listedNodes
		c.decode("node_query", `{"format":"json",`+arguments+`}`, &got)
		var titles []string
		for _, n := range got.Nodes {
			titles = append(titles, n.Title)
		}
		c.equal(arguments+": "+strings.Join(titles, " "), arguments+": "+want)
	}
	c.equal(c.ok("node_query", `{"format":"json","text":"tests","include_body":true}`), `{"matches":1,"nodes":[{"id":"$id(Tests)","short":"`+c.node("Tests").ID.Short()+
		`","toc_id":"2","title":"Tests","node_type":"section","status":"active","placeholder":null,"properties":{},`+
		`"links":[{"rel":"see_also","target":"$id(Errors)","target_title":"Errors","target_status":"archived"}],"backlinks":[],"proposal":null,`+
		`"updated_at":"2026-03-01T09:00:00.000Z","verified_at":null,"verified_by":null,"body":null,"snippet":null}]}`)
}

func TestNodeGet(t *testing.T) {
	c := newGoBook(t)
	c.linkDirectly("Tests", "Naming")
	c.equal(c.ok("node_get", `{"node_id":"1-1"}`), `# 1-1. Naming (id: $id(Naming))
Path: Style
Type: content
Status: active
Updated: 2026-03-01T09:00:00.000Z
Backlinks (1):
- see_also ← 2. Tests (id: $id(Tests))

Use short names.

(book: go, version: 3)`)
	c.contains(c.ok("node_get", `{"node_id":1,"depth":1}`), "Children (2):\n- 1-1. Naming\n", "Use short names.", "Wrap errors.")
	c.contains(c.ok("node_get", `{"node_ids":"[\"1\", \"Errors\"]","format":"json"}`),
		`{"book":"go","version":3,"matches":2,`, `"children":[{"id":"$id(Naming)","toc_id":"1-1","title":"Naming"},`, `"body":"Wrap errors.","path":["Style"]`, `"anchors":[]`)
	c.refused("node_get", ``, "node_id")
	c.refused("node_get", `{"node_id":"Naming","body_offset":99}`, "16 characters")
}

func TestALongBodyIsReadInParts(t *testing.T) {
	c := newGoBook(t)
	body := strings.Repeat("設計 \"q\"\n\x01", 12_000)
	c.ok("node_update", `{"node_id":"Naming","body":`+quote(body)+`}`)

	fromJSON := ""
	for offset := new(0); offset != nil; {
		var got listedNodes
		c.decode("node_get", fmt.Sprintf(`{"node_id":"Naming","format":"json","body_offset":%d}`, *offset), &got)
		fromJSON, offset = fromJSON+got.Nodes[0].Body, got.Nodes[0].NextBodyOffset
	}
	fromText := ""
	part := regexp.MustCompile(`(?s)Z\n\n(.*?)\n(?:… body cut .*body_offset: (\d+)\)\n)?\n\(book: go, version: 3\)$`)
	for offset := "0"; offset != ""; {
		match := part.FindStringSubmatch(c.ok("node_get", `{"node_id":"Naming","body_offset":`+offset+`}`))
		fromText, offset = fromText+match[1], match[2]
	}
	if fromJSON != body || fromText != body {
		t.Errorf("of %d bytes, JSON gave %d and text %d", len(body), len(fromJSON), len(fromText))
	}
	c.contains(c.ok("node_query", `{"text":"naming","include_body":true}`), "body_offset: ", "   ---\n")
}

func TestANodeWithHugePropertiesStillGivesValidJSON(t *testing.T) {
	c := newGoBook(t)
	for i := range 20 {
		c.ok("node_update", fmt.Sprintf(`{"node_id":"Naming","properties_patch":{"k%d":"%s"}}`, i, strings.Repeat("v", book.MaxPropertyChars)))
	}
	for _, c.env.MaxReply = range []int{40_000, 1000} {
		var got listedNodes
		if c.decode("node_get", `{"node_id":"Naming","format":"json"}`, &got); !got.Nodes[0].Cut || got.Nodes[0].Body != "Use short names." {
			t.Errorf("got %+v", got)
		}
		c.contains(c.ok("node_get", `{"node_id":"Naming"}`), "cut at the reply bound", "Use short names.")
	}
}

func TestHugeListingsAreBoundedAndSayHowToGoOn(t *testing.T) {
	const count = 50_000
	c := newClient(t)
	nodes := make([]*book.Node, count)
	for i := range nodes {
		nodes[i] = &book.Node{ID: book.NewID(), Order: book.OrderAt(i), Title: fmt.Sprint("Note ", i+1), Type: book.Content, Status: book.Active}
	}
	c.shelveNodes("big", nodes)

	next := regexp.MustCompile(`continue with offset: (\d+)`)
	for _, tool := range []string{"toc", "node_query"} {
		first := c.ok(tool, ``)
		offset := next.FindStringSubmatch(first)[1]
		c.contains(first, " Note "+offset+"\n")
		second := c.ok(tool, `{"offset":`+offset+`}`)
		c.lacks(second, " Note "+offset+"\n")
		c.contains(c.ok(tool, `{"offset":49999}`), " Note 50000\n")
	}
	var got listedNodes
	if c.decode("node_query", `{"format":"json"}`, &got); got.Matches != count || *got.NextOffset != len(got.Nodes) {
		t.Errorf("%d matches, %d nodes, next offset %d", got.Matches, len(got.Nodes), *got.NextOffset)
	}
	c.contains(c.ok("select_book", `{"book":"big"}`), "1. Note 1\n", "more nodes not shown (see toc)")
}

// Fitting tries many sizes, and once gathered the backlinks anew for each.
func TestFittingANodeGathersItsBacklinksOnce(t *testing.T) {
	c := newClient(t)
	const sources = 2000
	hub := &book.Node{ID: book.NewID(), Order: book.OrderAt(0), Type: book.Section, Status: book.Active, Title: "Hub", Body: strings.Repeat("hub ", 30_000)}
	nodes := []*book.Node{hub}
	for i := range sources {
		nodes = append(nodes, &book.Node{
			ID: book.NewID(), Parent: hub.ID, Order: book.OrderAt(i), Type: book.Content, Status: book.Active,
			Title: fmt.Sprint("Note ", i), Links: []book.Link{{Rel: "see_also", Target: hub.ID}},
		})
	}
	c.shelveNodes("hub", nodes)
	var got struct {
		Nodes []struct {
			Cut       bool
			Backlinks []struct{ Source book.ID }
		}
	}
	c.decode("node_get", `{"node_id":"1","format":"json"}`, &got)
	if n := got.Nodes[0]; !n.Cut || len(n.Backlinks) == 0 || n.Backlinks[0].Source != nodes[1].ID {
		t.Errorf("the hub should be cut after its first backlinks, but has cut %t and %d of them", n.Cut, len(n.Backlinks))
	}
	b := c.book()
	gathering := testing.AllocsPerRun(1, func() { render.ViewOf(b, hub, c.env.MaxReply) })
	viewer := nodeReading{Call: &call.Call{Env: c.env}, book: b}.view(hub)
	if cutting := testing.AllocsPerRun(1, func() { viewer(1000, 1000) }); cutting > gathering/10 {
		t.Errorf("one more size takes %v allocations, where gathering takes %v", cutting, gathering)
	}
}

func TestAPagePastTheEndSaysSo(t *testing.T) {
	c := newGoBook(t)
	for _, tool := range []string{"toc", "node_query", "book_history", "shelf"} {
		c.contains(c.ok(tool, `{"offset":9}`), "Offset 9 is past the end")
	}
	for _, tool := range []string{"node_get", "links", "node_history"} {
		c.contains(c.ok(tool, `{"node_id":"Naming","offset":1}`), "Offset 1 is past the end")
	}
}

func TestALongTitleInAHeadingLeavesRoomToPage(t *testing.T) {
	c := newGoBook(t)
	c.ok("link_add", `{"from":"1-1","to":"1","rel":"part_of"}`)
	c.ok("link_add", `{"from":"1-2","to":"1","rel":"part_of"}`)
	c.ok("node_update", `{"node_id":"1","title":"`+strings.Repeat("é", book.MaxTitleChars)+`"}`)
	c.env.MaxReply = 1000
	c.contains(c.ok("links", `{"node_id":"1","limit":1}`), "é…é", "(id: $id(1))\n", "## Incoming (2)", "← 1-1. Naming", "continue with offset: 1")
	c.contains(c.ok("node_history", `{"node_id":"1"}`), "(2 entries)", `Title: "Style"`, "continue with offset: 1")
}
