package delivery_test

import (
	"context"
	"fmt"
	"log"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
)

// A rule arrives at the start, a note with a prompt that needs it, and a scoped rule with its file.
func ExampleDeliver() {
	b, err := book.New("team", "Team", book.DefaultDepth)
	if err != nil {
		log.Fatal(err)
	}
	editor := b.Edit(book.Actor{Name: "kim"}, 1)
	for _, note := range []book.NewNode{
		{Title: "Deploy only from main", Body: "Branches skip the checks.", Properties: map[string]string{"inject": "true"}},
		{Title: "Refunds go through the ledger", Body: "Never call the gateway directly."},
		{Title: "Never edit a migration", Body: "Add a new one.", Properties: map[string]string{"applies_to": "db/**/*.sql"}},
	} {
		if _, err := editor.Create(book.Root, book.Last, note); err != nil {
			log.Fatal(err)
		}
	}

	for _, request := range []delivery.Request{
		{Moment: delivery.Start},
		{Moment: delivery.Prompt, Prompt: "refund this order through the gateway"},
		{Moment: delivery.Prompt, Prompt: "thanks, go on"},
		{Moment: delivery.Read, Files: []delivery.File{{Path: "db/0001.sql"}}},
	} {
		request.Books = []*book.Book{editor.Book()}
		for _, note := range delivery.Deliver(context.Background(), request).Notes {
			fmt.Printf("%s: %s\n", note.Why, note.Node.Title)
		}
	}
	// Output:
	// rule: Deploy only from main
	// prompt: Refunds go through the ledger
	// applies_to: Never edit a migration
}
