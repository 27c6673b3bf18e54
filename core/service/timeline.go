package service

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Event is a history entry with what it takes to tell it.
type Event struct {
	Entry
	// Earlier and Later are the book's tree before and after the commit: good for
	// toc numbers, not for content. They are set for a move, unless it lies too far
	// back to work them out cheaply.
	Earlier, Later *book.Book
	// Snapshots are the labels of the snapshots taken after this entry and before
	// the next. They are set when the whole book's history is read newest first.
	Snapshots []string
}

// mostRewound bounds the changes that are taken back to find a move's toc numbers.
const mostRewound = 1000

// PageBytes is a HistoryQuery's MaxBytes for a page that is to be shown.
const PageBytes = 16 << 20

// Timeline is History up to the version of b, as events, and their total.
func (s *Service) Timeline(ctx context.Context, b *book.Book, q HistoryQuery) (events []Event, total int, err error) {
	if current := b.Version().Number; q.ToVersion == 0 || q.ToVersion > current {
		q.ToVersion = current
	}
	page, err := s.History(ctx, b.Slug(), q)
	if err != nil || len(page.Entries) == 0 {
		return nil, page.Total, err
	}
	for _, entry := range page.Entries {
		events = append(events, Event{Entry: entry})
	}
	if err = s.placeMoves(ctx, b, events); err == nil && q.NewestFirst && q.Node == book.Root {
		err = s.placeSnapshots(ctx, b.Slug(), events)
	}
	return events, page.Total, err
}

// Past yields the states that a node had before each of its changes, newest first.
func (s *Service) Past(ctx context.Context, slug string, id book.ID) iter.Seq2[*book.Node, error] {
	return func(yield func(*book.Node, error) bool) {
		q := HistoryQuery{Node: id, NewestFirst: true, Limit: 20, MaxBytes: PageBytes}
		for {
			page, err := s.History(ctx, slug, q)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, e := range page.Entries {
				if e.Before != nil && !yield(e.Before, nil) {
					return
				}
			}
			q.Offset += len(page.Entries)
			if len(page.Entries) == 0 || q.Offset >= page.Total {
				return
			}
		}
	}
}

// mostSkimmed bounds a search of the history for what stores do not index.
const mostSkimmed = 10_000

// skim shows visit the first entries of q without their texts, and reports whether there were more.
func (s *Service) skim(ctx context.Context, slug string, q HistoryQuery, visit func(offset int, entry Entry)) (cut bool, err error) {
	const atOnce = 1000
	q.Offset, q.Limit, q.MaxBytes, q.PlacesOnly = 0, atOnce, 0, true
	for ; q.Offset < mostSkimmed; q.Offset += atOnce {
		page, err := s.History(ctx, slug, q)
		if err != nil {
			return false, err
		}
		for i, entry := range page.Entries {
			visit(q.Offset+i, entry)
		}
		if q.Offset+atOnce >= page.Total {
			return false, nil
		}
	}
	return true, nil
}

// saysNothing reports whether a change was read for its places, and the node kept its own.
func saysNothing(c book.Change) bool { return c.Node != book.Root && c.Latest() == nil }

// placeMoves rewinds b commit by commit, since history holds order keys and not positions.
func (s *Service) placeMoves(ctx context.Context, b *book.Book, events []Event) error {
	moves := map[int64][]*Event{}
	oldest := b.Version().Number
	for i, e := range events {
		near := e.Version > max(1, b.Version().Number-mostRewound)
		if near && e.Before != nil && e.After != nil && book.Differing(e.Before, e.After).Has(book.FieldPosition) {
			moves[e.Version], oldest = append(moves[e.Version], &events[i]), min(oldest, e.Version)
		}
	}
	if len(moves) == 0 {
		return nil
	}
	page, err := s.History(ctx, b.Slug(), HistoryQuery{FromVersion: oldest, ToVersion: b.Version().Number, NewestFirst: true, Limit: mostRewound, PlacesOnly: true})
	if err != nil {
		return err
	}
	var changes []book.Change
	for i, entry := range page.Entries {
		changes = append(changes, entry.Change)
		endsCommit := i+1 == page.Total || i+1 < len(page.Entries) && page.Entries[i+1].Version != entry.Version
		if !endsCommit {
			continue
		}
		earlier, err := b.Rewind(entry.Version-1, slices.DeleteFunc(changes, saysNothing))
		if err != nil {
			return fault.Unavailable.Errorf("the history of book '%s' does not lead to its nodes; run `outline-mcp doctor`: %w", b.Slug(), err)
		}
		for _, move := range moves[entry.Version] {
			move.Earlier, move.Later = earlier, b
		}
		b, changes = earlier, nil
	}
	return nil
}

// placeSnapshots puts each label on the newest entry that its snapshot includes.
func (s *Service) placeSnapshots(ctx context.Context, slug string, events []Event) error {
	snapshots, err := s.store.Snapshots(ctx, slug)
	snapshots = slices.DeleteFunc(snapshots, func(info SnapshotInfo) bool {
		return info.Label == "" || info.At < events[len(events)-1].At
	})
	if err != nil || len(snapshots) == 0 {
		return err
	}
	// The entry that follows the page takes the labels that belong beyond it.
	beyond := HistoryQuery{FromVersion: events[0].Version + 1, Limit: 1}
	if events[0].Version == 1 {
		beyond = HistoryQuery{Since: events[0].At + 1, Limit: 1}
	}
	beyond.PlacesOnly = true
	next, err := s.History(ctx, slug, beyond)
	if err != nil {
		return err
	}
	entries := slices.Clone(next.Entries)
	outside := len(entries)
	for _, e := range events {
		entries = append(entries, e.Entry)
	}
	for _, info := range snapshots {
		at, err := s.newestIncluded(ctx, slug, info, entries)
		if err != nil {
			return err
		}
		if at >= outside {
			events[at-outside].Snapshots = append(events[at-outside].Snapshots, info.Label)
		}
	}
	return nil
}

// newestIncluded returns the index of the first entry that a snapshot includes, or -1.
func (s *Service) newestIncluded(ctx context.Context, slug string, info SnapshotInfo, entries []Entry) (int, error) {
	// A burst of snapshots gets keys that run this far ahead of the clock.
	const closeMillis = 10
	at := slices.IndexFunc(entries, func(e Entry) bool { return e.At <= info.At })
	if at < 0 || info.At-entries[at].At > closeMillis || entries[at].Version == 1 {
		return at, nil
	}
	// Too close to tell by time, so the snapshot itself is asked for its version.
	snapshot, err := s.store.LoadSnapshot(ctx, slug, info.At)
	if errors.Is(err, fault.NotFound) {
		return -1, nil // deleted meanwhile
	}
	var header snapshotHeader
	if err != nil || len(snapshot.Chunks) == 0 || json.NewDecoder(bytes.NewReader(snapshot.Chunks[0])).Decode(&header) != nil {
		return at, err
	}
	return slices.IndexFunc(entries, func(e Entry) bool { return e.At <= info.At && e.Version <= max(1, header.Version) }), nil
}
