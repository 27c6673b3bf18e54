package service

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/meaning"
)

const (
	// gatherPause lets start-up, or a run of edits, pass before the model takes a core.
	gatherPause = 500 * time.Millisecond
	// After a failure the pause doubles, up to this.
	longestPause = 2 * time.Minute
)

// backlog is the books that may lack vectors.
type backlog struct {
	// worked is set while KeepEmbedded runs.
	worked atomic.Bool
	wake   chan struct{}
	// lastWrite is nil until the first.
	lastWrite atomic.Pointer[time.Time]

	mu      sync.Mutex
	seen    map[string]sighting
	due     map[string]bool
	failure error
	// refusals has the last warning about each book's refused notes. Only the worker uses it.
	refusals map[string]string
}

// sighting is what a book's vectors depend on.
type sighting struct {
	version book.Version
	space   *meaning.Space
}

// notice has a book embedded in the background, if it or the model is new. e may be nil.
func (e *embedder) notice(b *book.Book) {
	if e == nil || b == nil || !e.backlog.worked.Load() {
		return
	}
	l := &e.backlog
	now := sighting{b.Version(), e.space.Load()}
	l.mu.Lock()
	isNew := l.seen[b.Slug()] != now
	l.seen[b.Slug()] = now
	l.mu.Unlock()
	if isNew {
		l.add(b.Slug())
	}
}

// noticeWrite is notice for a book that this process has just written, or nil.
func (e *embedder) noticeWrite(b *book.Book) {
	if e != nil {
		e.backlog.lastWrite.Store(new(time.Now()))
		e.notice(b)
	}
}

// warmUp has the background work ask the model, with more patience than a search has.
// An endpoint such as Ollama stops loading its model when the caller gives up.
func (e *embedder) warmUp(b *book.Book) {
	if e.backlog.worked.Load() {
		e.backlog.add(b.Slug())
	}
}

// awaitLull leaves the processor to a run of writes, though not for ever.
func (l *backlog) awaitLull(ctx context.Context) {
	const lull, mostLulls = 50 * time.Millisecond, 60
	for range mostLulls {
		last := l.lastWrite.Load()
		if last == nil || time.Since(*last) >= lull || !sleep(ctx, lull) {
			return
		}
	}
}

func (l *backlog) add(slugs ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, slug := range slugs {
		l.due[slug] = true
	}
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *backlog) take() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	slugs := slices.Collect(maps.Keys(l.due))
	clear(l.due)
	return slugs
}

// bookFailure is a failure that only those who see the book may be told.
type bookFailure struct {
	error
	slug string
}

func (l *backlog) lastFailure(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if f, ofBook := errors.AsType[bookFailure](l.failure); ofBook && !Sees(ctx, f.slug) {
		return nil
	}
	return l.failure
}

// record returns whether this failure is the first in a row.
func (l *backlog) record(failure error) (first bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	first = failure != nil && l.failure == nil
	l.failure = failure
	return first
}

// KeepEmbedded embeds, in the background, the books that first names and then each
// that is read or written at a new version. It tries again after a failure, and
// tells warn of the first in a row, and of notes that the model refuses.
// It is called at most once; stop ends the work.
func (s *Service) KeepEmbedded(ctx context.Context, first func(context.Context) []string, warn func(error)) (stop func()) {
	if s.embedder == nil {
		return func() {}
	}
	l := &s.embedder.backlog
	l.seen, l.due, l.refusals = map[string]sighting{}, map[string]bool{}, map[string]string{}
	l.worked.Store(true)
	ctx, cancel := context.WithCancel(ctx)
	var working sync.WaitGroup
	working.Go(func() {
		if sleep(ctx, gatherPause) {
			l.add(first(ctx)...)
			s.workOffBacklog(ctx, warn)
		}
	})
	return func() {
		l.worked.Store(false)
		cancel()
		working.Wait()
	}
}

func (s *Service) workOffBacklog(ctx context.Context, warn func(error)) {
	l := &s.embedder.backlog
	for pause := gatherPause; ; {
		failure := s.embedInTurns(ctx, warn)
		if ctx.Err() != nil {
			return
		}
		if l.record(failure) {
			warn(failure)
		}
		if failure == nil {
			pause = gatherPause
		} else {
			pause = min(2*pause, longestPause)
		}
		select {
		case <-l.wake:
		case <-ctx.Done():
		}
		if !sleep(ctx, pause) {
			return
		}
	}
}

// embedInTurns gives each due book a batch in turn, so that a large one holds up no other.
func (s *Service) embedInTurns(ctx context.Context, warn func(error)) (failure error) {
	l := &s.embedder.backlog
	slugs := l.take()
	if len(slugs) == 0 {
		return nil
	}
	model, err := s.modelName(ctx)
	if err != nil {
		l.add(slugs...)
		return err
	}
	for len(slugs) > 0 {
		var unfinished []string
		for _, slug := range slugs {
			l.awaitLull(ctx)
			progress, err := s.embedBatch(ctx, slug, model)
			switch {
			case errors.Is(err, fault.NotFound):
			case err != nil:
				failure = bookFailure{err, slug}
				l.add(slug)
			case progress.Missing() > 0:
				unfinished = append(unfinished, slug)
			case progress.Refused > 0:
				s.warnOfRefusals(ctx, slug, model, warn)
			}
		}
		if len(unfinished) > 0 && failure == nil {
			l.record(nil)
			unfinished = append(unfinished, l.take()...)
		}
		slices.Sort(unfinished)
		slugs = slices.Compact(unfinished)
	}
	return failure
}

// warnOfRefusals does not repeat itself.
func (s *Service) warnOfRefusals(ctx context.Context, slug, model string, warn func(error)) {
	told := s.embedder.backlog.refusals
	refusal := refusalIn(s.refusedNotes(ctx, slug, model))
	if refusal != nil && refusal.Error() != told[slug] {
		told[slug] = refusal.Error()
		warn(refusal)
	}
}

// sleep returns false if ctx ended first.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}
