package importing

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// read takes in the whole input before the book is touched.
func (r Request) read(ctx context.Context, markdown mdimport.Reader, into *book.Book) (edit, error) {
	format, err := r.chooseFormat()
	switch {
	case err != nil:
		return nil, err
	case format == exchange.JSON:
		return r.readJSON(into)
	case markdown == nil:
		return nil, fault.Invalid.Errorf("this program was built without a Markdown reader: import JSON")
	}
	r.followTwin(into)
	return r.readMarkdown(ctx, markdown)
}

// followTwin reads a CLAUDE.md that is a link to the AGENTS.md beside it as that
// file, unless the book knows it by the link's name already.
func (r *Request) followTwin(into *book.Book) {
	if r.Files == nil || r.Source != "" || !mdimport.IsInstructions(r.Name) {
		return
	}
	target, err := fs.ReadLink(r.Files, r.Path)
	target = path.Clean(target)
	if err != nil || !mdimport.IsInstructions(target) {
		return
	}
	for n := range into.Nodes() {
		if n.Origin != nil && n.Origin.Source == r.Name {
			return
		}
	}
	r.Name, r.Path, r.FullPath = target, path.Join(path.Dir(r.Path), target), path.Join(path.Dir(r.FullPath), target)
}

func (r *Request) chooseFormat() (exchange.Format, error) {
	if r.Format != "" {
		return r.Format, nil
	}
	if r.Text != nil {
		return r.formatOfText()
	}
	info, err := fs.Stat(r.Files, r.Path)
	switch {
	case err != nil:
		return "", err
	case info.IsDir() || mdimport.IsMarkdown(r.Name) || mdimport.IsMarkdown(r.Source):
		return exchange.Markdown, nil
	case strings.EqualFold(path.Ext(r.Name), exchange.JSON.Extension()):
		return exchange.JSON, nil
	}
	return "", fault.GiveFormat.After(fault.Invalid.Errorf("cannot tell the format from its name, which does not end in .json, .md, .mdx or .mdc."))
}

func (r *Request) formatOfText() (exchange.Format, error) {
	if mdimport.IsMarkdown(r.Source) {
		return exchange.Markdown, nil
	}
	text := bufio.NewReader(r.Text)
	r.Text = text
	start, _ := text.Peek(text.Size()) // reading meets the same error
	start = bytes.TrimLeft(start, "\ufeff \t\r\n")
	if len(start) > 0 && start[0] != '{' {
		return "", fault.GiveFormat.After(fault.Invalid.Errorf(`it is no JSON export, which starts with "{".`))
	}
	return exchange.JSON, nil
}

func (r Request) readMarkdown(ctx context.Context, markdown mdimport.Reader) (edit, error) {
	if r.NewIDs {
		return nil, fault.Invalid.Errorf("new ids are for JSON; to import Markdown a second time as new nodes, give another source name")
	}
	source, err := r.parseMarkdown(ctx, markdown)
	return func(e *book.Editor, parent book.ID, result *Result) error {
		report, err := mdimport.Merge(e, source, mdimport.Options{Parent: parent, Force: r.Force})
		result.Top = report.Top
		result.describe = func(w service.Written, mostListed int) string {
			return report.Text(w.After, w.Changes, r.DryRun, mostListed)
		}
		return err
	}, err
}

func (r Request) parseMarkdown(ctx context.Context, markdown mdimport.Reader) (*mdimport.Source, error) {
	if r.Text != nil {
		text, err := io.ReadAll(r.Text)
		if err != nil {
			return nil, fmt.Errorf("read the text: %w", err)
		}
		return markdown.ReadText(r.Source, string(text))
	}
	options := mdimport.ReadOptions{Name: cmp.Or(r.Source, r.Name), FullPath: r.FullPath, SkipUnreadable: r.SkipUnreadable, Progress: r.Progress}
	if !r.Unbounded {
		options.MaxBytes = exchange.MaxFileBytes
	}
	source, err := markdown.ReadPath(ctx, r.Files, r.Path, options)
	if err == nil && r.Source == "" && r.Exists != nil {
		source.Site = mdimport.Locate(r.FullPath, r.Exists)
	}
	return source, err
}

func (r Request) readJSON(into *book.Book) (edit, error) {
	if r.Parent != "" || r.Source != "" {
		return nil, fault.Invalid.Errorf("parent and source are for format markdown; a JSON import replaces the whole book")
	}
	text := r.Text
	if text == nil {
		file, err := r.Files.Open(r.Path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if text, err = r.watch(file); err != nil {
			return nil, err
		}
	}
	document, err := exchange.ReadJSON(text, exchange.ReadOptions{NewIDs: r.NewIDs, Unbounded: r.Unbounded, Nodes: into.Len()})
	return func(e *book.Editor, _ book.ID, result *Result) error {
		report, err := document.Apply(e, r.Force)
		result.describe = func(w service.Written, _ int) string { return report.Text(w.Changes, r.DryRun) }
		return err
	}, err
}

// watch checks a JSON file before it is read, and reports the progress of reading it.
func (r Request) watch(file fs.File) (io.Reader, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fault.Invalid.Errorf("it is a folder, and a JSON export is one file")
	case !r.Unbounded:
		err = exchange.CheckFileSize(info.Size())
	}
	if r.Progress == nil {
		return file, err
	}
	return io.TeeReader(file, &counter{size: int(info.Size()), report: r.Progress}), err
}

type counter struct {
	read, size int
	report     func(done, total int)
}

func (c *counter) Write(p []byte) (int, error) {
	c.read += len(p)
	c.report(min(c.read, c.size), c.size)
	return len(p), nil
}
