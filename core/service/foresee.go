package service

import (
	"context"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// CheckDecision returns the refusal that Decide would give the context's caller
// for a node of b, or nil. It asks no store.
func (s *Service) CheckDecision(ctx context.Context, b *book.Book, id book.ID, d Decision) error {
	w := Write{Slug: b.Slug()}
	if err := s.admit(ctx, &w); err != nil {
		return err
	}
	e := b.Edit(w.Actor, s.Now())
	if err := d.apply(e, id); err != nil {
		return err
	}
	_, _, err := e.Finish()
	return err
}

func (d Decision) apply(e *book.Editor, id book.ID) error {
	if d.Approve {
		return e.Accept(id, d.Force)
	}
	return e.Decline(id)
}

// CheckUndo returns the refusal that undoing a version would give the context's
// caller, or nil. It writes nothing. A commit too large to try cheaply is not tried.
func (s *Service) CheckUndo(ctx context.Context, slug string, version int64) error {
	if err := s.checkWrite(ctx, slug); err != nil {
		return err
	}
	page, err := s.History(ctx, slug, HistoryQuery{FromVersion: version, ToVersion: version, Limit: mostRewound, MaxBytes: PageBytes})
	if err != nil || page.Total > len(page.Entries) {
		return err
	}
	_, err = s.Write(ctx, Write{Slug: slug, DryRun: true}, func(tx *Tx) error {
		_, err := tx.Undo(version)
		return err
	})
	return err
}
