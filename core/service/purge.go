package service

import (
	"context"
	"errors"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/internal/redact"
)

// purgeTool is the tool of a purge's commit.
const purgeTool = "purge"

// Places counts what holds a text in one book.
type Places struct {
	// Nodes also counts the book's title.
	Nodes, Revisions, Entries, Snapshots int
}

// Purged is what a purge did to one book, or in a dry run would do.
type Purged struct {
	Slug string
	Places
	// Files are those of a folder book that hold the text afterwards, as PATH:LINE.
	Files []string
	// Err says why the book was not purged, or not completely.
	Err error
}

// PurgeRequest says which text to remove from which books.
type PurgeRequest struct {
	// Text is literal, but for the white space around it and the kind of its line ends.
	Text  string
	Slugs []string
	// All adds every book of the shelf, and what deleted books left in the store's files.
	All    bool
	DryRun bool
}

// Purge replaces a text with "[purged]" in the nodes, revisions, history and
// snapshots of some books, and removes its vectors. Each book that holds the text
// gets one commit, by which other processes learn of it. A book that fails holds up
// no other. Only a person may purge, also in a dry run.
func (s *Service) Purge(ctx context.Context, r PurgeRequest) (results []Purged, err error) {
	caller, found := CallerOf(ctx)
	if found && !caller.Person {
		return nil, fault.Forbidden.Errorf("only a person can purge.")
	}
	if err := CheckWritable(ctx); err != nil && !r.DryRun {
		return nil, err
	}
	redactor, err := redact.New(r.Text)
	if err != nil {
		return nil, err
	}
	slugs, err := s.slugsToPurge(ctx, r)
	if err != nil {
		return nil, err
	}
	var stores []Rewriter
	if main, found := Ability[Rewriter](ctx, s.store, ""); found && r.All {
		stores = append(stores, main)
	}
	for _, slug := range slugs {
		p := purge{Write: Write{Slug: slug, DryRun: r.DryRun}, service: s, redactor: redactor, result: Purged{Slug: slug}}
		p.result.Err = p.run(ctx)
		results = append(results, p.result)
		if p.store != nil && !slices.Contains(stores, p.store) {
			stores = append(stores, p.store)
		}
	}
	if r.DryRun {
		return results, nil
	}
	// Also where nothing was found: an earlier purge may have been cut off before this.
	for _, store := range stores {
		err = errors.Join(err, store.Scrub(ctx))
	}
	return results, err
}

func (s *Service) slugsToPurge(ctx context.Context, r PurgeRequest) ([]string, error) {
	slugs := slices.Clone(r.Slugs)
	if r.All {
		shelf, err := s.Shelf(ctx)
		if err != nil {
			return nil, err
		}
		for _, info := range shelf {
			slugs = append(slugs, info.Slug)
		}
	}
	slices.Sort(slugs)
	return slices.Compact(slugs), nil
}

// purge is the work on one book.
type purge struct {
	Write
	service  *Service
	redactor *redact.Redactor
	store    Rewriter
	result   Purged
}

func (p *purge) run(ctx context.Context) error {
	s := p.service
	if err := s.admit(ctx, &p.Write); err != nil {
		return err
	}
	// Counting holds up no writer, and spares the books that do not hold the text.
	err := s.store.Export(ctx, p.Slug, func(a Archive) (err error) {
		p.result.Places, err = p.count(a)
		return err
	})
	if err != nil {
		return s.explainMissing(ctx, p.Slug, err)
	}
	if !p.DryRun {
		err = p.remove(ctx)
	}
	files, found := Ability[FileSearcher](ctx, s.store, p.Slug)
	if !found {
		return err
	}
	var searchErr error
	p.result.Files, searchErr = files.SearchFiles(ctx, p.redactor.Index)
	return errors.Join(err, searchErr)
}

func (p *purge) remove(ctx context.Context) error {
	var found bool
	if p.store, found = Ability[Rewriter](ctx, p.service.store, p.Slug); !found {
		return fault.Invalid.Errorf("the store of book '%s' cannot rewrite history, so nothing was purged.", p.Slug)
	}
	if p.result.Places != (Places{}) {
		err := p.store.Rewrite(ctx, p.Slug, Rewrite{Next: p.next, Commit: p.commit, Snapshot: p.snapshot})
		if errors.Is(err, ErrInDoubt) {
			return fault.Unavailable.Errorf("it is unknown whether this took effect; once the database is back, purge again: %w", err)
		}
		if err != nil {
			return err
		}
	}
	b, err := p.service.Open(ctx, p.Slug)
	if err != nil {
		return err
	}
	return p.service.pruneVectors(ctx, b)
}
