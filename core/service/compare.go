package service

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/search"
)

const (
	// fewPassages are embedded by the search itself, so that a note is found as soon as it is written.
	fewPassages = 8
	// queryBytes is about what a small model reads.
	queryBytes = 800
)

// Compare says how near in meaning the notes of books are to a text, for
// search.Query. It never fails: what went wrong is the comparison's notice.
// Without a model it returns the zero value at no cost.
func (s *Service) Compare(ctx context.Context, text string, books ...*book.Book) (c meaning.Comparison) {
	if s.embedder == nil || len(books) == 0 || !strings.ContainsFunc(text, unicode.IsLetter) {
		return c
	}
	var query meaning.Vector
	var space meaning.Space
	err := s.embedder.unlessSlow(ctx, func(ctx context.Context) (err error) {
		query, space, err = s.embedder.locate(ctx, bothEnds(text))
		return err
	})
	if _, slow := errors.AsType[slowError](err); slow {
		s.embedder.warmUp(books[0])
	}
	if err != nil {
		return byWordsAlone(err)
	}
	if len(query) == 0 {
		return c
	}
	c.Matches = map[*book.Book][]meaning.Match{}
	left := shortfall{allowance: fewPassages}
	for _, b := range books {
		s.embedder.notice(b)
		err := s.withVectors(ctx, b, space.Model, func(e embedding) error {
			left.catchUp(ctx, e)
			c.Matches[b] = e.index.Compare(b, space, query)
			return nil
		})
		if err != nil {
			return byWordsAlone(err)
		}
	}
	if left.notes+left.refused > 0 {
		c.Notice = fmt.Sprintf("Found by words alone: %s.", left.explain(ctx, s.embedder))
	}
	return c
}

// bothEnds bounds a long text, in which the request may come before a pasted log or after it.
func bothEnds(text string) string {
	if len(text) > queryBytes {
		text = text[:queryBytes/2] + "\n" + text[len(text)-queryBytes/2:]
	}
	return strings.ToValidUTF8(text, "")
}

// across is search.Across, with meaning if there is a model.
func (s *Service) across(ctx context.Context, sources []search.Source, q search.Query) search.Results {
	if s.embedder == nil {
		return search.Across(sources, q)
	}
	var books []*book.Book
	for _, source := range sources {
		books = append(books, source.Book)
	}
	// A cold process builds its index of words while the model loads.
	var indexing sync.WaitGroup
	indexing.Go(func() {
		for _, source := range sources {
			source.Index.Prepare(source.Book)
		}
	})
	q.Meaning = s.Compare(ctx, q.Text, books...)
	indexing.Wait()
	return search.Across(sources, q)
}

func byWordsAlone(cause error) meaning.Comparison {
	return meaning.Comparison{Notice: fmt.Sprintf("Ranked by words alone: %s.", oneSentence(cause))}
}

func oneSentence(err error) string { return strings.TrimSuffix(book.OneLine(err.Error()), ".") }

// shortfall is what a call leaves without vectors.
type shortfall struct {
	// allowance is how many passages the call may still embed itself.
	allowance int
	notes     int
	refused   int
	failure   error
}

// catchUp embeds a few passages: the last ones, or any if nothing else will and they can be kept.
func (f *shortfall) catchUp(ctx context.Context, e embedding) {
	missing := e.progress().Missing()
	chipsAway := !e.backlog.worked.Load() && e.store != nil && !e.ReadOnly
	if missing > 0 && f.allowance > 0 && (missing <= f.allowance || chipsAway) {
		f.failure = e.promptly(ctx, func(ctx context.Context) error { return e.embedSome(ctx, f.allowance) })
		f.allowance -= missing
		if f.failure != nil {
			f.allowance = 0
		}
	}
	progress := e.progress()
	f.notes += progress.Missing()
	f.refused += progress.Refused
}

func (f *shortfall) explain(ctx context.Context, e *embedder) string {
	var parts []string
	if f.notes > 0 {
		parts = append(parts, f.explainMissing(ctx, e))
	}
	if f.refused > 0 {
		parts = append(parts, report.Count(f.refused, "note")+" that the model refused (`outline-mcp embeddings update` says which)")
	}
	return strings.Join(parts, ", and ")
}

func (f *shortfall) explainMissing(ctx context.Context, e *embedder) string {
	text := report.Count(f.notes, "note") + " not embedded yet"
	failure := f.failure
	if failure == nil {
		failure = e.backlog.lastFailure(ctx)
	}
	switch {
	case failure != nil:
		return fmt.Sprintf("%s (%s)", text, oneSentence(failure))
	case !e.backlog.worked.Load():
		return text + " (run `outline-mcp embeddings update`)"
	}
	return text
}

// SimilarNotes returns what health.Options needs to compare the notes of a book,
// or nil without a model.
func (s *Service) SimilarNotes() func(context.Context, *book.Book) (pairs meaning.Pairs, notice string) {
	if s.embedder == nil {
		return nil
	}
	return s.similarNotes
}

func (s *Service) similarNotes(ctx context.Context, b *book.Book) (pairs meaning.Pairs, notice string) {
	var space meaning.Space
	err := s.embedder.unlessSlow(ctx, func(ctx context.Context) (err error) {
		space, err = s.embedder.measure(ctx)
		return err
	})
	left := shortfall{allowance: fewPassages}
	if err == nil {
		err = s.withVectors(ctx, b, space.Model, func(e embedding) (err error) {
			left.catchUp(ctx, e)
			pairs, err = e.index.Pairs(ctx, b, space)
			return err
		})
	}
	switch {
	case err != nil:
		return pairs, "not checked: " + oneSentence(err)
	case left.notes+left.refused > 0:
		return pairs, "left out: " + left.explain(ctx, s.embedder)
	}
	return pairs, ""
}
