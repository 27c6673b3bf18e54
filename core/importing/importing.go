// Package importing brings a JSON export or Markdown into a book: it chooses the
// format, reads the whole input, creates the book if asked, and makes one commit.
package importing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Input is a file or folder, or else a text.
type Input struct {
	// Path names the file or folder in Files, and Name is what it is called.
	Files      fs.FS
	Path, Name string
	// FullPath is its absolute path, with slashes, and Exists reports whether
	// there is anything at such a path. They keep two sources of one name apart.
	FullPath string
	Exists   func(fullPath string) bool
	Text     io.Reader
	// Label names the input in a refusal.
	Label string
}

// Request says what to import where.
type Request struct {
	Input
	Book service.BookChoice
	// Create makes the book if it does not exist.
	Create bool
	// Format is by default that of the input's name, or JSON for a text that starts like it.
	Format exchange.Format
	// Parent and Source are for Markdown: the node to add under, and the name by
	// which a later import knows this one.
	Parent, Source string
	// NewIDs is for JSON.
	NewIDs bool
	// Force accepts the export of a section, and overwrites edits made in the book.
	Force, DryRun bool
	// SkipUnreadable lets in the rest of a folder, some of whose files cannot be read.
	SkipUnreadable bool
	// By is the author, if that is not the caller.
	By string
	// Unbounded lifts the limit of exchange.MaxFileBytes.
	Unbounded bool
	// Progress, unless nil, is told how much of the input has been read.
	Progress func(done, total int)
}

// Result is what an import did, or in a dry run would do.
type Result struct {
	service.Written
	Created bool
	// Top are the nodes at which imported Markdown starts.
	Top []book.ID

	describe func(written service.Written, mostListed int) string
}

// Text describes the import, naming at most so many of the notes that it kept.
func (r Result) Text(mostListed int) string { return r.describe(r.Written, mostListed) }

// edit applies an input that has been read. It may run twice.
type edit func(e *book.Editor, parent book.ID, result *Result) error

// Import carries out a request. markdown may be nil where only JSON is imported.
func Import(ctx context.Context, books *service.Service, markdown mdimport.Reader, r Request) (Result, error) {
	if !r.DryRun {
		if err := service.CheckWritable(ctx); err != nil {
			return Result{}, err
		}
	}
	b, isNew, err := r.target(ctx, books)
	if err != nil {
		return Result{}, err
	}
	apply, err := r.read(ctx, markdown, b)
	result := Result{Created: isNew}
	if err == nil {
		result.Written, err = r.store(ctx, books, b, apply, &result)
	}
	if fault.KindOf(err) == fault.Unavailable {
		return Result{}, fmt.Errorf("Import of %s failed: %w", r.Label, err) // a lost commit may yet have landed
	}
	if err != nil {
		return Result{}, fmt.Errorf("Import of %s failed, and nothing changed: %w", r.Label, err)
	}
	return result, nil
}

// target returns the book to import into. A new one is not stored yet.
func (r Request) target(ctx context.Context, books *service.Service) (b *book.Book, isNew bool, err error) {
	r.Book.Refs = append([]string{r.Parent}, r.Book.Refs...)
	b, err = books.OpenChosen(ctx, r.Book)
	if !r.Create || !errors.Is(err, fault.NotFound) {
		return b, false, err
	}
	slug, err := books.ChooseBook(ctx, r.Book)
	if errors.Is(err, fault.NotFound) {
		slug, err = r.Book.Name() // a number that is not on the shelf, such as a year
	}
	if err != nil {
		return nil, false, err
	}
	if r.Parent != "" {
		return nil, false, fault.NotFound.Errorf("there is no book '%s' yet, so the parent names no node: leave it out, or check the slug", slug)
	}
	b, err = book.New(slug, slug, book.DefaultDepth)
	return b, true, err
}

func (r Request) store(ctx context.Context, books *service.Service, b *book.Book, apply edit, result *Result) (service.Written, error) {
	write := service.Write{Slug: b.Slug(), Tool: "import", Actor: book.Actor{Name: r.By}, DryRun: r.DryRun}
	if result.Created && r.DryRun {
		e := b.Edit(write.Actor, books.Now())
		applyErr := apply(e, book.Root, result)
		after, changes, err := e.Finish()
		return service.Written{Before: b, After: after, Changes: changes}, cmp.Or(applyErr, err)
	}
	if result.Created {
		if err := books.Create(ctx, write, b); err != nil {
			return service.Written{}, err
		}
	}
	written, err := books.Write(ctx, write, func(tx *service.Tx) error {
		if r.Parent == "" {
			return apply(tx.Editor, book.Root, result)
		}
		parent, err := tx.Resolve(r.Parent)
		if err != nil {
			return err
		}
		return apply(tx.Editor, parent.ID, result)
	})
	if err != nil && result.Created {
		// Without force, this spares a book that anyone has written to since.
		_, deleteErr := books.Delete(context.WithoutCancel(ctx), write, false)
		err = errors.Join(err, deleteErr)
	}
	return written, err
}
