// Package speed measures how the cost of a call grows with the book, beside a
// peer, a model of the original's SQL and the floors that the machine sets.
package speed

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/product"
	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

const (
	small, medium, large = 1000, 10_000, 100_000
	shelfBooks           = 30
	// typicalBook is the size of the largest book on the shelf of the original's author.
	typicalBook = 1121

	embedded, postgres = "embedded", "PostgreSQL"
	overStdio          = "stdio"
	overHTTP           = "HTTP"
)

var (
	sizes  = []int{small, medium, large}
	shapes = []shape{balanced, flat}
	stores = []string{embedded, postgres}
)

// run is one run of the benchmark.
type run struct {
	ctx     context.Context
	binary  *product.Binary
	urls    map[string]string // by store
	books   map[subject]*corpus
	samples samples
	random  *rand.Rand
	text    prose
	calls   int
	load    loadResult
	token   string // the HTTP servers' shared one, or ""
}

// Run measures everything and prints the figures as Markdown.
func Run(ctx context.Context, arguments []string, out io.Writer) error {
	r := &run{ctx: ctx, books: map[subject]*corpus{}, samples: samples{}, random: rand.New(rand.NewPCG(7, 7)), text: newProse(2)}
	flags := flag.NewFlagSet("speed", flag.ContinueOnError)
	flags.IntVar(&r.calls, "calls", 400, "samples of each quick call")
	loadTime := flags.Duration("load", 30*time.Second, "length of the run with 32 clients")
	if err := flags.Parse(arguments); err != nil {
		return err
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

	for _, step := range []struct {
		name string
		do   func() error
	}{
		{"fill the shelves", r.seed},
		{"whole-book work", r.measureWholeBooks},
		{"let the disk settle", r.settle},
		{"the model of the original's SQL", r.measureBaseline},
		{"let the disk settle", r.settle},
		{"the peer", r.measurePeer},
		{"single calls", r.measureCalls},
		{"32 clients", func() error { return r.measureLoad(*loadTime) }},
	} {
		log.Print(step.name)
		if err := step.do(); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
	}
	r.report(out)
	return nil
}

func (r *run) book(s subject) *corpus {
	key := subject{shape: s.shape, size: s.size}
	if r.books[key] == nil {
		r.books[key] = newCorpus(s.shape, s.size)
	}
	return r.books[key]
}

func (r *run) start(store string) (*stdio.Client, error) {
	return stdio.Start(r.binary.Command(r.ctx, "--database-url", r.urls[store]))
}

// withServer does some work in a server process of its own.
func (r *run) withServer(store string, work func(*stdio.Client) error) error {
	server, err := r.start(store)
	if err != nil {
		return err
	}
	return errors.Join(work(server), server.Close())
}

// seed gives each store its shelf. History comes from importing each book five times, changed throughout.
func (r *run) seed() error {
	if err := r.migrate(); err != nil {
		return err
	}
	for _, arrangement := range shapes {
		for _, size := range sizes {
			book := r.book(subject{shape: arrangement, size: size})
			if err := r.shelve(book, book.slug); err != nil {
				return err
			}
		}
	}
	var others []string
	for i := range shelfBooks - len(shapes)*len(sizes) {
		others = append(others, fmt.Sprint("other-", i))
	}
	return r.shelve(newCorpus(balanced, typicalBook), others...)
}

func (r *run) shelve(book *corpus, slugs ...string) error {
	path := filepath.Join(r.binary.Scratch, "seed.json")
	defer os.Remove(path)
	for revision := range revisions {
		if err := book.write(path, revisions-1-revision); err != nil {
			return err
		}
		for _, store := range stores {
			err := r.withServer(store, func(server *stdio.Client) (err error) {
				for _, slug := range slugs {
					if revision == 0 && err == nil {
						_, err = server.Call("init", arguments{Slug: slug, Title: slug})
					}
					if err == nil {
						_, err = server.Call("import", arguments{Book: slug, FilePath: path})
					}
				}
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) migrate() error {
	output, err := r.binary.Command(r.ctx, "migrate", "--database-url", r.urls[postgres]).CombinedOutput()
	if err != nil {
		return fmt.Errorf("migrate: %w: %s", err, output)
	}
	return nil
}
