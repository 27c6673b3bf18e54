package memory_test

import (
	"context"
	"fmt"
	"log"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// A service adds versions, history and undo to a book. The embedded and the
// PostgreSQL store can stand where the memory store does.
func Example() {
	ctx := context.Background()
	books := service.New(memory.New(), service.Options{})
	kim := service.Write{Slug: "team", Tool: "example", Actor: book.Actor{Name: "kim"}}

	empty, err := book.New("team", "Team Notes", book.DefaultDepth)
	if err != nil {
		log.Fatal(err)
	}
	if err := books.Create(ctx, kim, empty); err != nil {
		log.Fatal(err)
	}
	written, err := books.Write(ctx, kim, func(tx *service.Tx) error {
		_, err := tx.Create(book.Root, book.Last, book.NewNode{Title: "Deploy on Fridays"})
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := books.Write(ctx, kim, func(tx *service.Tx) error {
		_, err := tx.Undo(written.Version)
		return err
	}); err != nil {
		log.Fatal(err)
	}

	history, err := books.History(ctx, "team", service.HistoryQuery{})
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range history.Entries {
		fmt.Println(entry.Version, entry.Author, entry.Action, entry.Latest().Title)
	}
	// Output:
	// 2 kim create Deploy on Fridays
	// 3 kim delete Deploy on Fridays
}
