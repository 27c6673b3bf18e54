// Package folders makes a store of a folder of Markdown files and its mirror, and
// routes each slug to its store.
package folders

import (
	"context"
	"errors"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Store keeps one book. The files are the truth, and a mirror in the embedded
// store supplies what they lack: versions, history and snapshots.
type Store struct {
	files  *markdown.BookFolder
	mirror *mirror
	turn   chan struct{} // callers in this process queue here rather than poll the lock

	// book is the mirror's, as of the last time that the lock was held.
	book *book.Book
}

var (
	_ service.Store         = (*Store)(nil)
	_ service.Router        = (*Store)(nil)
	_ service.Folders       = (*Store)(nil)
	_ service.CommitChecker = (*Store)(nil)
)

// Open returns the store of a folder. It reads and creates nothing yet.
func Open(options markdown.BookFolderOptions) (*Store, error) {
	files, err := markdown.NewBookFolder(options)
	if err != nil {
		return nil, err
	}
	return &Store{files: files, mirror: &mirror{folder: files.Private()}, turn: make(chan struct{}, 1)}, nil
}

// UpdateMirror takes in what changed among a folder's files. It keeps nothing in
// memory afterwards, and loads no book if nothing has changed.
func UpdateMirror(ctx context.Context, options markdown.BookFolderOptions) error {
	s, err := Open(options)
	if err != nil {
		return err
	}
	if s.files.Unchanged() == nil || s.mirror.forReading(ctx) == nil {
		_, err = s.durable(ctx)
	}
	return errors.Join(err, s.Close())
}

// Close releases the mirror.
func (s *Store) Close() error { return s.mirror.close() }

// Mirror returns the folder in which the mirror is kept.
func (s *Store) Mirror() string { return s.files.Private() }

// CatchUp implements service.Log. It first takes in what changed among the files.
func (s *Store) CatchUp(ctx context.Context, slug string, have book.Version) (delta service.Delta, err error) {
	if slug != s.files.Slug {
		return delta, errNoBook(slug)
	}
	if seen, log := s.files.Unchanged(), s.mirror.forReading(ctx); seen != nil && log != nil {
		if delta, err = log.CatchUp(ctx, slug, have); err == nil && delta.Head.Version == seen.Version {
			return delta, nil
		}
	}
	err = s.locked(ctx, func(l *lockedLog) (err error) {
		delta, err = l.CatchUp(ctx, slug, have)
		return err
	})
	if errors.Is(err, fault.Unavailable) {
		return s.catchUpInMemory(ctx, have)
	}
	return delta, err
}

// catchUpInMemory keeps a book readable while its mirror cannot be written, as
// in a sandbox or on a full disk.
func (s *Store) catchUpInMemory(ctx context.Context, have book.Version) (delta service.Delta, err error) {
	err = s.inTurn(ctx, func() (err error) {
		l := &lockedLog{mirror: s.mirror.standIn(), store: s}
		delta, err = l.CatchUp(ctx, s.files.Slug, have)
		return err
	})
	return delta, err
}

// Commit implements service.Log. It returns once the files are synced.
func (s *Store) Commit(ctx context.Context, base book.Version, head service.BookInfo, c service.Commit) error {
	return s.Exclusively(ctx, head.Slug, func(log service.Log) error { return log.Commit(ctx, base, head, c) })
}

// CheckCommit implements service.CommitChecker.
func (s *Store) CheckCommit(ctx context.Context, before, after *book.Book, changes []book.Change) error {
	return s.locked(ctx, func(l *lockedLog) error { return l.CheckCommit(ctx, before, after, changes) })
}

// Exclusively implements service.Locker.
func (s *Store) Exclusively(ctx context.Context, slug string, fn func(service.Log) error) error {
	if slug != s.files.Slug {
		return errNoBook(slug)
	}
	return s.locked(ctx, func(l *lockedLog) error { return fn(l) })
}

// Behind implements service.Router. It returns the mirror, for abilities that
// change no node, such as keeping vectors.
func (s *Store) Behind(ctx context.Context, _ string) (service.Store, error) {
	if log := s.mirror.forReading(ctx); log != nil && s.files.LastSeen() != nil {
		return log, nil
	}
	return s.current(ctx)
}

// current returns the mirror once it has caught up with the files.
func (s *Store) current(ctx context.Context) (service.Store, error) {
	var have book.Version
	if seen := s.files.LastSeen(); seen != nil {
		have = seen.Version
	}
	if _, err := s.CatchUp(ctx, s.files.Slug, have); err != nil {
		return nil, err
	}
	if log := s.mirror.forReading(ctx); log != nil {
		return log, nil
	}
	return nil, fault.Unavailable.Errorf("the mirror in %s was removed just now. Try again.", s.Mirror())
}

// Folder implements service.Folders.
func (s *Store) Folder(ctx context.Context, _ string) (service.Folder, error) {
	if s.files.LastSeen() == nil {
		if _, err := s.current(ctx); err != nil {
			return service.Folder{Path: s.files.Path, Name: s.files.Name}, err
		}
	}
	return s.files.LastSeen().Folder, nil
}

// CheckMirror reports why the book cannot be written, or damage to its mirror.
func (s *Store) CheckMirror(ctx context.Context) error {
	store, err := s.mirror.onDisk(ctx)
	if err != nil {
		return err
	}
	return store.Check(ctx)
}

func errNoBook(slug string) error { return fault.NotFound.Errorf("book '%s' not found", slug) }
