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
	{"retrieval", "DIR", "how well search ranks the labelled sets in DIR", retrieval.Run},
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
