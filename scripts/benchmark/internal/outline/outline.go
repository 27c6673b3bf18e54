// Package outline measures code outlines on the TypeScript sources of rxjs, side
// by side with ast-grep.
package outline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/product"
	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

const (
	rxjsPackage    = "rxjs@7.8.2"
	astGrepPackage = "@ast-grep/cli@0.51.3"

	coldRuns = 31
	servers  = 9
	repeats  = 11
)

// Run prints the cold time, the peak memory and the time of a repeated call.
func Run(ctx context.Context, arguments []string, out io.Writer) error {
	if len(arguments) > 0 {
		return errors.New("this mode takes no arguments")
	}
	binary, err := product.Build(ctx)
	if err != nil {
		return err
	}
	defer binary.Remove()
	rxjs, astGrep, err := install(ctx, binary.Scratch)
	if err != nil {
		return err
	}
	inRxjs := func(command *exec.Cmd) *exec.Cmd {
		command.Dir = rxjs
		return command
	}
	contenders := []*contender{
		{name: "ast-grep outline src", command: func() *exec.Cmd { return inRxjs(exec.CommandContext(ctx, astGrep, "outline", "src")) }},
		{name: "outline-mcp code src", command: func() *exec.Cmd { return inRxjs(binary.Command(ctx, "code", "src")) }},
		{name: "outline-mcp code --format signatures src", command: func() *exec.Cmd {
			return inRxjs(binary.Command(ctx, "code", "--format", "signatures", "src"))
		}},
	}
	fmt.Fprintf(out, "%s and %s. Medians of %d new processes each, taken in turn.\n\n", rxjsPackage, astGrepPackage, coldRuns)
	if err := printCold(contenders, out); err != nil {
		return err
	}
	fmt.Fprintf(out, "\nThe outline tool over stdio. Medians over %d servers, with %d repeats each.\n\n", servers, repeats)
	return printRepeated(func(flags ...string) *exec.Cmd { return inRxjs(binary.Command(ctx, flags...)) }, out)
}

// install returns rxjs's folder and ast-grep's native binary, without the Node
// launcher that would add to its time.
func install(ctx context.Context, dir string) (rxjs, astGrep string, err error) {
	npm := exec.CommandContext(ctx, "npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", rxjsPackage, astGrepPackage)
	if output, err := npm.CombinedOutput(); err != nil {
		return "", "", fmt.Errorf("npm install: %w\n%s", err, output)
	}
	modules := filepath.Join(dir, "node_modules")
	binaries, _ := filepath.Glob(filepath.Join(modules, "@ast-grep", "cli-*", "ast-grep"))
	if len(binaries) == 0 {
		return "", "", errors.New("npm has no ast-grep binary for this system")
	}
	return filepath.Join(modules, "rxjs"), binaries[0], os.Chmod(binaries[0], 0o700)
}

type contender struct {
	name      string
	command   func() *exec.Cmd
	wall, cpu []time.Duration
	peakMiB   float64
	printed   int
}

func (c *contender) run() error {
	var stdout, stderr bytes.Buffer
	command := c.command()
	command.Stdout, command.Stderr = &stdout, &stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w\n%s", c.name, err, &stderr)
	}
	c.wall = append(c.wall, time.Since(start))
	c.cpu = append(c.cpu, command.ProcessState.UserTime()+command.ProcessState.SystemTime())
	c.peakMiB, c.printed = max(c.peakMiB, peakMiB(command.ProcessState)), stdout.Len()
	if !bytes.Contains(stdout.Bytes(), []byte("switchMap")) {
		return fmt.Errorf("%s did not outline rxjs:\n%.500s", c.name, &stdout)
	}
	return nil
}

func printCold(contenders []*contender, out io.Writer) error {
	for range coldRuns {
		for _, c := range contenders {
			if err := c.run(); err != nil {
				return err
			}
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "command\ttime\tagainst ast-grep\tCPU time\tpeak memory\toutput")
	for _, c := range contenders {
		fmt.Fprintf(table, "%s\t%.1f ms\t%.2f\t%.1f ms\t%.1f MiB\t%d KB\n",
			c.name, median(c.wall), median(c.wall)/median(contenders[0].wall), median(c.cpu), c.peakMiB, c.printed/1000)
	}
	return table.Flush()
}

func printRepeated(server func(flags ...string) *exec.Cmd, out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "format\treply bound\tfirst call\trepeated\ttimes faster")
	for _, format := range []string{"llmtext", "signatures"} {
		for _, bound := range []string{"40000", "1000000"} {
			var first, later []time.Duration
			for range servers {
				times, err := callRepeatedly(server("--tools", "code", "--max-reply", bound), format)
				if err != nil {
					return err
				}
				first, later = append(first, times[0]), append(later, times[1:]...)
			}
			fmt.Fprintf(table, "%s\t%s\t%.1f ms\t%.2f ms\t%.1f\n", format, bound, median(first), median(later), median(first)/median(later))
		}
	}
	return table.Flush()
}

func callRepeatedly(server *exec.Cmd, format string) (times []time.Duration, err error) {
	client, err := stdio.Start(server)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, client.Close()) }()
	arguments := struct {
		Patterns []string `json:"patterns"`
		Format   string   `json:"format"`
	}{[]string{"src/**/*.ts"}, format}
	var first string
	for i := range 1 + repeats {
		start := time.Now()
		text, err := client.Call("outline", arguments)
		times = append(times, time.Since(start))
		if i == 0 {
			first = text
		}
		if err != nil || text != first {
			return nil, errors.Join(errors.New("a call did not answer as the first did"), err)
		}
	}
	return times, nil
}

// median is in milliseconds.
func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}
