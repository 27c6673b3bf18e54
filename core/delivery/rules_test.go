package delivery_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
)

func TestWhichNodesARuleBrings(t *testing.T) {
	b := outline("team",
		"Alone | Its own text. | inject=true",
		" Left out | No.",
		"All | Intro. | inject=all",
		" Part | One.",
		"  Deep | Two. | inject=true",
		" Draft | No. | status=draft",
		" Archived | No. | status=archived",
		"  Retired | No. | inject=true",
		" Old | No.",
		" Doubted | Three.",
		"Bodiless |  | inject=true",
		" Child | Four.",
		"New | No rule. | supersedes=Old",
		"Unaccepted | No rule. | supersedes=Doubted | status=draft")
	result := start(t, b)
	wantNotes(t, result.Notes, "Alone", "All", " Part", "  Deep", " Doubted", "Bodiless", " Child")
	contains(t, result.Text, "(3 rules)", "\n## All\nIntro.\n\n### Part\nOne.\n\n#### Deep\nTwo.\n", "2. All [inject=all]")
}

func TestNoTextIsGivenTwice(t *testing.T) {
	agents := outline("agents",
		"Project | Intro. | inject=all", " Tests", "  Unit | Fast.", " Never push to main",
		"Reviews | Required. | inject=true")
	claude := outline("claude",
		"Project | Intro. | inject=all", " Tests", "  Unit | Fast.", " Never push to main", " Own | Only here.",
		"Changelog | Required. | inject=true")
	result := start(t, agents, claude)
	wantNotes(t, result.Notes, "Project", " Tests", "  Unit", " Never push to main", "Reviews", "Own", "Changelog")
	contains(t, result.Text, "Also read: claude", "## Own (book: claude)\n")
}

func TestAFilesNameDoesNotMakeItsTextNew(t *testing.T) {
	long := strings.Repeat("Run the linter before each commit. ", 4)
	b := outline("team", "AGENTS | "+long+" | inject=true", "CLAUDE | "+long+" | inject=true")
	wantNotes(t, start(t, b).Notes, "AGENTS", "CLAUDE")
	var imported []*book.Node
	for n := range b.Nodes() {
		file := *n
		file.Origin = &book.Origin{Path: n.Title + ".md"}
		imported = append(imported, &file)
	}
	wantNotes(t, start(t, must(book.Build(b.Head(), imported))).Notes, "AGENTS")
}

func TestAPartWithAStrongerClaimComesFirstAndOnce(t *testing.T) {
	b := outline("team", "All | Intro. | inject=all", " Usual | One.", " Urgent | Two. | inject=true | priority=5")
	wantNotes(t, start(t, b).Notes, "Urgent", "All", " Usual")
}

func TestEveryBudgetHoldsInBytesAndCutsNoRule(t *testing.T) {
	var lines []string
	for i := range 4 {
		lines = append(lines, fmt.Sprintf("規則%d | %s終 | inject=all | applies_to=*.go", i, strings.Repeat("😀", 20+i)), fmt.Sprintf(" 部分%d | 文終", i))
	}
	books := []*book.Book{outline("first", lines[:4]...), outline("second", lines[4:]...)}
	for _, r := range []delivery.Request{{Books: books}, {Books: books, Layout: delivery.Full}, read("a.go", books...)} {
		whole := 0
		for r.Budget = 1; r.Budget < 1400; r.Budget++ {
			result := delivery.Deliver(t.Context(), r)
			whole = 0
			for _, note := range result.Notes {
				if note.Whole {
					whole++
				}
			}
			if len(result.Text) > r.Budget || !utf8.ValidString(result.Text) || whole != strings.Count(result.Text, "終\n") {
				t.Fatalf("budget %d gave %d whole notes in %d bytes:\n%s", r.Budget, whole, len(result.Text), result.Text)
			}
		}
		if whole != len(lines) {
			t.Errorf("the largest budget gave %d notes", whole)
		}
	}
}

func TestALeanStartBoundsTheContents(t *testing.T) {
	lines := []string{"Rule | Follow it. | inject=true"}
	for i := range 300 {
		lines = append(lines, fmt.Sprintf("Topic number %d | Text.", i))
	}
	rules, contents, _ := strings.Cut(start(t, outline("team", lines...)).Text, "Follow it.\n")
	if len(contents) > 1500 || strings.Contains(rules, "select_book") {
		t.Errorf("%d bytes of contents after:\n%s", len(contents), rules)
	}
	contains(t, contents, "2. Topic number 0\n", "more nodes not shown (see toc)")
}

func TestAWriteThatLeavesDescendantsOutIsNoticed(t *testing.T) {
	b := outline("team", "Rule | Text. | inject=true", "Plain | Text.", " Child | Text.", "Whole | Text. | inject=all", "Bodiless |  | inject=true", " Part | Text.")
	id := func(title string) book.ID { return must(b.Resolve(title)).ID }
	add := func(parent string) func(*book.Editor) {
		return func(e *book.Editor) { must(e.Create(id(parent), book.Last, book.NewNode{Title: "New", Body: "Text."})) }
	}
	patch := func(title string, p book.Patch) func(*book.Editor) {
		return func(e *book.Editor) { must(e.Update(id(title), p)) }
	}
	for i, c := range []struct {
		edit func(*book.Editor)
		want string
	}{
		{add("Rule"), "Rule 1"},
		{add("Whole"), ""},
		{add("Bodiless"), ""},
		{add("Plain"), ""},
		{patch("Plain", book.Patch{SetProperties: map[string]string{"inject": "true"}}), "Plain 1"},
		{patch("Plain", book.Patch{SetProperties: map[string]string{"inject": "all"}}), ""},
		{patch("Bodiless", book.Patch{Body: new("Now it has text.")}), "Bodiless 1"},
		{patch("Rule", book.Patch{Body: new("Other text.")}), ""},
	} {
		e := b.Edit(book.Actor{}, 2)
		c.edit(e)
		next, changes, err := e.Finish()
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, rule := range delivery.PartialRules(next, changes) {
			got += fmt.Sprintf("%s %d", rule.Node.Title, rule.LeftOut)
		}
		if got != c.want {
			t.Errorf("edit %d: got %q, want %q", i, got, c.want)
		}
	}
}

// Package book cannot ask this one which nodes are rules, so the two must be kept in step.
func TestABookThatReviewsRulesProtectsAllThatIsDelivered(t *testing.T) {
	e := outline("team",
		"Alone | A. | inject=true", " Free | B.", "All | C. | inject=all", " Part | D.", "Bodiless |   | inject=true", " Child | E.",
		"Scoped |  | applies_to=*.go", " Under | F.").Edit(book.Actor{}, 2)
	if err := e.Configure(book.Settings{Title: "Team", MaxDepth: book.DefaultDepth, ReviewRules: true}); err != nil {
		t.Fatal(err)
	}
	b := e.Book()
	delivered := map[book.ID]bool{}
	for _, note := range append(start(t, b).Notes, delivery.Deliver(t.Context(), read("a.go", b)).Notes...) {
		delivered[note.Node.ID] = true
	}
	for n := range b.Nodes() {
		if b.Protected(n.ID) != delivered[n.ID] {
			t.Errorf("%s: delivered %t, protected %t", n.Title, delivered[n.ID], b.Protected(n.ID))
		}
	}
}
