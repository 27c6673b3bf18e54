package folders

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	// filesTool is the tool that history names for what was done outside outline-mcp.
	filesTool   = "files"
	lockPoll    = 2 * time.Millisecond
	lockTimeout = time.Minute
)

func (s *Store) inTurn(ctx context.Context, fn func() error) error {
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	defer func() { <-s.turn }()
	return fn()
}

// locked runs fn while all other processes leave the folder and its mirror alone.
func (s *Store) locked(ctx context.Context, fn func(*lockedLog) error) error {
	return s.inTurn(ctx, func() error {
		if err := os.MkdirAll(s.Mirror(), 0o700); err != nil {
			return s.mirror.explain(err)
		}
		lock := flock.New(filepath.Join(s.Mirror(), "lock"))
		busy := fault.Unavailable.Errorf("another process has kept %s locked for %v. If it is suspended, let it go on or end it", s.files.Name, lockTimeout)
		waiting, stop := context.WithTimeoutCause(ctx, lockTimeout, busy)
		defer stop()
		if _, err := lock.TryLockContext(waiting, lockPoll); err != nil {
			return cmp.Or(context.Cause(waiting), s.mirror.explain(err))
		}
		defer func() { _ = lock.Close() }() // closing the file unlocks it, whatever else fails
		store, err := s.mirror.onDisk(ctx)
		if err != nil {
			return err
		}
		if err := s.files.Recover(); err != nil {
			return err
		}
		return fn(&lockedLog{mirror: store, store: s, durable: true})
	})
}

// lockedLog is the book as seen by the one who holds the lock.
type lockedLog struct {
	mirror service.Store
	store  *Store
	// durable is false for a mirror that stands in for the one on disk.
	durable bool
}

func (l *lockedLog) CommitAt(ctx context.Context, slug string, number int64) (service.Commit, error) {
	return l.mirror.CommitAt(ctx, slug, number)
}

func (l *lockedLog) History(ctx context.Context, slug string, q service.HistoryQuery) (service.HistoryPage, error) {
	return l.mirror.History(ctx, slug, q)
}

func (l *lockedLog) CatchUp(ctx context.Context, slug string, have book.Version) (service.Delta, error) {
	files := l.store.files
	files.Reload() // the last holder may have done the work
	if seen := files.Unchanged(); seen != nil {
		delta, err := l.mirror.CatchUp(ctx, slug, have)
		if err == nil && delta.Head.Version == seen.Version {
			l.worked()
			return delta, nil
		}
	}
	if _, err := l.follow(ctx); err != nil {
		return service.Delta{}, err
	}
	return l.mirror.CatchUp(ctx, slug, have)
}

func (l *lockedLog) worked() {
	if l.durable {
		l.store.mirror.dropStandIn()
	}
}

func (l *lockedLog) Commit(ctx context.Context, base book.Version, head service.BookInfo, c service.Commit) error {
	contents, err := l.followAt(ctx, base)
	if err != nil {
		return err
	}
	before := l.store.book
	after, err := before.Advance(head.Head, c.Changes)
	if err != nil {
		return err
	}
	commit := func() error { return l.mirror.Commit(ctx, base, head, c) }
	if err := l.store.files.Write(contents, before, after, c.Changes, commit); err != nil {
		return err
	}
	l.store.book = after
	_, _ = l.follow(ctx) // the write stands; this only spares the next call the work
	return nil
}

func (l *lockedLog) CheckCommit(ctx context.Context, before, after *book.Book, changes []book.Change) error {
	contents, err := l.followAt(ctx, before.Version())
	if err != nil {
		return err
	}
	return l.store.files.Check(contents, before, after, changes)
}

// followAt is follow for an edit that was made on a version, and fails if the files have left that.
func (l *lockedLog) followAt(ctx context.Context, base book.Version) (*markdown.Contents, error) {
	contents, err := l.follow(ctx)
	if err == nil && l.store.book.Version() != base {
		return nil, fault.Conflict.Errorf("%w in its files just now, so nothing was written. Try again.", service.ErrStale)
	}
	return contents, err
}

// follow takes what changed among the files into the mirror, as one commit.
func (l *lockedLog) follow(ctx context.Context) (*markdown.Contents, error) {
	files := l.store.files
	contents, err := files.Read(ctx)
	if err != nil {
		return nil, err
	}
	b, err := l.load(ctx)
	switch {
	case errors.Is(err, fault.NotFound):
		b, err = l.install(ctx, contents)
	case err == nil:
		b, err = l.advance(ctx, b, contents)
	}
	if err != nil {
		return nil, err
	}
	l.store.book = b
	l.worked()
	files.Remember(contents, b.Version(), l.durable)
	return contents, nil
}

func (l *lockedLog) load(ctx context.Context) (*book.Book, error) {
	have := l.store.book
	var version book.Version
	if have != nil {
		version = have.Version()
	}
	delta, err := l.mirror.CatchUp(ctx, l.store.files.Slug, version)
	if err != nil {
		return nil, err
	}
	var b *book.Book
	if delta.Whole || have == nil {
		b, err = book.Build(delta.Head, delta.Nodes)
	} else {
		b, err = have.Advance(delta.Head, delta.Changes)
	}
	if err != nil {
		return nil, l.store.mirror.explain(err)
	}
	return b, nil
}

func (l *lockedLog) install(ctx context.Context, contents *markdown.Contents) (*book.Book, error) {
	files, now := l.store.files, book.TimeOf(time.Now())
	settings := cmp.Or(contents.Settings, new(files.DefaultSettings()))
	b, err := contents.First(files.Slug, *settings, now)
	if err != nil {
		return nil, err
	}
	l.store.labelMirror()
	first := service.Commit{Version: b.Version(), At: now, Tool: filesTool}
	archive := service.Archive{Book: b, Commits: service.Each([]service.Commit{first}), Snapshots: service.Each[service.Snapshot](nil)}
	return b, l.mirror.Install(ctx, archive, false)
}

func (l *lockedLog) advance(ctx context.Context, b *book.Book, contents *markdown.Contents) (*book.Book, error) {
	now := book.TimeOf(time.Now())
	settings := cmp.Or(contents.Settings, new(b.Head().Settings))
	next, changes, err := contents.Follow(b, *settings, now)
	if err != nil || len(changes) == 0 {
		return next, err
	}
	commit := service.Commit{Version: next.Version(), At: now, Tool: filesTool, Changes: changes}
	return next, l.mirror.Commit(ctx, b.Version(), service.InfoOf(next), commit)
}
