package core_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/health"
	"github.com/outlinemcp/outline-mcp/core/search"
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
