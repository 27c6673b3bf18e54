package tools

import (
	"fmt"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
)

func TestSelectBookInjectsActiveRules(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_update", `{"node_id":"Naming","properties":{"inject":"true"}}`)
	const opening, rules = `Selected: go — "Go Rules" (4 nodes)`, "\n\n---\n# Injected Context (1 rules)\n\n## Naming\nUse short names.\n"
	c.equal(c.ok("select_book", `{"book":"go"}`), opening+"\n\n# Go Rules (4 nodes)\n\n1. Style\n  1-1. Naming [inject]\n  1-2. Errors\n2. Tests\n"+rules)
	c.equal(c.ok("select_book", `{"book":"go","quiet":true}`), opening+rules)

	for _, silence := range []string{`"node_id":"Naming","status":"draft"`, `"node_id":"Style","status":"archived"`} {
		c.ok("node_update", `{"node_id":"Naming","status":"active"}`)
		c.ok("node_update", `{`+silence+`}`)
		c.equal(c.ok("select_book", `{"book":"go","quiet":true}`), opening)
	}
	c.ok("node_update", `{"node_id":"Style","status":"active"}`)
	c.ok("book_update", `{"slug":"go","archived":true}`)
	archived := c.ok("select_book", `{"book":"go"}`)
	c.contains(archived, opening+" [archived]\n", "(book is archived: ")
	c.lacks(archived, "Use short names.")

	c.ok("init", `{"slug":"new","title":"New"}`)
	c.equal(c.ok("select_book", `{"book":"new"}`), "Selected: new — \"New\" (0 nodes)\n(empty)")
}

func TestABudgetGoesToRulesByRankThenToTheToc(t *testing.T) {
	c := newGoBook(t)
	for _, rule := range [][2]string{{"Plain", ""}, {"Low", `,"priority":-1`}, {"High", `,"priority":10`}, {"Guarded", `,"protected":true,"priority":-5`}} {
		c.ok("node_create", fmt.Sprintf(`{"parent":"Tests","title":"%s","body":"%s.","properties":{"inject":true%s}}`, rule[0], strings.Repeat("é", 400), rule[1]))
	}
	c.ok("node_update", `{"node_id":"Guarded","append":"!"}`)
	full := c.ok("select_book", `{"book":"go"}`)
	c.contains(full, "1 pending revision, 0 protected drafts, 0 drifted")

	sawTopLevelOnly := false
	for budget := 1; budget <= reply.Chars(full)+10; budget++ {
		text := c.ok("select_book", fmt.Sprintf(`{"book":"go","budget":%d}`, budget))
		kept := strings.Count(text, "\n## ")
		if reply.Chars(text) > budget || kept != strings.Count(text, "é.\n") {
			t.Fatalf("budget %d gave %d characters, or part of a rule:\n%s", budget, reply.Chars(text), text)
		}
		for i, title := range []string{"Guarded", "High", "Plain", "Low"} {
			if injected := strings.Contains(text, "\n## "+title); injected != (i < kept) || budget > 400 && !strings.Contains(text, title) {
				t.Fatalf("budget %d misplaces %s:\n%s", budget, title, text)
			}
		}
		sawTopLevelOnly = sawTopLevelOnly || kept == 4 && strings.Contains(text, "1. Style\n2. Tests\n… 6 more nodes not shown")
	}
	if !sawTopLevelOnly {
		t.Error("the toc never gave way to its top level")
	}
}

func TestSelectBookAccountsForTheToc(t *testing.T) {
	c := newGoBook(t)
	for i := range 100 {
		c.ok("node_create", fmt.Sprintf(`{"parent":"Tests","title":"Rule %d","body":"%s","properties":{"inject":true}}`, i, strings.Repeat("x", 100)))
	}
	for budget := 1000; budget < 1200; budget += 7 {
		c.contains(c.ok("select_book", fmt.Sprintf(`{"book":"go","budget":%d}`, budget)), "see toc", "left out for the budget")
	}
	c.ok("node_batch_update", `{"updates":[{"node_id":"$id(Style)","status":"archived"},{"node_id":"$id(Tests)","status":"archived"}]}`)
	c.equal(c.ok("select_book", `{"book":"go"}`), "Selected: go — \"Go Rules\" (104 nodes)\n\n"+c.ok("toc", ""))
}
