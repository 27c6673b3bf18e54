package service

import (
	"context"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// ResolvePast is Resolve for a node whose history is wanted, so an id also names
// one that was removed. A whole id is taken as it is. The first digits of one
// are looked for among the book's last 10,000 changes.
func (s *Service) ResolvePast(ctx context.Context, b *book.Book, text string) (book.ID, error) {
	ref := book.ParseReference(text)
	if id, whole := wholeID(b, ref); whole {
		return id, nil
	}
	n, err := s.Resolve(ctx, b, text)
	switch {
	case err == nil:
		return n.ID, nil
	case fault.AdviceOf(err).Step == fault.SeeNodePast:
		return s.removedNode(ctx, b, ref)
	}
	return book.Root, err
}

// ResolveOrGone is Resolve for the target of a link, so a whole id also names a node that was removed.
func (tx *Tx) ResolveOrGone(text string) (book.ID, error) {
	if id, whole := wholeID(tx.Base(), book.ParseReference(text)); whole {
		return id, nil
	}
	n, err := tx.Resolve(text)
	if err != nil {
		return book.Root, err
	}
	return n.ID, nil
}

// wholeID returns the id that a reference spells out, unless it names another book.
func wholeID(b *book.Book, ref book.Reference) (id book.ID, whole bool) {
	id, whole = ref.Prefix.ID()
	return id, whole && id != book.Root && (ref.Slug == "" || ref.Slug == b.Slug())
}

func (s *Service) removedNode(ctx context.Context, b *book.Book, ref book.Reference) (book.ID, error) {
	var ids []book.ID
	first, last := ref.Prefix.Range()
	q := HistoryQuery{ToVersion: b.Version().Number, NewestFirst: true}
	cut, err := s.skim(ctx, b.Slug(), q, func(_ int, entry Entry) {
		id := entry.Node
		hasPrefix := id.Compare(first) >= 0 && id.Compare(last) <= 0
		if hasPrefix && id != book.Root && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	})
	quoted := book.Quote(ref.Text)
	switch {
	case err != nil:
		return book.Root, err
	case len(ids) == 1:
		return ids[0], nil
	case len(ids) > 1:
		return book.Root, fault.Invalid.Errorf("Ambiguous ID prefix %s: %d removed nodes have it, such as %s and %s. Give more digits.", quoted, len(ids), ids[0], ids[1])
	case cut:
		return book.Root, fault.NotFound.Errorf("No node found matching id %s in book '%s' or its last %d changes. One that was removed earlier needs its full id.", quoted, b.Slug(), mostSkimmed)
	}
	return book.Root, fault.NotFound.Errorf("No node found matching id %s in book '%s' or its history.", quoted, b.Slug())
}
