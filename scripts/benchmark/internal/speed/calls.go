package speed

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

// client is a connection to a server, over either transport.
type client interface {
	Call(tool string, arguments any) (string, error)
	Ping() error
	Close() error
}

// What is timed, besides the tools.
const (
	ping        = "ping"
	foreignRead = "node_get after another process wrote"
	question    = "search, six common words"
	workload    = "all single calls"
)

var (
	oneNodeWrites = []string{"node_create", "node_update", "node_move"}
	// Reads come first, since the writes change what they look for.
	scaledCalls = []string{"node_get", "toc", "node_history", "search", "node_create", "node_update", "node_move"}
)

func floorOf(write string) string { return "bare commit beside " + write }

// request makes the next call of a kind on a random node, and gives a part of the right answer.
func (r *run) request(what string, book *corpus) (tool string, a arguments, expected string) {
	leaf, parent := book.leaves[r.random.IntN(len(book.leaves))], book.parents[r.random.IntN(len(book.parents))]
	a.Book = book.slug
	switch what {
	case "node_get", "node_history":
		a.NodeID, expected = leaf.ID, leaf.Title
	case "toc":
		a.Limit, expected = 50, "more nodes not shown"
	case "search":
		a.Query = rareWord(r.random.IntN(rareWords))
		expected = " " + a.Query
	case question:
		what, a.Query = "search", r.text.words(6)
	case "node_create":
		a.Parent, a.Title, a.Body, expected = parent.ID, r.text.title(), r.text.body(), "Created"
	case "node_update":
		// The rare word stays, for the run over the other transport.
		a.NodeID, a.Body, expected = leaf.ID, r.text.body()+leaf.Body[strings.LastIndexByte(leaf.Body, ' '):], "Updated"
	case "node_move":
		a.NodeID, a.Action, a.NewParent, a.Position, expected = leaf.ID, "move", parent.ID, 1+r.random.IntN(len(parent.Children)), "Moved"
	case "shelf":
		a.Book, expected = "", fmt.Sprintf("(%d books)", shelfBooks)
	}
	return what, a, expected
}

func (r *run) timeCall(s subject, what string, server client) error {
	tool, a, expected := r.request(what, r.book(s))
	var answer string
	err := r.samples.time(s, func() (err error) {
		answer, err = server.Call(tool, a)
		return err
	})
	if err == nil && !strings.Contains(answer, expected) {
		return fmt.Errorf("%s answered without %q: %.300s", tool, expected, answer)
	}
	return err
}

// inTurns takes the samples of the three sizes in short alternating bursts, so
// that a slow moment of the machine does not fall on one size.
func (r *run) inTurns(sample func(size int) error) error {
	const burst = 20
	for range (r.calls + burst - 1) / burst {
		for _, size := range sizes {
			for range burst {
				if err := sample(size); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r *run) measureCalls() error {
	for _, store := range stores {
		floor, err := r.openFloor(store)
		if err != nil {
			return err
		}
		defer floor.Close()
		for _, transport := range []string{overStdio, overHTTP} {
			for _, arrangement := range shapes {
				if err := r.measureSizes(subject{store: store, transport: transport, shape: arrangement}, floor); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// measureSizes gives each size of book a server of its own.
func (r *run) measureSizes(s subject, floor *floor) (err error) {
	servers := map[int]client{}
	for _, size := range sizes {
		var server client
		if s.transport == overHTTP {
			server, err = r.startHTTP(s.store)
		} else {
			server, err = r.start(s.store)
		}
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, server.Close()) }()
		servers[size] = server
		// The first search and the first create build indexes, which whole-book work measures.
		for _, what := range []string{"search", "node_create"} {
			if err := r.timeCall(subject{what: "warm-up", shape: s.shape, size: size}, what, server); err != nil {
				return err
			}
		}
	}
	if err := r.inTurns(func(size int) error { return r.samples.time(s.named(ping), servers[size].Ping) }); err != nil {
		return err
	}
	for _, what := range append([]string{"shelf", question}, scaledCalls...) {
		err := r.inTurns(func(size int) error {
			if slices.Contains(oneNodeWrites, what) {
				// In the same seconds as the write, since a disk's speed wanders.
				if err := r.samples.time(s.named(floorOf(what)), floor.commit); err != nil {
					return err
				}
			}
			return r.timeCall(s.named(what).sized(size), what, servers[size])
		})
		if err != nil {
			return err
		}
	}
	if s.transport == overHTTP {
		return nil
	}
	for _, size := range sizes {
		if err := r.measureForeignReads(s.sized(size), servers[size]); err != nil {
			return err
		}
		if err := r.notePeak(s.named(workload).sized(size), servers[size].(*stdio.Client)); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) measureForeignReads(s subject, reader client) error {
	return r.withServer(s.store, func(writer *stdio.Client) error {
		for range r.calls {
			tool, a, _ := r.request("node_update", r.book(s))
			if _, err := writer.Call(tool, a); err != nil {
				return err
			}
			var answer string
			err := r.samples.time(s.named(foreignRead), func() (err error) {
				answer, err = reader.Call("node_get", arguments{Book: a.Book, NodeID: a.NodeID})
				return err
			})
			if err != nil || !strings.Contains(answer, a.Body) {
				return errors.Join(err, errors.New("a read missed another process's write"))
			}
		}
		return nil
	})
}
