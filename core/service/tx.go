package service

import (
	"context"
	"errors"
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Tx is one attempt at a write: an editor, and references that are resolved
// against the book as it was before the first edit.
type Tx struct {
	*book.Editor
	ctx       context.Context
	log       Log
	ifVersion int64
	pins      map[string]book.ID
	seen      *book.Book // the book at ifVersion, once a toc number needs it
}

// Target resolves a reference to a node that the write will change.
func (tx *Tx) Target(ref string) (*book.Node, error) { return tx.unchanged(tx.Resolve(ref)) }

// TargetID is Target for a batch: it takes ids only.
func (tx *Tx) TargetID(ref string) (*book.Node, error) { return tx.unchanged(tx.ResolveID(ref)) }

// Resolve resolves a reference to a node that the write only points at, such as a parent.
func (tx *Tx) Resolve(ref string) (*book.Node, error) { return tx.pin(ref, tx.Base().Resolve) }

// ResolveID is Resolve for a batch: it takes ids only.
func (tx *Tx) ResolveID(ref string) (*book.Node, error) { return tx.pin(ref, tx.Base().ResolveID) }

func (tx *Tx) pin(ref string, resolve func(string) (*book.Node, error)) (*book.Node, error) {
	if id, pinned := tx.pins[ref]; pinned {
		if n := tx.Base().Node(id); n != nil {
			return n, nil
		}
		return nil, fault.Conflict.Errorf("another writer has just removed the node %s (id: %s). Run toc to see the book as it is now.", book.Quote(ref), id)
	}
	n, err := resolve(ref)
	if err != nil {
		return nil, &unresolved{ref, err}
	}
	if err := tx.checkNumber(ref, n); err != nil {
		return nil, err
	}
	tx.pins[ref] = n.ID
	return n, nil
}

func (tx *Tx) checkVersionExists() error {
	if current := tx.Base().Version().Number; tx.ifVersion < 0 || tx.ifVersion > current {
		return fault.Conflict.Errorf("if_version %d is no version of book '%s', which is at version %d. Read the node again with node_get.", tx.ifVersion, tx.Base().Slug(), current)
	}
	return nil
}

func (tx *Tx) unchanged(n *book.Node, err error) (*book.Node, error) {
	if err == nil && tx.ifVersion > 0 && n.Version > tx.ifVersion {
		return nil, fault.Conflict.Errorf("%s. %s (id: %s) changed in version %d, after if_version %d. Read it again with node_get, then retry.",
			tx.Base().Number(n.ID), book.OneLine(n.Title), n.ID, n.Version, tx.ifVersion)
	}
	return n, err
}

// checkRemovals keeps a removal from taking descendants that the caller has not seen.
func (tx *Tx) checkRemovals(changes []book.Change) error {
	for _, c := range changes {
		if c.Before != nil && c.After == nil {
			if _, err := tx.unchanged(c.Before, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkNumber refuses a toc number that named another node at ifVersion.
func (tx *Tx) checkNumber(ref string, n *book.Node) error {
	b, number := tx.Base(), book.ParseReference(ref).Number
	if tx.ifVersion == 0 || tx.ifVersion == b.Version().Number || b.AtNumber(number) != n {
		return nil
	}
	if tx.seen == nil {
		changes, err := tx.changes(HistoryQuery{FromVersion: tx.ifVersion + 1})
		if err != nil {
			return err
		}
		if tx.seen, err = b.Rewind(tx.ifVersion, changes); err != nil {
			return err
		}
	}
	then := tx.seen.AtNumber(number)
	if then != nil && then.ID == n.ID {
		return nil
	}
	meant := "no node"
	if then != nil {
		meant = fmt.Sprintf("%s (id: %s)", book.Quote(then.Title), then.ID)
	}
	return fault.Conflict.Errorf("toc number %s now names %s, but at if_version %d it named %s. Run toc again, or use the id.", number, book.Quote(n.Title), tx.ifVersion, meant)
}

// changes reads history up to the version being edited, oldest first.
func (tx *Tx) changes(q HistoryQuery) ([]book.Change, error) {
	if q.ToVersion == 0 {
		q.ToVersion = tx.Base().Version().Number
	}
	page, err := tx.log.History(tx.ctx, tx.Base().Slug(), q)
	changes := make([]book.Change, len(page.Entries))
	for i, entry := range page.Entries {
		changes[i] = entry.Change
	}
	return changes, err
}

// unresolved is a reference that failed, kept so that other books can be
// searched for it once the write has let go of the store.
type unresolved struct {
	ref string
	error
}

func (u *unresolved) Unwrap() error { return u.error }

// explainElsewhere adds to the refusal of an unknown id the book that holds it.
func (s *Service) explainElsewhere(ctx context.Context, slug string, err error) error {
	failed, ok := errors.AsType[*unresolved](err)
	if !ok || !errors.Is(err, fault.NotFound) {
		return err
	}
	ref := book.ParseReference(failed.ref)
	if !ref.Prefix.Valid() || ref.Slug != "" {
		return err
	}
	found, _ := s.Locate(ctx, failed.ref) // only a hint; the refusal stands without it
	for _, hit := range found {
		if other := hit.Book.Slug(); other != slug {
			return fmt.Errorf("%w That id is in book '%s', as %s. %s: pass book: %q, or call select_book with it",
				err, other, hit.Book.Number(hit.Node.ID), book.OneLine(hit.Node.Title), other)
		}
	}
	return err
}
