package service

import (
	"context"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Router is a store that leaves books, or part of its work, to other stores.
type Router interface {
	// Behind returns the next store for a book or, with "", for what belongs to no book.
	Behind(ctx context.Context, slug string) (Store, error)
}

// Ability returns the optional interface T of the store that keeps a book, and
// whether it has one. With "" it asks the main store. Unlike a type assertion,
// it looks behind a Router.
func Ability[T any](ctx context.Context, store Store, slug string) (ability T, found bool) {
	for {
		if ability, found = store.(T); found {
			return ability, true
		}
		router, routes := store.(Router)
		if !routes {
			return ability, false
		}
		next, err := router.Behind(ctx, slug)
		if err != nil {
			return ability, false // opening the book gives the same error
		}
		store = next
	}
}

// CommitChecker is the ability of a store that cannot take every sound edit. A dry run
// asks it. The Log that such a store passes on in Exclusively must have the ability too.
type CommitChecker interface {
	// CheckCommit returns the refusal that a commit of these changes would meet, and changes nothing.
	CheckCommit(ctx context.Context, before, after *book.Book, changes []book.Change) error
}

func (s *Service) checkCommit(ctx context.Context, log Log, before, after *book.Book, changes []book.Change) error {
	checker, found := log.(CommitChecker)
	if !found {
		checker, found = Ability[CommitChecker](ctx, s.store, before.Slug())
	}
	if !found {
		return nil
	}
	return checker.CheckCommit(ctx, before, after, changes)
}

// Folders is the ability of a store that keeps a book as files.
type Folders interface {
	// Folder describes a book's files as of its last CatchUp.
	Folder(ctx context.Context, slug string) (Folder, error)
}

// Folder describes the files of a book. The zero value is that of a stored book.
type Folder struct {
	// Path is the absolute path of the folder, or of the one file. Name is that
	// path as the user wrote it.
	Path, Name string
	// Missing is set while there is nothing at Path.
	Missing bool
	// Broken are the files that are left out of the book.
	Broken []BrokenFile
	// Files gives the absolute path of a note or a whole document, or "".
	Files func(book.ID) string
	// Ignored, unless nil, finds where git ignores any of the wanted notes. It runs git, so it is not for a read.
	Ignored func(ctx context.Context, wanted func(book.ID) bool) []IgnoredPath
}

// BrokenFile is a file that cannot be read as it is.
type BrokenFile struct {
	// Path starts with the folder's Name.
	Path    string
	Problem string
}

func (f BrokenFile) String() string { return f.Path + ": " + f.Problem }

// Problems names each broken file, and says what is wrong with it.
func (f Folder) Problems() (lines []string) {
	for _, file := range f.Broken {
		lines = append(lines, file.String())
	}
	return lines
}

// FileOf returns the absolute path of the file that holds a node of b, or "".
func (f Folder) FileOf(b *book.Book, id book.ID) string {
	for n := b.Node(id); n != nil && f.Files != nil; n = b.Node(n.Parent) {
		if file := f.Files(n.ID); file != "" {
			return file
		}
	}
	return ""
}

// FolderOf describes the files of a book that was just opened or listed. For a
// stored book it returns the zero Folder.
func (s *Service) FolderOf(ctx context.Context, slug string) Folder {
	folders, found := Ability[Folders](ctx, s.store, slug)
	if !found || !Sees(ctx, slug) {
		return Folder{}
	}
	folder, _ := folders.Folder(ctx, slug) // opening the book gives the same error
	return folder
}
