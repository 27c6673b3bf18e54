package speed

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

// The targets of a long run of appends.
const (
	mostStoreMiB   = 20
	mostAppendCost = 1.3
)

// RunAppends appends to a large note in turns with another binary, each on stores of its own.
func RunAppends(ctx context.Context, arguments []string, out io.Writer) error {
	flags := flag.NewFlagSet("appends", flag.ContinueOnError)
	count := flags.Int("appends", 2000, "short appends to a note of 200 KB")
	if err := flags.Parse(arguments); err != nil {
		return err
	}
	if flags.NArg() != 1 || *count < 10 {
		return errors.New("name the binary to compare with, and ask for at least 10 appends")
	}
	return besideOther(ctx, flags.Arg(0), *count, func(sides []*run) error {
		fmt.Fprintln(out, "| Store | Figure | Release | This build | Target | Met |\n|---|---|---|---|---|---|")
		for _, store := range stores {
			if err := compareAppends(sides, store, out); err != nil {
				return err
			}
		}
		return nil
	})
}

type appendArguments struct {
	NodeID string `json:"node_id"`
	Append string `json:"append"`
}

func (r *run) startLog(store string) (*stdio.Client, error) {
	const noteBytes = 200_000
	var body strings.Builder
	for text := newProse(3); body.Len() < noteBytes; {
		body.WriteString(text.words(12) + ".\n")
	}
	server, err := r.start(store)
	if err != nil {
		return nil, err
	}
	if _, err = server.Call("init", arguments{Slug: "log", Title: "Log"}); err == nil {
		_, err = server.Call("node_create", arguments{Title: "Log", Body: body.String()})
	}
	if err != nil {
		return nil, errors.Join(err, server.Close())
	}
	return server, nil
}

func compareAppends(sides []*run, store string, out io.Writer) error {
	var servers []*stdio.Client
	for _, r := range sides {
		server, err := r.startLog(store)
		if err != nil {
			return err
		}
		defer server.Close()
		servers = append(servers, server)
	}
	all, count := subject{what: "append", store: store}, sides[0].calls
	for done := range count {
		for i, r := range sides {
			err := r.samples.time(all, func() error {
				_, err := servers[i].Call("node_update", appendArguments{"1", fmt.Sprintf("Entry %d: a short line of the log.\n", done)})
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	var sizes [2]float64
	last := all.named("the last tenth")
	for i, r := range sides {
		bytes, err := r.storeBytes(store)
		if err != nil {
			return err
		}
		sizes[i] = float64(bytes) / (1 << 20)
		r.samples[last] = r.samples[all][count-count/10:]
	}
	fmt.Fprintf(out, "| %s | size after %d appends, MiB | %s | %s | at most %d | %s |\n",
		store, count, figure(sizes[0]), figure(sizes[1]), mostStoreMiB, verdict(sizes[1] <= mostStoreMiB))
	for _, s := range []subject{all, last} {
		was, now := sides[0].samples.median(s), sides[1].samples.median(s)
		fmt.Fprintf(out, "| %s | %s, ms | %s | %s (%s×) | at most %v× | %s |\n",
			store, s.what, figure(was), figure(now), figure(now/was), mostAppendCost, verdict(now/was <= mostAppendCost))
	}
	return nil
}

// storeBytes measures a store while its server runs: the file with its log, or all
// of PostgreSQL's tables and indexes, with no vacuum but its own.
func (r *run) storeBytes(store string) (total int64, err error) {
	if store == embedded {
		for _, suffix := range []string{"", "-wal"} {
			info, err := os.Stat(strings.TrimPrefix(r.urls[store], "sqlite:") + suffix)
			if err != nil {
				return 0, err
			}
			total += info.Size()
		}
		return total, nil
	}
	db, err := pgx.Connect(r.ctx, r.urls[store])
	if err != nil {
		return 0, err
	}
	defer db.Close(r.ctx)
	err = db.QueryRow(r.ctx, "SELECT sum(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables").Scan(&total)
	return total, err
}
