package service

import (
	"context"
	"errors"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Write says who edits which book, and on what terms.
type Write struct {
	Slug  string
	Tool  string
	Actor book.Actor
	// IfVersion, unless 0, is the book version that the caller last saw. The
	// write is refused if a node that it changes changed after that,
	// or if a toc number then named another node.
	IfVersion int64
	// DryRun does everything but commit.
	DryRun bool
}

// Written is the outcome of a write. With no changes, After is Before.
type Written struct {
	Before, After *book.Book
	Changes       []book.Change
	// Version is the number of the book's version in the store: After's, or
	// Before's for a dry run.
	Version int64
	// Revised are the protected nodes whose update became, or already was, a
	// pending revision. Drafted are the new nodes that protection made drafts.
	Revised, Drafted []book.ID
}

// How long, and how often, a write asks a lost database what became of its commit.
const (
	doubtTimeout = 15 * time.Second
	doubtPause   = 100 * time.Millisecond
)

// Write is the one path by which a book changes: catch up, edit, check, commit.
// It returns once the commit is durable.
//
// If another process commits first, edit runs again on the newer book while
// other writers wait, with its references pinned to the nodes they first named.
// So edit must only set its results, never add to them, and must reach the store
// through tx alone.
func (s *Service) Write(ctx context.Context, w Write, edit func(tx *Tx) error) (Written, error) {
	if err := s.admit(ctx, &w); err != nil {
		return Written{}, err
	}

	warm := s.cache.acquire(w.Slug)
	defer s.cache.release(warm)
	if err := warm.writing.take(ctx); err != nil {
		return Written{}, err
	}
	defer warm.writing.give()

	// Loading comes first: under the store's lock it would hold up other writers.
	base, err := warm.current(ctx, s.store)
	if err != nil {
		return Written{}, s.explainMissing(ctx, w.Slug, err)
	}
	run := &writer{Write: w, service: s, warm: warm, edit: edit, base: base, pins: map[string]book.ID{}}
	err = run.attempt(ctx, s.store)
	if errors.Is(err, ErrStale) {
		err = run.takeTurn(ctx)
	}
	if errors.Is(err, ErrInDoubt) {
		err = run.resolveDoubt(ctx, err)
	}
	if err != nil {
		return Written{}, s.explainElsewhere(ctx, w.Slug, err)
	}
	if !w.DryRun {
		warm.publish(run.result.Before, run.result.After)
		s.embedder.noticeWrite(run.result.After)
	}
	return run.result, nil
}

// writer is one write, over all its attempts.
type writer struct {
	Write
	service *Service
	warm    *warmBook
	edit    func(*Tx) error
	base    *book.Book
	pins    map[string]book.ID
	result  Written
	// sent is the last commit handed to the store, unless it is known to have failed.
	sent book.Version
}

func (w *writer) attempt(ctx context.Context, log Log) error {
	now := w.service.Now()
	tx := &Tx{Editor: w.base.Edit(w.Actor, now), ctx: ctx, log: log, ifVersion: w.IfVersion, pins: w.pins}
	if err := tx.checkVersionExists(); err != nil {
		return err
	}
	if err := w.edit(tx); err != nil {
		return err
	}
	next, changes, err := tx.Finish()
	if err != nil {
		return err
	}
	if err := tx.checkUnchanged(changes); err != nil {
		return err
	}
	w.result = Written{Before: w.base, After: next, Changes: changes, Version: w.base.Version().Number}
	w.result.Revised, w.result.Drafted = tx.HeldForReview()
	if len(changes) == 0 {
		return nil
	}
	if w.DryRun {
		return w.service.checkCommit(ctx, log, w.base, next, changes)
	}
	w.sent, w.result.Version = next.Version(), next.Version().Number
	commit := Commit{Version: next.Version(), At: now, Tool: w.Tool, Author: w.Actor.Name, Changes: changes}
	err = log.Commit(ctx, w.base.Version(), InfoOf(next), commit)
	if errors.Is(err, ErrStale) {
		w.sent = book.Version{}
	}
	return err
}

// takeTurn tries again while other writers wait, so it cannot lose a second race.
func (w *writer) takeTurn(ctx context.Context) error {
	return w.service.store.Exclusively(ctx, w.Slug, func(log Log) error {
		current, err := w.warm.catchUp(ctx, log, w.base)
		if err != nil {
			return err
		}
		if w.sent != (book.Version{}) {
			if current.Version() == w.base.Version() {
				// The commit in doubt may still be on its way. Sent again under
				// the same id, it lands once whichever copy arrives first.
				return w.resend(ctx, log)
			}
			landed, err := log.CommitAt(ctx, w.Slug, w.sent.Number)
			if err != nil && !errors.Is(err, fault.NotFound) || landed.Version == w.sent {
				return err
			}
			w.sent = book.Version{}
		}
		w.base = current
		return w.attempt(ctx, log)
	})
}

func (w *writer) resend(ctx context.Context, log Log) error {
	r := w.result
	commit := Commit{Version: w.sent, At: r.Changes[0].At, Tool: w.Tool, Author: w.Actor.Name, Changes: r.Changes}
	return log.Commit(ctx, r.Before.Version(), InfoOf(r.After), commit)
}

// resolveDoubt finds out what became of a commit whose connection was lost, and
// completes the write exactly once.
func (w *writer) resolveDoubt(ctx context.Context, err error) error {
	err = retryWhileDown(ctx, err, func() error { return w.takeTurn(ctx) })
	if err != nil && w.sent != (book.Version{}) && !errors.Is(err, fault.NotFound) {
		return fault.SeeHistory.After(fault.Unavailable.Errorf("it is unknown whether this write was stored; once the database is back, check the history before sending it again: %w", err))
	}
	return err
}

// retryWhileDown repeats try, at first without a pause, while the store stays out of reach.
func retryWhileDown(ctx context.Context, err error, try func() error) error {
	timeout := time.NewTimer(doubtTimeout)
	defer timeout.Stop()
	for pause := time.Duration(0); errors.Is(err, ErrInDoubt) || errors.Is(err, fault.Unavailable); pause = doubtPause {
		select {
		case <-time.After(pause):
			err = try()
		case <-timeout.C:
			return err
		case <-ctx.Done():
			return err
		}
	}
	return err
}
