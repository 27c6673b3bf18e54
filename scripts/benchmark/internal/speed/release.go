package speed

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/product"
	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

// mostAgainstRelease is how many times the release's cost a single call may have.
var mostAgainstRelease = map[string]float64{embedded: 1.5, postgres: 2}

// RunBesideRelease times single calls in turns with another binary, each on stores of its own.
func RunBesideRelease(ctx context.Context, arguments []string, out io.Writer) error {
	flags := flag.NewFlagSet("release", flag.ContinueOnError)
	calls := flags.Int("calls", 400, "samples of each call")
	if err := flags.Parse(arguments); err != nil {
		return err
	}
	if flags.NArg() != 1 {
		return errors.New("name the binary to compare with")
	}
	return besideOther(ctx, flags.Arg(0), *calls, func(sides []*run) error {
		for _, r := range sides {
			book := r.book(subject{shape: balanced, size: medium})
			if err := r.shelve(book, book.slug); err != nil {
				return err
			}
		}
		fmt.Fprintln(out, "| Store | Call | Release, ms | This build, ms | Ratio | Met |\n|---|---|---|---|---|---|")
		for _, store := range stores {
			if err := compareSides(sides, subject{store: store, shape: balanced, size: medium}, out); err != nil {
				return err
			}
		}
		return nil
	})
}

func compareSides(sides []*run, s subject, out io.Writer) error {
	const burst = 20
	var servers []*stdio.Client
	for _, r := range sides {
		server, err := r.start(s.store)
		if err != nil {
			return err
		}
		defer server.Close()
		servers = append(servers, server)
	}
	for _, what := range scaledCalls {
		for range sides[0].calls / burst {
			for i, r := range sides {
				for range burst {
					if err := r.timeCall(s.named(what), what, servers[i]); err != nil {
						return err
					}
				}
			}
		}
		was, now := sides[0].samples.median(s.named(what)), sides[1].samples.median(s.named(what))
		fmt.Fprintf(out, "| %s | %s | %s | %s | %s× | %s |\n",
			s.store, what, figure(was), figure(now), figure(now/was), verdict(now/was <= mostAgainstRelease[s.store]))
	}
	for i, r := range sides {
		if err := r.notePeak(s.named(workload), servers[i]); err != nil {
			return err
		}
	}
	peak := s.named(workload).memory()
	fmt.Fprintf(out, "| %s | peak memory afterwards, MiB | %s | %s | | |\n", s.store, figure(sides[0].samples.median(peak)), figure(sides[1].samples.median(peak)))
	return nil
}

// besideOther gives compare a run of another binary and one of this build, each with stores of its own.
func besideOther(ctx context.Context, otherPath string, calls int, compare func(sides []*run) error) error {
	other, err := filepath.Abs(otherPath)
	if err != nil {
		return err
	}
	built, err := product.Build(ctx)
	if err != nil {
		return err
	}
	defer built.Remove()

	var sides []*run
	for i, path := range []string{other, built.Path} {
		database, drop, err := newDatabase(ctx)
		if err != nil {
			return err
		}
		defer drop()
		r := &run{
			ctx: ctx, binary: &product.Binary{Path: path, Scratch: built.Scratch}, calls: calls,
			books: map[subject]*corpus{}, samples: samples{}, random: rand.New(rand.NewPCG(7, 7)), text: newProse(2),
			urls: map[string]string{embedded: "sqlite:" + filepath.Join(built.Scratch, fmt.Sprint(i, ".db")), postgres: database},
		}
		if err := r.migrate(); err != nil {
			return err
		}
		sides = append(sides, r)
	}
	return compare(sides)
}
