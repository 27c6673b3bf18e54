package command

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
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
	var write func(*book.Book) error
	switch format = cmp.Or(format, string(exchange.JSON)); format {
	case string(exchange.JSON), string(exchange.Markdown):
		write = func(b *book.Book) error {
			if toStdout {
				stdout := bufio.NewWriter(os.Stdout)
				return cmp.Or(exchange.Write(stdout, b, exchange.Format(format), exchange.Selection{}), stdout.Flush())
			}
			return w.exportFile(ctx, b, format, out)
		}
	case "folder":
		if out == standardStream {
			return misuse(w.cmd, "a folder cannot go to stdout: give --%s a path", flagOut)
		}
		write = func(b *book.Book) error { return w.exportFolder(ctx, b, cmp.Or(out, b.Slug())) }
	case "agents":
		write = func(b *book.Book) error { return exportAgents(b, cmp.Or(out, ".")) }
	default:
		return misuse(w.cmd, "unknown format %s: use json, markdown, folder or agents", book.Quote(format))
	}
	b, err := w.openBook(ctx)
	if err != nil {
		return err
	}
	return write(b)
}

func namesFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1])
}

// exportFile goes through the dump tool, for its atomic write and its care for other files.
func (w *workspace) exportFile(ctx context.Context, b *book.Book, format, out string) error {
	folder, name := filepath.Split(out)
	if namesFolder(out) {
		folder, name = out, ""
	}
	arguments, err := json.Marshal(struct {
		Book      string `json:"book"`
		Format    string `json:"format"`
		OutputDir string `json:"output_dir"`
		Filename  string `json:"filename,omitempty"`
	}{b.Slug(), format, cmp.Or(folder, "."), name})
	if err != nil {
		return err
	}
	options := w.serverOptions()
	options.ReadOnly, options.FilesDir = false, "" // both bind a client, not the person who names the path
	server, err := mcp.New(options)
	if err != nil {
		return err
	}
	bar := startProgress("Writing")
	result := server.Call(ctx, "dump", arguments)
	bar.stop()
	if result.IsError {
		return errors.New(result.Text)
	}
	return printText(result.Text)
}

func (w *workspace) exportFolder(ctx context.Context, b *book.Book, out string) error {
	bar := startProgress("Writing")
	report, err := markdown.WriteFolder(ctx, b, out, markdown.FolderOptions{
		Force: w.cmd.Bool(flagForce), Progress: bar.set,
		Past: func(id book.ID) iter.Seq2[*book.Node, error] { return w.books.Past(ctx, b.Slug(), id) },
	})
	bar.stop()
	if err != nil {
		return err
	}
	text := fmt.Sprintf("Exported book '%s' to %s: %d files written, %d unchanged, %d removed.", b.Slug(), out, report.Written, report.Unchanged, report.Removed)
	if report.Foreign > 0 {
		text += fmt.Sprintf("\n%d other Markdown files there were left alone.", report.Foreign)
	}
	return printText(text)
}

func exportAgents(b *book.Book, out string) error {
	if out == standardStream {
		return printText(markdown.RuleBlock(b))
	}
	if namesFolder(out) {
		out = filepath.Join(out, "AGENTS.md")
	}
	changed, err := markdown.WriteAgents(b, out)
	if err != nil {
		return err
	}
	rules := len(b.Injected())
	text := fmt.Sprintf("Wrote %d injected rules of book '%s' to %s.", rules, b.Slug(), out)
	if !changed {
		text = fmt.Sprintf("%s is up to date with the %d injected rules of book '%s'.", out, rules, b.Slug())
	}
	if rules == 0 {
		text += "\nA rule is an active node with the property inject=true."
	}
	return printText(text)
}
