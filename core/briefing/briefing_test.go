package briefing_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/briefing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func rulesBook() *book.Editor {
	e := must(book.New("team", "Team", book.DefaultDepth)).Edit(book.Actor{}, 1)
	add := func(title string, status book.Status, key, value string) {
		properties := map[string]string{book.PropertyInject: "true", key: value}
		must(e.Create(book.Root, book.Last, book.NewNode{Title: title, Body: strings.Repeat("text ", 40), Status: status, Properties: properties}))
	}
	add("Plain", book.Active, "topic", "any")
	add("Urgent", book.Active, book.PropertyPriority, "5")
	add("Guarded", book.Active, book.PropertyProtected, "true")
	add("Unapproved", book.Draft, book.PropertyProtected, "true")
	add("Old", book.Archived, "topic", "any")
	return e
}

func TestRulesComeProtectedFirstThenByPriority(t *testing.T) {
	e := rulesBook()
	var titles []string
	for _, rule := range briefing.Rules(e.Book()) {
		titles = append(titles, rule.Title)
	}
	if want := []string{"Guarded", "Urgent", "Plain"}; !slices.Equal(titles, want) {
		t.Errorf("got %v, want %v", titles, want)
	}
	if err := e.Configure(book.Settings{Title: "Team", MaxDepth: 4, Archived: true}); err != nil {
		t.Fatal(err)
	}
	if rules := briefing.Rules(e.Book()); len(rules) > 0 {
		t.Errorf("an archived book has %d rules", len(rules))
	}
}

func TestABriefingKeepsToEveryBudget(t *testing.T) {
	b := rulesBook().Book()
	for budget := 1; budget < 1200; budget++ {
		text := briefing.Compose(t.Context(), b, briefing.Options{Opening: "Team", Budget: budget})
		if chars := utf8.RuneCountInString(text); chars > budget {
			t.Fatalf("%d characters for a budget of %d", chars, budget)
		}
	}
}

func TestTheLastLineCountsProtectedDrafts(t *testing.T) {
	text := briefing.Compose(t.Context(), rulesBook().Book(), briefing.Options{Budget: briefing.HookBudget})
	if !strings.Contains(text, "0 pending revisions, 1 protected draft,") {
		t.Errorf("got:\n%s", text)
	}
}
