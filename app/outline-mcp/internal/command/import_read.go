package command

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// standardStream is the path that means stdin or stdout.
const standardStream = "-"

// readImport reads the whole source before the book is touched. into is nil for a new book.
func readImport(ctx context.Context, cmd *cli.Command, path string, into *book.Book) (importer, error) {
	var info fs.FileInfo
	if path != standardStream {
		var err error
		if info, err = os.Stat(path); err != nil {
			return nil, err
		}
	}
	format, err := importFormat(cmd, path, info != nil && info.IsDir())
	if err != nil {
		return nil, err
	}
	bar := startProgress("Reading")
	defer bar.stop()
	if format == exchange.JSON {
		return readJSONImport(cmd, path, into, bar)
	}
	if cmd.Bool(flagNewIDs) {
		return nil, fault.Invalid.Errorf("--%s is for JSON; to import Markdown a second time as new nodes, pass another --%s", flagNewIDs, flagSource)
	}
	source, err := readMarkdown(ctx, path, cmd.String(flagSource), bar)
	return &markdownImport{source: source, force: cmd.Bool(flagForce)}, err
}

func importFormat(cmd *cli.Command, path string, isFolder bool) (exchange.Format, error) {
	switch {
	case cmd.String(flagFormat) != "":
		return exchange.ParseFormat(cmd.String(flagFormat))
	case isFolder || mdimport.IsMarkdown(path) || mdimport.IsMarkdown(cmd.String(flagSource)):
		return exchange.Markdown, nil
	case strings.EqualFold(filepath.Ext(path), exchange.JSON.Extension()):
		return exchange.JSON, nil
	}
	return "", fault.Invalid.Errorf("its name does not tell the format: pass --%s json or --%[1]s markdown", flagFormat)
}

func readMarkdown(ctx context.Context, path, name string, bar *progress) (*mdimport.Source, error) {
	if path == standardStream {
		text, err := io.ReadAll(os.Stdin)
		if err != nil {
			return nil, fmt.Errorf("read stdin: %w", err)
		}
		return markdown.Reader{}.ReadText(name, string(text))
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	folder, entry := filepath.Split(absolute)
	return markdown.Reader{}.ReadPath(ctx, os.DirFS(folder), cmp.Or(entry, "."), mdimport.ReadOptions{Name: name, Progress: bar.set})
}

func readJSONImport(cmd *cli.Command, path string, into *book.Book, bar *progress) (importer, error) {
	if cmd.String(flagParent) != "" || cmd.String(flagSource) != "" {
		return nil, fault.Invalid.Errorf("--%s and --%s are for Markdown; a JSON import replaces the whole book", flagParent, flagSource)
	}
	file := os.Stdin
	if path != standardStream {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	options := exchange.ReadOptions{NewIDs: cmd.Bool(flagNewIDs), Unbounded: true}
	if into != nil {
		options.Nodes = into.Len()
	}
	document, err := exchange.ReadJSON(&countingReader{source: file, size: int(info.Size()), bar: bar}, options)
	return &jsonImport{document: document, force: cmd.Bool(flagForce)}, err
}

// countingReader moves a bar as it is read.
type countingReader struct {
	source     io.Reader
	read, size int
	bar        *progress
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	r.read += n
	r.bar.set(min(r.read, r.size), r.size)
	return n, err
}
