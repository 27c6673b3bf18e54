package mcp

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// stallingStore never answers for the book "stall".
type stallingStore struct {
	service.Store
	stalled chan struct{}
}

func (s stallingStore) CatchUp(ctx context.Context, slug string, have book.Version) (service.Delta, error) {
	if slug == "stall" {
		s.stalled <- struct{}{}
		<-ctx.Done()
	}
	return s.Store.CatchUp(ctx, slug, have)
}

// The pipes hold nothing, so each write waits for the other side to read.
func TestACancelledCallGetsNoReplyAndASlowOneNeverBlocksTheClient(t *testing.T) {
	books := stallingStore{memory.New(), make(chan struct{})}
	s, err := New(Options{Service: service.New(books, service.Options{})})
	if err != nil {
		t.Fatal(err)
	}
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	done := make(chan error)
	go func() { done <- s.ServeStdio(t.Context(), in, out) }()

	lines, id := bufio.NewScanner(replies), 0
	send := func(tool, arguments string) {
		id++
		fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", id, tool, arguments)
	}
	cancel := func(id int) {
		fmt.Fprintf(requests, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`+"\n", id)
	}
	receive := func(id int, want string) {
		t.Helper()
		if lines.Scan(); !strings.Contains(lines.Text(), fmt.Sprintf(`"id":%d,`, id)) || !strings.Contains(lines.Text(), want) {
			t.Fatalf("reply %d should hold %q: %s", id, want, lines.Text())
		}
	}
	for range 3 {
		const ahead = 50
		send("toc", `{"book":"stall"}`)
		<-books.stalled
		stalled := id
		for range ahead {
			send("shelf", `{}`)
		}
		send("init", `{"slug":"unwanted","title":"Cancelled while it waits"}`)
		cancel(id)
		cancel(id + 1) // not sent yet, so this concerns nothing
		cancel(stalled)
		for i := range ahead {
			receive(stalled+1+i, "Shelf is empty")
		}
		for range 3 { // one at a time again
			send("shelf", `{}`)
			receive(id, "Shelf is empty")
		}
	}
	if _ = requests.Close(); <-done != nil {
		t.Error("the end of the input was a failure")
	}
}
