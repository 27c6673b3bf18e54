package memory_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/importing"
	"github.com/outlinemcp/outline-mcp/core/movein"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func orExit[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// teamShelf imports the book "team", whose one note is protected.
func teamShelf(store service.Store) *service.Service {
	books := service.New(store, service.Options{})
	const export = `{"title":"Team","nodes":[{"title":"Deploy","node_type":"content","body":"From main.","properties":{"protected":"true"}}]}`
	request := importing.Request{Input: importing.Input{Text: strings.NewReader(export)}, Book: service.BookChoice{Named: "team"}, Create: true}
	orExit(importing.Import(context.Background(), books, nil, request))
	return books
}

func Example_importing() {
	result := orExit(importing.Import(context.Background(), teamShelf(memory.New()), nil, importing.Request{
		Input: importing.Input{Text: strings.NewReader(`{"title":"Team","nodes":[]}`)},
		Book:  service.BookChoice{Named: "team"}, DryRun: true,
	}))
	fmt.Println(result.Before.Len(), result.After.Len(), result.Version)
	// Output: 1 0 2
}

func Example_choosingABook() {
	ctx, books := context.Background(), teamShelf(memory.New())
	fmt.Println(orExit(books.ChooseBook(ctx, service.BookChoice{Named: "1"})))
	_, err := books.ChooseBook(ctx, service.BookChoice{})
	fmt.Println(err, "->", fault.AdviceOf(err).Step)
	for b, err := range books.BooksToWorkOn(ctx, service.BookChoice{}, false) {
		fmt.Println(orExit(b, err).Title())
	}
	// Output:
	// team
	// No book selected. Books: team. -> name a book
	// Team
}

func Example_finding() {
	found := orExit(teamShelf(memory.New()).Find(context.Background(), service.BookChoice{}, "rom mai", false))
	fmt.Println(found.Hits[0].Node.Title)
	// Output: Deploy
}

func Example_review() {
	books, write := teamShelf(memory.New()), service.Write{Slug: "team"}
	model := service.WithCaller(context.Background(), service.Caller{Name: "model"})
	written := orExit(books.Write(model, write, func(tx *service.Tx) error {
		_, err := tx.Update(tx.Book().AtNumber("1").ID, book.Patch{Append: " Never on Fridays."})
		return err
	}))
	fmt.Println(len(written.Revised), written.After.ReviewQueue().Revisions)

	person := service.WithCaller(context.Background(), service.Caller{Name: "kim", Person: true})
	written, _, err := books.Decide(person, write, service.Decision{Approve: true}, "Deploy")
	fmt.Println(orExit(written, err).After.AtNumber("1").Body)
	// Output:
	// 1 1
	// From main. Never on Fridays.
}

func Example_snapshots() {
	ctx, books := context.Background(), teamShelf(memory.New())
	saved := orExit(books.CreateSnapshot(ctx, orExit(books.Open(ctx, "team")), "before"))
	orExit(books.Write(ctx, service.Write{Slug: "team"}, func(tx *service.Tx) error { return tx.Replace("Team", 4, nil) }))
	fmt.Println(orExit(books.RestoreSnapshot(ctx, service.Write{Slug: "team"}, saved.At)).After.Len())
	// Output: 1
}

func Example_copying() {
	from, to := memory.New(), memory.New()
	teamShelf(from)
	for result := range orExit(movein.Copy(context.Background(), from, to, movein.Options{})) {
		orExit(result, result.Err)
	}
	fmt.Println(orExit(to.Books(context.Background()))[0].Title)
	// Output: Team
}
