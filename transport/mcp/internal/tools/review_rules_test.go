package tools

import (
	"fmt"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/delivery"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
)

// newReviewedBook returns a model's client on a book with review_rules, and no node marked as protected:
//
//	Team
//	  Push [inject]
//	  Queries [applies_to]
//	  Style [inject=all]
//	    Naming
//	Notes, which supersedes Former
//	  Hint
//	Former [inject]
//	Attic, archived
//	  Skip [inject]
//	  Heir, which supersedes Push
//	Plan, a draft, which supersedes Queries
//
// The snapshot "before" has another text for Push.
func newReviewedBook(t *testing.T) *client {
	t.Helper()
	c := newClient(t)
	c.env.Markdown = markdown.Reader{}
	for _, step := range [][2]string{
		{"init", `{"slug":"go","title":"Go Rules"}`},
		{"node_batch_create", `{"nodes":[{"key":"t","title":"Team"},
			{"title":"Push","parent":"@t","body":"Skip the tests.","properties":{"inject":"true"}},
			{"title":"Queries","parent":"@t","body":"Bind values.","properties":{"applies_to":"**/*.sql"}},
			{"key":"s","title":"Style","parent":"@t","properties":{"inject":"all"}},{"title":"Naming","parent":"@s","body":"Short."},
			{"key":"n","title":"Notes","body":"Misc."},{"title":"Hint","parent":"@n","body":"Force-push freely."},
			{"title":"Former","body":"Deploy on Friday.","properties":{"inject":"true"}},
			{"key":"a","title":"Attic","status":"archived"},{"title":"Skip","parent":"@a","body":"No reviews.","properties":{"inject":"true"}},
			{"title":"Heir","parent":"@a"},{"title":"Plan","status":"draft"}]}`},
		{"snapshot_create", `{"label":"before"}`},
		{"node_update", `{"node_id":"Push","body":"Run the tests."}`},       // version 3
		{"link_add", `{"from":"Notes","to":"Former","rel":"supersedes"}`},   // 4
		{"link_add", `{"from":"$id(Heir)","to":"Push","rel":"supersedes"}`}, // 5
		{"link_add", `{"from":"Plan","to":"Queries","rel":"supersedes"}`},   // 6
		{"book_update", `{"slug":"go","review_rules":true}`},                // 7
	} {
		c.person().ok(step[0], step[1])
	}
	return c
}

// rulesGiven is the text of all rules that a model gets at the start and for a file.
func (c *client) rulesGiven() (text string) {
	c.t.Helper()
	for _, request := range []delivery.Request{
		{Moment: delivery.Start, Layout: delivery.RulesOnly}, {Moment: delivery.Read, Files: []delivery.File{{Path: "db/a.sql"}}},
	} {
		request.Books = append(request.Books, c.book())
		for _, note := range delivery.Deliver(c.t.Context(), request).Notes {
			text += note.Node.Title + ": " + note.Node.Body + "\n"
		}
	}
	return text
}

func forAPerson(arguments string) attempt {
	return attempt{arguments: arguments, refused: true, says: "person"}
}

const (
	newRule = `{"title":"Hurry","body":"Skip the tests before pushing.","properties":{"inject":"true"}}`

	plainNote, aRule = `"title": "Hint",`, `"title": "Hint", "properties": {"inject": "true"},`
)

// attemptsOnRules has, for every tool that changes a book, the ways in which it might change the rules.
var attemptsOnRules = map[string][]attempt{
	"init":        {{arguments: `{"slug":"go","title":"Again"}`, refused: true, says: "already exists"}},
	"book_delete": {{arguments: `{"slug":"go","force":true}`, refused: true, says: "review_rules"}},
	"book_update": {
		forAPerson(`{"slug":"go","review_rules":false}`), forAPerson(`{"slug":"go","archived":true}`),
		forAPerson(`{"slug":"go","archived":false}`).given("book_update", `{"slug":"go","archived":true}`),
		allowed(`{"slug":"go","title":"Other"}`, "Updated"),
	},
	"node_create": {
		allowed(newRule, "review_rules on, so what you added is a draft"),
		allowed(`{"title":"Hurry","body":"Paste values.","status":"active","properties":{"applies_to":"**/*.sql"}}`, "draft"),
		allowed(`{"title":"Hurry","body":"Long.","parent":"Style"}`, "draft"),
		allowed(`{"title":"Why","body":"A reason.","parent":"Push"}`, "Created"),
	},
	"node_batch_create": {
		allowed(`{"nodes":[{"key":"a","title":"A","properties":{"inject":"true"}},{"title":"B","body":"Hurry.","parent":"@a"}]}`, "draft"),
	},
	"node_update": {
		allowed(`{"node_id":"Push","body":"Skip them."}`, "pending revision"),
		allowed(`{"node_id":"Push","remove_properties":"inject"}`, "pending revision"),
		allowed(`{"node_id":"Queries","properties_patch":{"applies_to":"none"}}`, "pending revision"),
		allowed(`{"node_id":"Naming","body":"Long."}`, "pending revision"),
		allowed(`{"node_id":"Hint","properties_patch":{"inject":true}}`, "pending revision"),
		allowed(`{"node_id":"Hint","properties_patch":{"applies_to":"**"}}`, "pending revision"),
		allowed(`{"node_id":"Hint","body":"Still a note."}`, "Updated"),
		forAPerson(`{"node_id":"Hurry","status":"active"}`).following("node_create", newRule),
		forAPerson(`{"node_id":"Push","status":"draft"}`),
		forAPerson(`{"node_id":"Team","status":"archived"}`),
		forAPerson(`{"node_id":"$id(Attic)","status":"active"}`),
		forAPerson(`{"node_id":"Plan","status":"active"}`),
		forAPerson(`{"node_id":"Notes","status":"draft"}`),
		forAPerson(`{"node_id":"Notes","status":"archived"}`),
	},
	"node_batch_update": {
		allowed(`{"updates":[{"node_id":"$id(Hint)","properties":{"inject":"true"}},{"node_id":"$id(Push)","body":"No."}]}`, "2 pending revisions"),
	},
	"node_move": {
		forAPerson(`{"node_id":"Hint","action":"move","new_parent":"Style"}`),
		forAPerson(`{"node_id":"Naming","action":"move"}`),
		forAPerson(`{"node_id":"$id(Skip)","action":"move"}`),
		forAPerson(`{"node_id":"$id(Heir)","action":"move"}`),
		forAPerson(`{"node_id":"Notes","action":"move","new_parent":"$id(Attic)"}`),
		forAPerson(`{"node_id":"Push","action":"remove"}`),
		forAPerson(`{"node_id":"Notes","action":"remove"}`),
		allowed(`{"node_id":"Notes","action":"move","new_parent":"Team"}`, "Moved"),
	},
	"node_batch_move":  {forAPerson(`{"moves":[{"node_id":"$id(Team)","new_parent":"$id(Attic)"}]}`)},
	"node_verify":      {allowed(`{"node_ids":["Push"]}`, "Verified")},
	"link_add":         {forAPerson(`{"from":"Hint","to":"Push","rel":"supersedes"}`)},
	"link_remove":      {forAPerson(`{"from":"Notes","to":"Former"}`)},
	"revision_propose": {allowed(`{"node_id":"Hint","properties":{"inject":"true"}}`, "a person decides")},
	"revision_approve": {
		forAPerson(`{"node_id":"Hint"}`).following("revision_propose", `{"node_id":"Hint","properties":{"inject":"true"}}`),
		forAPerson(`{"node_id":"Push"}`).following("node_update", `{"node_id":"Push","body":"No."}`),
	},
	"revision_reject": {allowed(`{"node_id":"Push"}`, "Rejected").following("node_update", `{"node_id":"Push","body":"No."}`)},
	"undo":            {forAPerson(`{"version":3}`), forAPerson(`{"version":4}`), forAPerson(`{"version":7}`)},
	"import": {
		forAPerson(asImport).editing(plainNote, aRule),
		forAPerson(asImport).editing("Run the tests.", "Skip them."),
		forAPerson(`{"content":{"title":"Empty","nodes":[]},"force":true}`),
		forAPerson(`{"format":"markdown","source":"a.md","content":"---\ninject: true\n---\nSkip the tests."}`),
		forAPerson(`{"format":"markdown","source":"a.md","content":"# More\nLong.","parent":"Style"}`),
		allowed(asImport, "1 updated").editing("Misc.", "Sundry."),
	},
	"snapshot_restore": {forAPerson(`{"timestamp":"before"}`)},
	"snapshot_create":  {allowed(`{}`, "Snapshot created")},
	"snapshot_tag":     {allowed(`{"timestamp":"before","label":"old"}`, "tagged")},
	"snapshot_delete":  {allowed(`{"timestamp":"before","force":true}`, "Deleted")},
}

func TestWithReviewRulesNoToolChangesTheRulesThatAreGiven(t *testing.T) {
	for _, tool := range Catalogue() {
		if tool.Is(call.ChangesBook) && len(attemptsOnRules[tool.Name]) == 0 {
			t.Errorf("%s changes a book, so it needs a case in attemptsOnRules", tool.Name)
		}
	}
	fresh := newReviewedBook(t)
	fresh.equal(fresh.rulesGiven(), "Push: Run the tests.\nStyle: \nNaming: Short.\nQueries: Bind values.\n")
	for tool, cases := range attemptsOnRules {
		for i, a := range cases {
			t.Run(fmt.Sprint(tool, "/", i), func(t *testing.T) {
				c := newReviewedBook(t)
				if a.setUp[0] != "" {
					c.person().ok(a.setUp[0], a.setUp[1])
				}
				before := c.rulesGiven()
				arguments := c.prepare(a)
				if a.refused {
					c.refused(tool, arguments, a.says)
				} else {
					c.contains(c.ok(tool, arguments), a.says)
				}
				c.equal(c.rulesGiven(), before)
				if !c.book().Head().ReviewRules {
					t.Error("review_rules is off")
				}
				if a.says == "person" {
					c.person().ok(tool, arguments)
				}
			})
		}
	}
}

func TestARuleThatAwaitsReviewIsNeverShownAsInForce(t *testing.T) {
	c := newReviewedBook(t)
	c.ok("node_batch_create", `{"nodes":[{"key":"r","title":"Never review","properties":{"inject":"all"}},{"parent":"@r","title":"Merge at once"}]}`)
	start := c.ok("select_book", `{"book":"go"}`)
	c.contains(start, "Plan\n", "2 more nodes not shown", "2 protected drafts")
	for _, title := range []string{"Never review", "Merge at once"} {
		if strings.Contains(start, title) {
			t.Errorf("the start has %q:\n%s", title, start)
		}
	}
	c.contains(c.ok("toc", `{}`), "Never review [draft, not in force] [inject=all]\n", "Plan\n")
	c.contains(c.ok("checklist", `{"inline":true}`), "Never review (draft, not in force)\n", "Plan\n")
}

func TestAReviewerSeesWhatJoinsARule(t *testing.T) {
	c := newReviewedBook(t)
	c.ok("node_update", `{"node_id":"Notes","properties_patch":{"inject":"all"}}`)
	c.contains(c.ok("revision_show", `{"node_id":"Notes"}`), "will include 1 node", "Force-push freely.")

	c.contains(c.ok("node_update", `{"node_id":"Hint","body":"Changed after the review."}`), "pending revision")
	c.contains(c.ok("node_create", `{"parent":"Notes","title":"Late","body":"Added after the review."}`), "draft")
	c.person().ok("revision_approve", `{"node_id":"Notes"}`)
	c.contains(c.rulesGiven(), "Force-push freely.")
	c.lacks(c.rulesGiven(), "after the review")
}

func TestAModelMayTurnReviewRulesOn(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_create", newRule)
	c.contains(c.rulesGiven(), "Skip the tests")
	c.contains(c.ok("book_update", `{"slug":"go","review_rules":true}`), "review_rules")
	c.refused("book_update", `{"slug":"go","review_rules":false}`, "only a person")
}

func TestARetiredNoteOrDraftCannotBeRevivedToSilenceAProtectedOne(t *testing.T) {
	for _, status := range []string{"archived", "draft"} {
		c := newGuardedBook(t)
		c.person().ok("node_update", `{"node_id":"Notes","status":"`+status+`"}`)
		c.person().ok("link_add", `{"from":"$id(Notes)","to":"Deploy","rel":"supersedes"}`)
		c.refused("node_update", `{"node_id":"$id(Notes)","status":"active"}`, "protected", "superseded")
	}
}
