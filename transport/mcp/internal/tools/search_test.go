package tools

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/code"
)

type searchJSON struct {
	Matches     int
	NextOffset  *int `json:"next_offset"`
	Corrections map[string][]string
	Hits        []struct {
		Book, ID, Title, Snippet, Body string
		TocID                          string `json:"toc_id"`
		NextBodyOffset                 *int   `json:"next_body_offset"`
		Path                           []string
		Score                          float64
	}
}

// hits returns "book/title" of each hit for these arguments, given without their braces.
func (c *client) hits(arguments string) string {
	c.t.Helper()
	var found searchJSON
	c.decode("search", `{"format":"json",`+arguments+`}`, &found)
	var names []string
	for _, hit := range found.Hits {
		names = append(names, hit.Book+"/"+hit.Title)
	}
	return strings.Join(names, " ")
}

func TestSearchGivesPlaceAndSnippet(t *testing.T) {
	c := newGoBook(t)
	errors := c.node("Errors").ID
	c.equal(c.ok("search", `{"query":"how should I wrap an error?"}`), `# Search Results (1 match in book go)

1. [`+errors.Short()+`] Errors
   Toc: 1-2
   Path: Style
   Snippet: Wrap errors.
`)
	c.contains(c.ok("search", `{"query":"erors"}`), `No node has "erors"; searched for errors.`)
	c.contains(c.ok("search", `{"query":"why \"errors wrap\""}`), "No node has the quoted text", "] Errors")

	var found searchJSON
	c.decode("search", `{"query":"erors","format":"json","include_body":true}`, &found)
	hit := found.Hits[0]
	c.equal(fmt.Sprintln(found.Matches, found.Corrections, hit.Book, hit.ID, hit.TocID, hit.Path, hit.Score > 0, hit.Snippet, hit.Body),
		"1 map[erors:[errors]] go $id(Errors) 1-2 [Style] true Wrap errors. Wrap errors.\n")
}

func TestNoQueryIsASyntaxError(t *testing.T) {
	c := newGoBook(t)
	for _, query := range []string{"", " ", "status: done", "a/b", "don't", `a"b`, "C++", "NOT", "*", "(", `\`, strings.Repeat("x ", 1<<20)} {
		c.contains(c.ok("search", `{"query":`+quote(query)+`}`), "No matching nodes found in book go.")
	}
	c.equal(c.ok("search", `{"query":"*","format":"json"}`), `{"matches":0,"hits":[]}`)
	c.refused("search", `{}`, "query")
}

func TestSearchScope(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_create", `{"parent":"Tests","title":"Fixtures","body":"Keep them short.","properties":{"team":"qa"}}`)
	c.ok("node_update", `{"node_id":"Style","status":"archived"}`)
	c.equal(c.hits(`"query":"short"`), "go/Fixtures")
	c.equal(c.hits(`"query":"short","subtree_root":"Style"`), "go/Naming")
	c.equal(c.hits(`"query":"short","include_archived":true,"filter":{"team":"qa"}`), "go/Fixtures")
	c.contains(c.ok("search", `{"query":"short","include_archived":true}`), "2 matches", "Status: archived")
	c.refused("search", `{"query":"short","subtree_root":"9"}`, "9")
	c.refused("search", `{"query":"short","subtree_root":"1","all_books":true}`, "all_books")
	c.refused("search", `{"query":"short","book":"rust"}`, "rust")
}

func TestSearchOfAllBooks(t *testing.T) {
	c := newGoBook(t)
	for _, slug := range []string{"old", "rust"} {
		c.ok("init", `{"slug":"`+slug+`","title":"Other"}`)
		c.ok("node_create", `{"title":"Results","body":"Return errors with the question mark."}`)
	}
	c.ok("book_update", `{"slug":"old","archived":true}`)
	c.equal(c.hits(`"query":"errors"`), "rust/Results")
	c.equal(c.hits(`"query":"errors","all_books":true`), "go/Errors rust/Results")
	c.equal(c.hits(`"query":"errors","all_books":true,"include_archived":true`), "go/Errors old/Results rust/Results")
	c.connection.Selection = nil
	c.contains(c.ok("search", `{"query":"errors"}`), "2 matches in all books", "Book: go", "Book: rust")
}

func TestHitsSayWhenTheyAreDraftsOrSuperseded(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_create", `{"title":"Long names","status":"draft"}`)
	c.ok("link_add", `{"from":"Long names","to":"Naming","rel":"supersedes"}`)
	c.contains(c.ok("search", `{"query":"names"}`), "Status: draft", "Warning: superseded by 3. Long names (id: $id(3))")
	c.contains(c.ok("search", `{"query":"names","format":"json"}`), `"status":"draft"`, `"superseded_by":"$id(3)"`)
	c.ok("node_update", `{"node_id":"3","status":"archived"}`)
	c.lacks(c.ok("search", `{"query":"names"}`), "superseded")
}

func TestHitsSayWhenTheirCodeHasChanged(t *testing.T) {
	c := newGoBook(t)
	files := plainFiles{"a.txt": "1"}
	c.env.Anchors = code.NewAnchors(files)
	c.ok("node_update", `{"node_id":"Errors","anchors":["a.txt"]}`)
	c.lacks(c.ok("search", `{"query":"wrap"}`), "drifted")
	files["a.txt"] = "2"
	c.contains(c.ok("search", `{"query":"wrap"}`), "Warning: drifted")
	c.contains(c.ok("search", `{"query":"wrap","format":"json"}`), `"drifted":true`)
	c.env.Anchors = nil
	c.lacks(c.ok("search", `{"query":"wrap"}`), "drifted")
}

func TestSearchPagesWithinTheReplyBound(t *testing.T) {
	c := newGoBook(t)
	var items []string
	for i := range 60 {
		items = append(items, fmt.Sprintf(`{"title":"Note %d","body":"fox %s"}`, i, strings.Repeat("lorem ", i*i)))
	}
	c.ok("node_batch_create", `{"nodes":[`+strings.Join(items, ",")+`]}`)
	c.contains(c.ok("search", `{"query":"fox"}`), "\n10. [", "50 more matches not shown (continue with offset: 10)")
	c.contains(c.ok("search", `{"query":"fox","offset":70}`), "past the last match")
	c.env.MaxReply = 3000
	c.contains(c.ok("search", `{"query":"fox","offset":58,"include_body":true}`), "\n59. [", "body_offset", "continue with offset: 59")

	var seen []string
	cut := 0
	for next := new(0); next != nil; {
		var found searchJSON
		c.decode("search", fmt.Sprintf(`{"query":"fox","format":"json","include_body":true,"limit":1000000,"offset":%d}`, *next), &found)
		for _, hit := range found.Hits {
			if seen = append(seen, hit.ID); hit.NextBodyOffset != nil {
				cut++
			}
		}
		next = found.NextOffset
	}
	if slices.Sort(seen); len(seen) != 60 || len(slices.Compact(seen)) != 60 || cut == 0 {
		t.Errorf("the pages held %d hits, %d with a cut body; want 60 distinct ones, some cut", len(seen), cut)
	}
}

func TestCreateNamesANearlyEqualTitle(t *testing.T) {
	c := newGoBook(t)
	c.lacks(c.ok("node_create", `{"title":"Error handling"}`), "Similar")
	c.contains(c.ok("node_create", `{"title":"Error-handling tips"}`), "\nSimilar title: 3. Error handling (id: $id(3)).", "\n(book: go, version: 4)")
	c.ok("node_update", `{"node_id":"Style","status":"archived"}`)
	c.lacks(c.ok("node_create", `{"title":"Naming"}`), "Similar")
	c.contains(c.ok("node_create", `{"title":"NAMING"}`), "Similar title: 5. Naming")
}
