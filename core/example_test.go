package core_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/briefing"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/health"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/search"
	"github.com/outlinemcp/outline-mcp/core/textdiff"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A book can be built, searched, linted and exported with no store.
func Example() {
	now := book.TimeOf(time.Now())
	edit := must(book.New("team", "Team Notes", book.DefaultDepth)).Edit(book.Actor{Name: "kim"}, now)
	release := must(edit.Create(book.Root, book.Last, book.NewNode{Title: "Release", Type: book.Section}))
	must(edit.Create(release.ID, book.Last, book.NewNode{Title: "Deploy from main", Body: "We deploy services from main only."}))
	must(edit.Create(book.Root, book.Last, book.NewNode{Title: "Onboarding", Type: book.Section}))
	b, _, err := edit.Finish()
	if err != nil {
		log.Fatal(err)
	}

	var index search.Index
	best := index.Search(b, search.Query{Text: "how do we deploy the services?"}).Hits[0].Node
	fmt.Println(b.Number(best.ID), best.Title)

	for _, result := range must(health.Lint(context.Background(), b, health.DefaultOptions(now))) {
		for _, finding := range result.Findings {
			fmt.Println(finding.Detail)
		}
	}

	if err := exchange.Write(os.Stdout, b, exchange.Markdown, exchange.Selection{Root: release.ID}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1-1 Deploy from main
	// section "Onboarding" has no children
	// # Release
	//
	// - [ ] Deploy from main
	//   We deploy services from main only.
}

func teamNotes() *book.Book {
	edit := must(book.New("team", "Team Notes", book.DefaultDepth)).Edit(book.Actor{Name: "kim"}, 1)
	rule := map[string]string{book.PropertyInject: "true"}
	must(edit.Create(book.Root, book.Last, book.NewNode{Title: "Deploy from main", Body: "Only from main.", Properties: rule}))
	return edit.Book()
}

// A briefing is what a model reads first.
func Example_briefing() {
	options := briefing.Options{Opening: "Team Notes", Budget: briefing.HookBudget, SkipToc: true}
	for _, rule := range briefing.Rules(teamNotes()) {
		fmt.Println(rule.Title)
	}
	fmt.Println(strings.Contains(briefing.Compose(context.Background(), teamNotes(), options), "Only from main."))
	// Output:
	// Deploy from main
	// true
}

// A comparison has typed lines, so a view can colour them.
func Example_comparison() {
	before := &book.Node{Title: "Deploy", Body: "On Fridays."}
	after := &book.Node{Title: "Deploy", Body: "Never\u200b on Fridays."}
	for _, line := range (report.Comparison{}).Lines(before, after) {
		if line.Kind == textdiff.Added {
			fmt.Println(report.Visible(line.Text))
		}
	}
	// Output: +Never\u200b on Fridays.
}
