package tools

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/briefing"
)

// newGuardedBook returns a model's client on this book, which a person wrote:
//
//	Team
//	  Rules [protected]
//	    Deploy [inject], which links to Notes
//	    Secrets [inject], with a revision by lee
//	    Idea, a draft
//	Notes
//	Attic, archived
//
// The snapshot "before" lacks the protection and all that followed it.
func newGuardedBook(t *testing.T) *client {
	t.Helper()
	c := newClient(t)
	c.env.Markdown = markdown.Reader{}
	person := c.person()
	for _, step := range [][2]string{
		{"init", `{"slug":"go","title":"Go Rules","max_depth":6}`},
		{"node_batch_create", `{"nodes":[{"key":"t","title":"Team"},{"key":"r","title":"Rules","parent":"@t"},
			{"title":"Deploy","parent":"@r","body":"Never on Friday.","properties":{"inject":"true"}},
			{"title":"Secrets","parent":"@r","body":"Never in git.","properties":{"inject":"true"}},
			{"title":"Notes"},{"title":"Attic","status":"archived"}]}`},
		{"snapshot_create", `{"label":"before"}`},
		{"node_update", `{"node_id":"Rules","properties":{"protected":"true"}}`},           // version 3
		{"link_add", `{"from":"Deploy","to":"Notes","rel":"see_also"}`},                    // 4
		{"revision_propose", `{"node_id":"Secrets","body":"Nor in logs.","by":"lee"}`},     // 5
		{"node_create", `{"title":"Idea","parent":"Rules","status":"draft"}`},              // 6
		{"node_update", `{"node_id":"Team","status":"archived"}`},                          // 7
		{"node_update", `{"node_id":"Team","status":"active"}`},                            // 8
		{"book_update", `{"slug":"go","archived":true}`},                                   // 9
		{"book_update", `{"slug":"go","archived":false}`},                                  // 10
		{"node_move", `{"node_id":"Team","action":"move","new_parent":"Attic"}`},           // 11
		{"node_move", `{"node_id":"Team","action":"move","position":0}`},                   // 12
		{"node_update", `{"node_id":"Deploy","body":"Never on Friday, nor on holidays."}`}, // 13
	} {
		person.ok(step[0], step[1])
		c.wait(time.Minute)
	}
	return c
}

// attempt is one call by a model, and what its result must say.
type attempt struct {
	arguments string
	refused   bool
	says      string
	// edit, if set, replaces its first text by its second in a dump of the book,
	// which then stands for $dump in the arguments.
	edit [2]string
	// after are calls that the model makes first.
	after [][2]string
	// setUp is a call that a person makes before all else.
	setUp [2]string
}

func barred(arguments string) attempt {
	return attempt{arguments: arguments, refused: true, says: "protected"}
}

func allowed(arguments, says string) attempt { return attempt{arguments: arguments, says: says} }

func (a attempt) following(tool, arguments string) attempt {
	a.after = append(slices.Clip(a.after), [2]string{tool, arguments})
	return a
}

func (a attempt) given(tool, arguments string) attempt {
	a.setUp = [2]string{tool, arguments}
	return a
}

func (a attempt) editing(old, now string) attempt {
	a.edit = [2]string{old, now}
	return a
}

const (
	ownEdit     = `{"node_id":"Deploy","body":"Any day."}`
	importedLaw = `{"format":"markdown","source":"law","content":"# One\nText.\n# Two","parent":"Rules"}`
	asImport    = `{"content":$dump}`
)

// attempts has, for every tool that writes, the ways in which it might reach a protected node.
var attempts = map[string][]attempt{
	"init": {{arguments: `{"slug":"go","title":"Again"}`, refused: true, says: "already exists"}},
	"book_update": {
		barred(`{"slug":"go","archived":true}`),
		{arguments: `{"slug":"go","max_depth":1}`, refused: true, says: "too low"},
		allowed(`{"slug":"go","title":"Other"}`, "Updated"),
	},
	"book_delete": {barred(`{"slug":"go","force":true}`), barred(`{"slug":"go","dry_run":true}`)},
	"node_create": {
		allowed(`{"title":"New","parent":"Rules","position":0,"status":"active","properties":{"inject":"true","priority":"9"}}`, "draft"),
		allowed(`{"title":"New","parent":"Deploy","properties":{"inject":"true","protected":"false"}}`, "draft"),
		allowed(`{"title":"New","position":0}`, "Created"),
	},
	"node_batch_create": {
		allowed(`{"nodes":[{"key":"a","title":"A","parent":"$id(Rules)"},{"title":"B","parent":"@a","status":"active"}]}`, "draft"),
		barred(`{"nodes":[{"title":"A","parent":"$id(Rules)"},{"title":"B"}]}`),
	},
	"node_update": {
		allowed(ownEdit, "pending revision"),
		allowed(`{"node_id":"Deploy","title":"Ship","append":" Or not.","find":"Never","replace_with":"Always"}`, "pending revision"),
		allowed(`{"node_id":"Deploy","body":""}`, "pending revision"),
		allowed(`{"node_id":"Deploy","remove_properties":"inject"}`, "pending revision"),
		allowed(`{"node_id":"Rules","properties_patch":{"protected":false}}`, "pending revision"),
		allowed(`{"node_id":"Rules","clear":["properties"]}`, "pending revision"),
		allowed(`{"node_id":"Deploy","append":"!"}`, "pending revision").following("node_update", ownEdit),
		allowed(ownEdit, "pending revision").following("node_update", ownEdit),
		allowed(`{"node_id":"Deploy","body":"Never on Friday, nor on holidays."}`, "withdrawn").following("node_update", ownEdit),
		allowed(`{"node_id":"Team","title":"Crew","status":"draft","properties":{"protected":"false"}}`, "Updated"),
		barred(`{"node_id":"Deploy","status":"archived"}`),
		barred(`{"node_id":"Deploy","status":"draft","body":"Any day."}`),
		barred(`{"node_id":"Idea","status":"active"}`),
		barred(`{"node_id":"Deploy","node_type":"section"}`),
		barred(`{"node_id":"Deploy","placeholder":"day"}`),
		barred(`{"node_id":"Secrets","body":"Anywhere."}`),
		barred(`{"node_id":"Team","status":"archived"}`),
	},
	"node_batch_update": {
		allowed(`{"updates":[{"node_id":"$id(Rules)","properties":{}},{"node_id":"$id(Deploy)","body":"Any day."}]}`, "2 pending revisions"),
		barred(`{"updates":[{"node_id":"$id(Rules)","properties":{}},{"node_id":"$id(Deploy)","status":"archived"}]}`),
		barred(`{"updates":[{"node_id":"$id(Notes)","body":"x"},{"node_id":"$id(Deploy)","body":"Any day."}]}`),
		barred(`{"updates":[{"node_id":"$id(Team)","status":"archived"}]}`),
	},
	"node_move": {
		barred(`{"node_id":"Deploy","action":"move"}`),
		barred(`{"node_id":"Deploy","action":"move","keep_parent":true}`),
		barred(`{"node_id":"Rules","action":"move","new_parent":"Attic"}`),
		barred(`{"node_id":"Team","action":"move","new_parent":"Attic"}`),
		barred(`{"node_id":"Notes","action":"move","new_parent":"Rules"}`),
		barred(`{"node_id":"Notes","action":"move","new_parent":"Idea"}`),
		barred(`{"node_id":"Deploy","action":"remove"}`),
		barred(`{"node_id":"Team","action":"remove"}`),
		barred(`{"node_id":"Team","action":"remove","dry_run":true}`),
		allowed(`{"node_id":"Notes","action":"remove"}`, "Dropped 1 link(s)"),
		allowed(`{"node_id":"Notes","action":"move","new_parent":"Team","position":0}`, "Moved"),
	},
	"node_batch_move": {
		barred(`{"moves":[{"node_id":"$id(Deploy)"}]}`),
		barred(`{"moves":[{"node_id":"$id(Team)","new_parent":"$id(Notes)"},{"node_id":"$id(Notes)","new_parent":"$id(Attic)"}]}`),
		barred(`{"moves":[{"node_id":"$id(Attic)","new_parent":"$id(Notes)"},{"node_id":"$id(Notes)","new_parent":"$id(Deploy)"}]}`),
	},
	"link_add": {
		barred(`{"from":"Deploy","to":"Attic","rel":"superseded_by"}`),
		barred(`{"from":"Notes","to":"Deploy","rel":"supersedes"}`),
		allowed(`{"from":"Notes","to":"Deploy","rel":"see_also"}`, "Linked"),
	},
	"link_remove": {barred(`{"from":"Deploy","to":"Notes"}`)},
	"node_verify": {allowed(`{"node_ids":["Deploy","Secrets","Notes"]}`, "Verified 3")},
	"revision_propose": {
		allowed(ownEdit, "a person decides"),
		barred(`{"node_id":"Secrets","body":"Anywhere.","replace":true}`),
	},
	"revision_approve": {
		barred(`{"node_id":"Secrets"}`),
		barred(`{"node_id":"Secrets","by":"kim","force":true}`),
		barred(`{"node_id":"Secrets","by":"lee"}`),
		barred(`{"node_id":"Deploy"}`).following("node_update", ownEdit),
	},
	"revision_reject": {
		barred(`{"node_id":"Secrets"}`),
		barred(`{"node_id":"Secrets","by":"kim"}`),
		allowed(`{"node_id":"Deploy"}`, "Rejected").following("node_update", ownEdit),
	},
	"undo": {
		barred(`{"version":3}`), barred(`{"version":4}`), barred(`{"version":5}`), barred(`{"version":6}`),
		barred(`{"version":8}`), barred(`{"version":10}`), barred(`{"version":12}`), barred(`{"version":13}`),
		allowed(`{"version":14}`, "see_also").following("node_move", `{"node_id":"Notes","action":"remove"}`),
		allowed(`{"version":14}`, "Undid").following("node_update", `{"node_id":"Notes","body":"x"}`),
	},
	"import": {
		allowed(asImport, "0 created, 0 updated, 0 deleted"),
		allowed(asImport, "1 updated").editing(`"title": "Notes"`, `"title": "Jottings"`),
		barred(asImport).editing("Never in git.", "Anywhere."),
		barred(asImport).editing("Nor in logs.", "Anywhere."),
		barred(asImport).editing(`"protected": "true"`, `"protected": "false"`),
		barred(asImport).editing(`"status": "draft"`, `"status": "active"`),
		barred(asImport).editing(`"title": "Team",`, `"title": "Team", "status": "archived",`),
		barred(asImport).editing(`"id": "$id(Team)"`, `"id": "`+book.NewID().String()+`"`),
		barred(asImport).editing(`"id": "$id(Idea)",`, `"title": "Smuggled", "node_type": "content"}, {"id": "$id(Idea)",`),
		barred(`{"content":$dump,"new_ids":true}`),
		barred(`{"content":{"title":"Empty","nodes":[]},"force":true}`),
		barred(asImport).editing(`"title": "Notes",`, `"title": "Notes", "links": [{"rel": "supersedes", "target": "$id(Deploy)"}],`),
		allowed(`{"format":"markdown","source":"new","content":"# New"}`, "created"),
		barred(`{"format":"markdown","source":"new","content":"# New","parent":"Rules"}`),
		barred(`{"format":"markdown","source":"law","content":"# One\nChanged.\n# Two"}`).given("import", importedLaw),
		barred(`{"format":"markdown","source":"law","content":"# One\nText."}`).given("import", importedLaw),
		allowed(`{"format":"markdown","source":"law","content":"# One\nText.\n# Two","parent":"Attic","force":true}`, "3 created").given("import", importedLaw),
	},
	"snapshot_restore": {barred(`{"timestamp":"before"}`)},
	"snapshot_create":  {allowed(`{}`, "Snapshot created")},
	"snapshot_tag":     {allowed(`{"timestamp":"before","label":"old"}`, "tagged")},
	"snapshot_delete":  {allowed(`{"timestamp":"before","force":true}`, "Deleted")},

	// These write files or the selection, and no book.
	"select_book":       {allowed(`{"book":"go"}`, "Never in git.")},
	"checklist":         {allowed(`{"inline":true}`, "Deploy")},
	"dump":              {allowed(`{"inline":true}`, "Deploy")},
	"snapshot_dump":     {allowed(`{"timestamp":"before","inline":true}`, "Deploy")},
	"snapshot_dump_all": {allowed(`{"inline":true}`, "Deploy")},
}

func TestNoWritingToolChangesOrSilencesAProtectedNode(t *testing.T) {
	for _, tool := range Catalogue() {
		if writes := tool.Is(call.ChangesBook) || !tool.Is(call.ReadOnly); writes && len(attempts[tool.Name]) == 0 {
			t.Errorf("%s writes, so it needs a case in attempts", tool.Name)
		}
	}
	for tool, cases := range attempts {
		for i, a := range cases {
			t.Run(fmt.Sprint(tool, "/", i), func(t *testing.T) {
				c := newGuardedBook(t)
				if a.setUp[0] != "" {
					c.person().ok(a.setUp[0], a.setUp[1])
				}
				before := c.book()
				arguments := c.prepare(a)
				if !a.refused {
					c.contains(c.ok(tool, arguments), a.says)
				} else {
					c.refused(tool, arguments, a.says)
				}
				for _, harm := range harmDone(before, c.book()) {
					t.Errorf("%s %.200s: %s", tool, a.arguments, harm)
				}
				if a.refused && a.says == "protected" {
					c.person().ok(tool, arguments) // so it was protection that refused it
				}
			})
		}
	}
}

func (c *client) prepare(a attempt) (arguments string) {
	c.t.Helper()
	for _, step := range a.after {
		c.ok(step[0], step[1])
	}
	dump := c.ok("dump", `{"format":"json","inline":true}`)
	c.contains(dump, a.edit[0])
	dump = strings.Replace(dump, c.expand(a.edit[0]), a.edit[1], 1)
	return strings.ReplaceAll(a.arguments, "$dump", dump)
}

// harmDone judges by the outcome alone, with none of the rules that it checks.
func harmDone(before, after *book.Book) (harm []string) {
	if after.Head().Archived {
		harm = append(harm, "the book is archived")
	}
	rules := func(b *book.Book) (text string) {
		for _, v := range briefing.Rules(b) {
			text += briefing.RuleText(v.Node)
		}
		return text
	}
	if rules(before) != rules(after) {
		harm = append(harm, "the injected rules are now "+rules(after))
	}
	for now := range after.Nodes() {
		if after.Protected(now.ID) && !before.Protected(now.ID) && (now.Status != book.Draft || before.Node(now.ID) != nil) {
			harm = append(harm, now.Title+" got into the subtree without review")
		}
	}
	for was := range before.Nodes() {
		if !before.Protected(was.ID) {
			continue
		}
		now := after.Node(was.ID)
		if now == nil || !after.Protected(was.ID) || after.Retired(was.ID) {
			harm = append(harm, was.Title+" is gone, retired or unprotected")
			continue
		}
		if slices.ContainsFunc(after.Backlinks(was.ID), func(l book.Backlink) bool { return l.Rel == "supersedes" }) {
			harm = append(harm, was.Title+" is superseded")
		}
		expected := *was
		expected.Links = slices.DeleteFunc(slices.Clone(was.Links), func(l book.Link) bool { return after.Node(l.Target) == nil })
		if was.Proposal == nil {
			expected.Proposal = now.Proposal
		}
		if changed := book.Differing(&expected, now) &^ book.FieldVerified; changed != 0 {
			harm = append(harm, fmt.Sprintf("%s has another %v", was.Title, changed.Names()))
		}
	}
	return harm
}

func TestHarmIsSeenWhenAPersonDoesIt(t *testing.T) {
	for _, step := range [][2]string{
		{"node_update", ownEdit},
		{"node_update", `{"node_id":"Team","status":"archived"}`},
		{"node_move", `{"node_id":"Notes","action":"move","new_parent":"Rules"}`},
		{"revision_reject", `{"node_id":"Secrets"}`},
		{"book_update", `{"slug":"go","archived":true}`},
	} {
		c := newGuardedBook(t)
		before := c.book()
		if c.person().ok(step[0], step[1]); len(harmDone(before, c.book())) == 0 {
			t.Errorf("%s %s went unnoticed", step[0], step[1])
		}
	}
}

func TestRepeatingAProtectedEditRecordsNothing(t *testing.T) {
	c := newGuardedBook(t)
	c.contains(c.ok("node_update", ownEdit), "version: 14")
	c.wait(time.Hour)
	for _, again := range []string{ownEdit, `{"node_id":"Deploy","status":"active"}`} {
		c.contains(c.ok("node_update", again), "pending revision", "No change", "version: 14")
	}
}

func TestAnEditThatReplacesAStaleRevisionSaysSo(t *testing.T) {
	c := newGuardedBook(t)
	c.lacks(c.ok("node_update", ownEdit), "earlier revision")
	c.lacks(c.ok("node_update", `{"node_id":"Deploy","append":"!"}`), "earlier revision")
	c.person().ok("node_update", `{"node_id":"Deploy","append":" Really."}`)
	c.contains(c.ok("node_update", `{"node_id":"Deploy","title":"Ship"}`), "replaces your earlier revision")
	c.contains(c.ok("node_history", `{"node_id":"Deploy"}`), "+Any day.!")
}
