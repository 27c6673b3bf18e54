// Command benchmark measures the built outline-mcp from outside, as a client
// meets it. Run it through scripts/bench.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/outline"
	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/replay"
	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/retrieval"
	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/speed"
)

// mode is one kind of measurement. Each has a package in internal.
type mode struct {
	name, arguments, summary string
	// run is given the arguments after the mode's name, and prints its figures to out.
	run func(ctx context.Context, arguments []string, out io.Writer) error
}

var modes = []mode{
	{"code", "", "code outlines of rxjs, beside ast-grep; needs npm", outline.Run},
	{"speed", "[-calls N]", "how the cost of a call grows with the book", speed.Run},
	{"release", "BINARY", "single calls beside those of another binary", speed.RunBesideRelease},
	{"tokens", "[-calls N]", "a read with a personal token, against the shared one", speed.RunTokens},
	{"appends", "BINARY", "2,000 appends to a large note, beside another binary", speed.RunAppends},
	{"hooks", "[-only SET]", "what a hook costs, against --version", speed.RunHooks},
	{"folders", "[-rounds N]", "folder books of 1,000 and 10,000 files", speed.RunFolders},
	{"follow", "[-rounds N]", "following anchors, and hooks, among 10,000 files", speed.RunFollow},
	{"replay", "[-commit N] [-v]", "where anchors are found after this repository's history", replay.Run},
	{"retrieval", "[-meaning] [-over BOOK] DIR", "how well search and recall rank the labelled sets in DIR", retrieval.Run},
	{"meaning", "[-only PART]", "what search by meaning costs", speed.RunMeaning},
}

func main() {
	at := slices.IndexFunc(modes, func(m mode) bool { return len(os.Args) > 1 && m.name == os.Args[1] })
	if at < 0 {
		fmt.Fprintln(os.Stderr, "Usage: scripts/bench MODE [ARGUMENTS]")
		for _, m := range modes {
			fmt.Fprintf(os.Stderr, "  %-24s %s\n", m.name+" "+m.arguments, m.summary)
		}
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := modes[at].run(ctx, os.Args[2:], os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintf(os.Stderr, "bench %s: %v\n", modes[at].name, err)
		os.Exit(1)
	}
}
