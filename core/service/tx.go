package service

import (
	"context"
	"errors"
	"fmt"
	"slices"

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
		return nil, fault.SeeContents.After(fault.Conflict.Errorf("another writer has just removed the node %s (id: %s).", book.Quote(ref), id))
	}
	if err := context.Cause(tx.ctx); err != nil {
		return nil, err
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
		return fault.ReadNode.After(fault.Conflict.Errorf("if_version %d is no version of book '%s', which is at version %d.", tx.ifVersion, tx.Base().Slug(), current))
	}
	return nil
}

func (tx *Tx) unchanged(n *book.Node, err error) (*book.Node, error) {
	if err == nil && tx.ifVersion > 0 && n.Version > tx.ifVersion {
		return nil, fault.ReadNode.After(fault.Conflict.Errorf("%s. %s (id: %s) changed in version %d, after if_version %d.",
			tx.Base().Number(n.ID), book.OneLine(n.Title), n.ID, n.Version, tx.ifVersion))
	}
	return n, err
}

// checkUnchanged holds every changed node to if_version, however the edit named it.
func (tx *Tx) checkUnchanged(changes []book.Change) error {
	for _, c := range changes {
		if c.Before == nil || tx.onlyLosesLinksToRemoved(c) {
			continue
		}
		if _, err := tx.unchanged(c.Before, nil); err != nil {
			return err
		}
	}
	return nil
}

// onlyLosesLinksToRemoved reports whether a change is the side effect of a removal.
func (tx *Tx) onlyLosesLinksToRemoved(c book.Change) bool {
	if c.After == nil || book.Differing(c.Before, c.After) != book.FieldLinks {
		return false
	}
	kept := slices.DeleteFunc(slices.Clone(c.Before.Links), func(l book.Link) bool {
		return tx.Base().Node(l.Target) != nil && tx.Book().Node(l.Target) == nil
	})
	return slices.Equal(kept, c.After.Links)
}

// checkNumber refuses a toc number that named another node at ifVersion.
func (tx *Tx) checkNumber(ref string, n *book.Node) error {
	b, number := tx.Base(), book.ParseReference(ref).Number
	if tx.ifVersion == 0 || tx.ifVersion == b.Version().Number || b.AtNumber(number) != n {
		return nil
	}
	if tx.seen == nil {
		changes, err := tx.changes(HistoryQuery{FromVersion: tx.ifVersion + 1, PlacesOnly: true})
		if err != nil {
			return err
		}
		if tx.seen, err = b.Rewind(tx.ifVersion, slices.DeleteFunc(changes, saysNothing)); err != nil {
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
	return fault.SeeContents.After(fault.Conflict.Errorf("toc number %s now names %s, but at if_version %d it named %s. Use the id.", number, book.Quote(n.Title), tx.ifVersion, meant))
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

// explainElsewhere adds to the refusal of an unknown node the book that holds
// it, or else the broken files that may.
func (s *Service) explainElsewhere(ctx context.Context, slug string, err error) error {
	failed, ok := errors.AsType[*unresolved](err)
	if !ok || !errors.Is(err, fault.NotFound) {
		return err
	}
	ref := book.ParseReference(failed.ref)
	if ref.Slug != "" && !Sees(ctx, ref.Slug) {
		return s.explainMissing(ctx, ref.Slug, err)
	}
	if ref.Slug != "" && ref.Slug != slug {
		return err
	}
	if !ref.Prefix.Valid() || ref.Slug != "" {
		return s.mentionBrokenFiles(ctx, slug, err)
	}
	found, _ := s.Locate(ctx, failed.ref) // only a hint; the refusal stands without it
	for _, hit := range found {
		if other := hit.Book.Slug(); other != slug {
			err = fmt.Errorf("%w That id is in book '%s', as %s. %s.", err, other, hit.Book.Number(hit.Node.ID), book.OneLine(hit.Node.Title))
			return fault.Advice{Step: fault.UseOtherBook, Book: other}.After(err)
		}
	}
	return s.mentionBrokenFiles(ctx, slug, err)
}
