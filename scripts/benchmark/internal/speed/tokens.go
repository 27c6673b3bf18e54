package speed

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/product"
)

const (
	// mostAgainstShared is how many times the cost of a read with the shared token one with a personal token may have.
	mostAgainstShared = 1.5
	teamEntries       = 20
)

// RunTokens times reads with a personal token in turns with the same reads with the shared token.
func RunTokens(ctx context.Context, arguments []string, out io.Writer) error {
	r := &run{ctx: ctx, books: map[subject]*corpus{}, samples: samples{}, random: rand.New(rand.NewPCG(7, 7)), text: newProse(2), token: "benchmark"}
	flags := flag.NewFlagSet("tokens", flag.ContinueOnError)
	flags.IntVar(&r.calls, "calls", 1000, "samples of each call")
	if err := flags.Parse(arguments); err != nil {
		return err
	}
	if r.calls < 1 {
		return errors.New("-calls must be 1 or more")
	}
	database, drop, err := newDatabase(ctx)
	if err != nil {
		return err
	}
	defer drop()
	if r.binary, err = product.Build(ctx); err != nil {
		return err
	}
	defer r.binary.Remove()
	r.urls = map[string]string{embedded: "sqlite:" + filepath.Join(r.binary.Scratch, "books.db"), postgres: database}
	if err := r.migrate(); err != nil {
		return err
	}
	book := r.book(subject{shape: balanced, size: small})
	if err := r.shelve(book, book.slug); err != nil {
		return err
	}
	fmt.Fprintf(out, "| Store | Read | Shared token, ms | Personal token, ms | Ratio | At most %s× |\n|---|---|---|---|---|---|\n", figure(mostAgainstShared))
	for _, store := range stores {
		if err := r.compareTokens(subject{store: store, shape: balanced, size: small}, out); err != nil {
			return err
		}
	}
	return nil
}

// addTeam fills a store's access list, and returns the last token.
func (r *run) addTeam(s subject) (token string, err error) {
	for i := range teamEntries {
		add := r.binary.Command(r.ctx, "access", "add", fmt.Sprint("person", i), "--role", "write", "--books", r.book(s).slug, "--database-url", r.urls[s.store])
		output, err := add.Output()
		if err != nil {
			return "", fmt.Errorf("access add: %w", err)
		}
		words := strings.Fields(string(output))
		token = words[len(words)-1]
	}
	return token, nil
}

func (r *run) compareTokens(s subject, out io.Writer) (err error) {
	const burst = 20
	token, err := r.addTeam(s)
	if err != nil {
		return err
	}
	shared, err := r.startHTTP(s.store)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, shared.Close()) }()
	personal, err := connectHTTP(shared.url, token)
	if err != nil {
		return err
	}
	defer personal.Close()

	for _, what := range []string{"node_get", "toc", "search"} {
		withShared, withPersonal := s.named(what+", shared"), s.named(what+", personal")
		for range (r.calls + burst - 1) / burst {
			for side, server := range map[subject]client{withShared: shared, withPersonal: personal} {
				for range burst {
					if err := r.timeCall(side, what, server); err != nil {
						return err
					}
				}
			}
		}
		base, cost := r.samples.median(withShared), r.samples.median(withPersonal)
		fmt.Fprintf(out, "| %s | %s | %s | %s | %s× | %s |\n", s.store, what, figure(base), figure(cost), figure(cost/base), verdict(cost/base <= mostAgainstShared))
	}
	return nil
}
