package command

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/wholefile"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/wiring"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
)

const flagOut = "out"

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:  "export",
		Usage: "write a book as JSON, as one Markdown file, as a folder, or into an AGENTS.md",
		Description: `Formats:
  json      the whole book, for a backup that import reads; to stdout by default
  markdown  one checklist to read; to stdout by default
  folder    a file a node, for git and Obsidian, that import reads; to ./SLUG by default
  agents    the injected rules, between two markers; into ./AGENTS.md by default

` + examples("outline-mcp export --book team --out team.json", "outline-mcp export --book team --format folder --out docs/team"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: flagFormat, Usage: "the `FORMAT`: json, markdown, folder or agents (default: json)"},
			&cli.StringFlag{Name: flagOut, Usage: "the `PATH` to write, or - for stdout"},
			&cli.BoolFlag{Name: flagForce, Usage: "folder: overwrite exported files whose changes were not imported, or another book's export"},
			&cli.BoolFlag{Name: flagCheck, Usage: "agents: write nothing, and exit 1 if the file is not up to date"},
		},
		Action: withStore(0, 0, exportBook),
	}
}

func exportBook(ctx context.Context, w *workspace) error {
	format, out := strings.ToLower(strings.TrimSpace(w.cmd.String(flagFormat))), w.cmd.String(flagOut)
	toStdout := out == "" || out == standardStream
	// A name such as AGENTS.md is not guessed from: the wrong format would overwrite it.
	if format == "" && !toStdout && !strings.EqualFold(filepath.Ext(out), exchange.JSON.Extension()) {
		return misuse(w.cmd, "say what to write to %s: pass --%s json, markdown, folder or agents", out, flagFormat)
	}
	if w.cmd.Bool(flagCheck) && (format != "agents" || out == standardStream) {
		return misuse(w.cmd, "--%s compares a file with the rules: it needs --%s agents, and no --%s -", flagCheck, flagFormat, flagOut)
	}
	var write func(*book.Book) error
	switch format = cmp.Or(format, string(exchange.JSON)); format {
	case string(exchange.JSON), string(exchange.Markdown):
		write = func(b *book.Book) error {
			if toStdout {
				stdout := bufio.NewWriter(os.Stdout)
				return cmp.Or(exchange.Write(stdout, b, exchange.Format(format), exchange.Selection{}), stdout.Flush())
			}
			return exportFile(b, exchange.Format(format), out)
		}
	case "folder":
		if out == standardStream {
			return misuse(w.cmd, "a folder cannot go to stdout: give --%s a path", flagOut)
		}
		write = func(b *book.Book) error { return w.exportFolder(ctx, b, cmp.Or(out, b.Slug())) }
	case "agents":
		write = func(b *book.Book) error { return exportAgents(b, cmp.Or(out, "."), w.cmd.Bool(flagCheck)) }
	default:
		return misuse(w.cmd, "unknown format %s: use json, markdown, folder or agents", book.Quote(format))
	}
	b, err := w.openBook(ctx)
	if err != nil {
		return err
	}
	for _, warning := range w.Books.BrokenFileWarnings(ctx, b) {
		fmt.Fprintln(os.Stderr, warning)
	}
	return write(b)
}

func namesFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1])
}

func exportFile(b *book.Book, format exchange.Format, out string) error {
	if namesFolder(out) {
		out = filepath.Join(out, exchange.FileName(b, book.Root, format))
	}
	path, err := stores.ExpandPath(out)
	if err != nil {
		return err
	}
	bar := startProgress("Writing")
	err = wholefile.Write(path, func(w io.Writer) error { return exchange.Write(w, b, format, exchange.Selection{}) })
	bar.stop()
	if err != nil {
		return err
	}
	return printText("Book dumped to: " + out)
}

// isReadFrom reports whether the book in a folder would take in the files at a path, which need not exist.
func isReadFrom(folder, path string) bool {
	top, err := os.Stat(folder)
	if err != nil {
		return false
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	for path, err = filepath.Abs(path); err == nil; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, top) {
			return true
		}
		if path == filepath.Dir(path) || strings.HasPrefix(filepath.Base(path), ".") {
			break // a book skips what is hidden
		}
	}
	return false
}

func (w *workspace) exportFolder(ctx context.Context, b *book.Book, out string) error {
	if own := w.Books.FolderOf(ctx, b.Slug()); own.Path != "" && isReadFrom(own.Path, out) {
		return fault.Invalid.Errorf("book '%s' is the folder %s already, and an export into it would double or rewrite its files: give --%s a path outside it", b.Slug(), own.Name, flagOut)
	}
	bar := startProgress("Writing")
	done, err := markdown.WriteFolder(ctx, b, out, markdown.FolderOptions{
		Force: w.cmd.Bool(flagForce), Progress: bar.set, Records: wiring.ExportRecords(),
		Past: func(id book.ID) iter.Seq2[*book.Node, error] { return w.Books.Past(ctx, b.Slug(), id) },
	})
	bar.stop()
	if err != nil {
		return err
	}
	text := fmt.Sprintf("Exported book '%s' to %s: %s written, %d unchanged, %d removed.", b.Slug(), out, report.Count(done.Written, "file"), done.Unchanged, done.Removed)
	if done.Foreign > 0 {
		text += fmt.Sprintf("\nLeft alone: %s.", report.Count(done.Foreign, "other Markdown file"))
	}
	return printText(text)
}
