package tools

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func TestNodeCreate(t *testing.T) {
	c := newGoBook(t)
	c.equal(c.ok("node_create", `{"title":"Logging","parent":1}`), "Created: 1-3. Logging (id: $id(Logging))\n(book: go, version: 3)")
	c.contains(c.ok("node_create", `{"title":"First","parent":"","position":0,"status":"Draft","node_type":"section"}`), "Created: 1. First")
	c.contains(c.ok("node_create", `{"title":"Far","position":99,"properties":{"inject":true,"priority":3}}`), "Created: 4. Far")
	if n := c.node("Far"); n.Type != book.Content || n.Status != book.Active || !maps.Equal(n.Properties, map[string]string{"inject": "true", "priority": "3"}) {
		t.Errorf("got %+v", n)
	}
	c.refused("node_create", `{"title":"x","parent":"9"}`, "No node at position 9")
	c.refused("node_create", `{"title":"x","parent":"`+book.NewID().String()+`"}`, "No node found")
	c.refused("node_create", `{"title":"a\u0000"}`, "title", "NUL")
	c.refused("node_create", `{"title":"a\nb"}`, "one line")
	c.refused("node_create", `{"title":" "}`, "title is empty")
	c.ok("book_update", `{"slug":"go","max_depth":2}`)
	c.refused("node_create", `{"title":"Deep","parent":"Naming"}`, "depth 3", "max_depth of 2")
}

func TestLimitsHoldExactly(t *testing.T) {
	c := newGoBook(t)
	properties := func(count int) string {
		var pairs []string
		for i := range count {
			pairs = append(pairs, fmt.Sprintf(`"k%d":"v"`, i))
		}
		return `{"title":"t","properties":{` + strings.Join(pairs, ",") + `}}`
	}
	for limit, arguments := range map[int]func(int) string{
		book.MaxTitleChars:    func(n int) string { return `{"title":"` + strings.Repeat("設", n) + `"}` },
		book.MaxBodyBytes:     func(n int) string { return `{"title":"t","body":"` + strings.Repeat("x", n) + `"}` },
		book.MaxPropertyChars: func(n int) string { return `{"title":"t","properties":{"k":"` + strings.Repeat("é", n) + `"}}` },
		book.MaxProperties:    properties,
	} {
		c.ok("node_create", arguments(limit))
		c.refused("node_create", arguments(limit+1), "limit", fmt.Sprint(limit))
	}
	batch := func(n int) string { return `{"nodes":[` + strings.Repeat(`{"title":"t"},`, n-1) + `{"title":"t"}]}` }
	c.refused("node_batch_create", batch(book.MaxBatch+1), "limit of 5000")
	c.contains(c.ok("node_batch_create", batch(book.MaxBatch)), "more not shown", "\n(book: go, version: 7)")

	c.ok("init", `{"slug":"deep","title":"Deep","max_depth":64}`)
	chain := `{"key":"1","title":"t"}`
	for depth := 2; depth <= book.MaxDepth; depth++ {
		chain += fmt.Sprintf(`,{"key":"%d","parent":"@%d","title":"t"}`, depth, depth-1)
	}
	c.refused("node_batch_create", `{"nodes":[`+chain+`,{"parent":"@64","title":"t"}]}`, "operation 65/65", "max_depth of 64")
	c.ok("node_batch_create", `{"nodes":[`+chain+`]}`)
}

func TestBatchCreateIsAllOrNothing(t *testing.T) {
	c := newGoBook(t)
	c.equal(c.ok("node_batch_create", `{"nodes":[{"key":"a","title":"A","parent":"$id(Tests)"},{"title":"B","parent":"@a"},{"title":"C","position":0}]}`),
		"Created: 3-1. A (id: $id(A))\nCreated: 3-1-1. B (id: $id(B))\nCreated: 1. C (id: $id(C))\n(book: go, version: 3)")
	c.refused("node_batch_create", `{"nodes":[{"title":"X"},{"title":"Y","parent":"@z"}]}`, "Batch create failed at operation 2/2", "No changes saved.")
	c.refused("node_batch_create", `{"nodes":[{"title":"X","key":"k"},{"title":"Y","key":"k"}]}`, "two items")
	c.refused("node_batch_create", `{"nodes":[{"title":"X","parent":"1"}]}`, "not an id")
}

func TestNodeUpdate(t *testing.T) {
	c := newGoBook(t)
	c.equal(c.ok("node_update", `{"node_id":"1-1","title":"Names","properties":{"a":"1","b":"2"}}`), "Updated: 1-1. Names\n(book: go, version: 3)")
	c.ok("node_update", `{"node_id":"1-1","find":"short","replace_with":"clear","append":"\naaa C:\\new","properties_patch":{"c":"3"},"remove_properties":"a"}`)
	if n := c.node("1-1"); n.Body != "Use clear names.\naaa C:\\new" || !maps.Equal(n.Properties, map[string]string{"b": "2", "c": "3"}) {
		t.Errorf("got %+v", n)
	}
	for arguments, words := range map[string]string{
		`"find":"","replace_with":"x"`:                    "find is empty",
		`"find":"nope","replace_with":"x"`:                "not in the body",
		`"find":"aa","replace_with":"x"`:                  "occurs 2 times",
		`"find":"clear"`:                                  "replace_with",
		`"replace_with":"x"`:                              "needs find",
		`"body":"x","append":"y"`:                         "one of them",
		`"body":"x","clear":"body"`:                       "one or the other",
		`"properties":{"a":1},"properties_patch":{"b":1}`: "one of them",
		`"title":""`:                                      "title is empty",
		`"anchors":["main.go"]`:                           "--code-root",
	} {
		c.refused("node_update", `{"node_id":"1-1",`+arguments+`}`, words)
	}
}

func TestAnEmptyValueClearsOnlyWhenAlone(t *testing.T) {
	c := newGoBook(t)
	fill := func() { c.ok("node_update", `{"node_id":"1-1","body":"b","placeholder":"p","properties":{"k":"v"}}`) }
	for arguments, want := range map[string]string{
		`"title":"New","body":"","properties":{}`:      "b p map[k:v]",
		`"body":"","placeholder":""`:                   "b p map[k:v]",
		`"body":null`:                                  "b p map[k:v]",
		`"body":"","append":"+"`:                       "b+ p map[k:v]",
		`"properties":{},"properties_patch":{"n":"1"}`: "b p map[k:v n:1]",
		`"body":""`: " p map[k:v]",
		`"placeholder":"","status":"","properties_patch":{}`: "b  map[k:v]",
		`"body":"","properties_patch":{"k":null}`:            "b p map[k:v]",
		`"append":10.0`:   "b10.0 p map[k:v]",
		`"properties":{}`: "b p map[]",
		`"title":"T","clear":["body","placeholder","properties"]`:                 "  map[]",
		`"clear":["body","properties"],"append":"+","properties_patch":{"n":"1"}`: "+ p map[n:1]",
	} {
		fill()
		c.ok("node_update", `{"node_id":"1-1",`+arguments+`}`)
		if n := c.node("1-1"); fmt.Sprintf("%s %s %v", n.Body, n.Placeholder, n.Properties) != want {
			t.Errorf("%s left %+v, want %q", arguments, n, want)
		}
	}
	c.contains(c.ok("node_update", `{"node_id":"1-1","title":"Again","body":""}`), "empty body was ignored", `clear: ["body"]`)
}

func TestOnlyARealChangeIsRecordedAndStamped(t *testing.T) {
	c := newGoBook(t)
	created := c.node("Naming").UpdatedAt
	c.wait(time.Hour)
	for tool, arguments := range map[string]string{
		"node_update":       `{"node_id":"Naming","title":"Naming"}`,
		"node_move":         `{"node_id":"Naming","action":"move","keep_parent":true,"position":0}`,
		"node_batch_update": `{"updates":[{"node_id":"$id(Errors)"}]}`,
	} {
		c.contains(c.ok(tool, arguments), "No change", "version: 2")
	}
	if c.node("Naming").UpdatedAt != created {
		t.Error("an edit that changed nothing set updated_at")
	}
	c.ok("node_update", `{"node_id":"Naming","status":"draft"}`)
	if c.node("Naming").UpdatedAt != book.TimeOf(*c.now) {
		t.Error("a change of status left updated_at")
	}
}

func TestBatchesTakeIdsOnly(t *testing.T) {
	c := newGoBook(t)
	c.equal(c.ok("node_batch_update", `{"updates":[{"node_id":"$id(Naming)","node_type":"section","placeholder":"p"},{"node_id":"`+c.node("Errors").ID.Short()+`","status":"draft"}]}`),
		"Batch update complete: 2/2 operations succeeded.\n(book: go, version: 3)")
	if n := c.node("Naming"); n.Type != book.Section || n.Placeholder != "p" {
		t.Errorf("got %+v", n)
	}
	for _, ref := range []string{"1", "1-1", "Naming", c.node("Naming").ID.Short()[:4]} {
		c.refused("node_batch_update", `{"updates":[{"node_id":"$id(Tests)","title":"x"},{"node_id":"`+ref+`","title":"x"}]}`,
			"Batch update failed at operation 2/2 (node "+ref+"): ", "not an id", "No changes saved.")
		c.refused("node_batch_move", `{"moves":[{"node_id":"$id(Tests)","new_parent":"`+ref+`"}]}`, "not an id")
	}
}

func TestIfVersionGuardsAgainstStaleEdits(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_update", `{"node_id":"Naming","body":"A's edit","if_version":2}`)
	c.refused("node_update", `{"node_id":"Naming","body":"B's edit","if_version":2}`, "changed in version 3")
	c.refused("node_move", `{"node_id":"Style","action":"remove","if_version":2}`, "Naming", "changed in version 3")
	c.ok("node_update", `{"node_id":"1-2","body":"Another node","if_version":2}`)
	c.refused("node_update", `{"node_id":"1-2","body":"x","if_version":99}`, "at version 4")

	c.ok("node_create", `{"title":"Inserted","position":0}`)
	c.refused("node_move", `{"node_id":"2","action":"remove","if_version":4}`, `now names "Style"`, `named "Tests"`)
	c.refused("node_create", `{"title":"x","parent":"2","if_version":4}`, `named "Tests"`)
	c.ok("node_move", `{"node_id":"Tests","action":"remove","if_version":4}`)
}

func TestNullClearsNothingAndTheResultSaysWhatDoes(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_update", `{"node_id":"Naming","properties":{"inject":"true"}}`)
	for _, field := range []string{`"body":null`, `"properties_patch":{"inject":null}`, `"properties":"null"`, `"properties":" "`, `"anchors":"null"`} {
		c.contains(c.ok("node_update", `{"node_id":"Naming",`+field+`}`), "no value was given", "remove_properties", "version: 3")
	}
	c.contains(c.ok("node_update", `{"node_id":"Naming","title":"Naming"}`), "every value was as asked already")
	c.contains(c.ok("node_update", `{"node_id":"Naming","title":"null"}`), "Updated: 1-1. null")
}

func TestABatchNamesTheOperationThatFailed(t *testing.T) {
	c := newGoBook(t)
	const first, saved = `{"updates":[{"node_id":"$id(Style)","title":"Taste"},`, " No changes saved."
	c.equal(c.refused("node_batch_update", first+`{"node_id":"$id(Naming)","status":"done"}]}`),
		`Batch update failed at operation 2/2 (node $id(Naming)): updates[1].status cannot be "done": use one of active, draft, archived.`+saved)
	c.refused("node_batch_update", first+`{"node_id":"$id(Naming)","title":""}]}`, "Batch update failed: operation 2/2 (node $id(Naming)): title is empty", saved)
	c.refused("node_batch_create", `{"nodes":[{"body":"x"}]}`, "Batch create failed at operation 1/1: nodes[0].title is required", saved)
	c.refused("node_batch_move", `{"moves":[{"node_id":"$id(Naming)","position":-1}]}`, "Batch move failed at operation 1/1 (node $id(Naming)): ", saved)
}

func TestALongConfirmationSaysWhereTheOtherIDsAre(t *testing.T) {
	c := newGoBook(t)
	c.env.MaxReply = 1000
	created := c.ok("node_batch_create", `{"nodes":[`+strings.Repeat(`{"title":"Note"},`, 99)+`{"title":"Note"}]}`)
	c.contains(created, "Created: 3. Note", "more not shown", "node_query their ids", "version: 3")
}
