package service

import (
	"context"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// MostSearchedByAuthor bounds the entries that TimelineBy looks through.
const MostSearchedByAuthor = mostSkimmed

// TimelineBy is Timeline for the entries whose author's name holds a text, in
// any letter case. Stores do not index authors, so it looks through the first
// MostSearchedByAuthor entries of q, and reports whether there were more.
func (s *Service) TimelineBy(ctx context.Context, b *book.Book, q HistoryQuery, author string) (events []Event, total int, cut bool, err error) {
	q.ToVersion = b.Version().Number
	offsets, cut, err := s.offsetsBy(ctx, b.Slug(), q, strings.ToLower(author))
	if err != nil {
		return nil, 0, false, err
	}
	wanted := offsets[min(q.Offset, len(offsets)):min(q.Offset+q.Limit, len(offsets))]
	for bytes := 0; len(wanted) > 0 && (q.MaxBytes == 0 || bytes < q.MaxBytes); {
		run := q
		run.Offset, run.Limit = wanted[0], 1
		for run.Limit < len(wanted) && wanted[run.Limit] == run.Offset+run.Limit {
			run.Limit++
		}
		page, err := s.History(ctx, b.Slug(), run)
		if err != nil {
			return nil, 0, false, err
		}
		for _, entry := range page.Entries {
			events = append(events, Event{Entry: entry})
			bytes += bodyBytes(entry.Before) + bodyBytes(entry.After)
		}
		if len(page.Entries) < run.Limit {
			break
		}
		wanted = wanted[run.Limit:]
	}
	return events, len(offsets), cut, s.placeMoves(ctx, b, events)
}

// offsetsBy returns the offsets in q of an author's entries.
func (s *Service) offsetsBy(ctx context.Context, slug string, q HistoryQuery, author string) (offsets []int, cut bool, err error) {
	cut, err = s.skim(ctx, slug, q, func(offset int, entry Entry) {
		// Whoever moved a book in did not make the changes of its version 1.
		if entry.Version > 1 && strings.Contains(strings.ToLower(entry.Author), author) {
			offsets = append(offsets, offset)
		}
	})
	return offsets, cut, err
}

func bodyBytes(n *book.Node) int {
	if n == nil {
		return 0
	}
	return len(n.Body)
}
