package service

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/meaning"
)

// Twin is a new note, and an older one that means nearly the same.
type Twin struct{ New, Old *book.Node }

// Bounds on the checks that wait for the model, and on those that wait to be told.
const (
	mostTwinChecks = 16
	mostUntold     = 256
)

// twins are the checks of new notes that nobody has been told of.
type twins struct {
	// running lets one check use the model at a time.
	running turn

	mu      sync.Mutex
	waiting int
	checks  []*TwinCheck
}

// TwinCheck looks for a note that means what a new one does, beside the write that creates it.
type TwinCheck struct {
	twins        *twins
	slug, caller string
	// Guarded by the mutex of twins.
	created book.ID
	version int64
	found   []book.ID
	done    bool
}

// CheckForTwin starts a check, before the write. Nothing waits for it. It returns
// nil, which Created accepts, unless KeepEmbedded runs and keeps up.
func (s *Service) CheckForTwin(ctx context.Context, slug string, fresh book.NewNode) *TwinCheck {
	if s.embedder == nil || !s.embedder.backlog.worked.Load() || s.checkWrite(ctx, slug) != nil {
		return nil
	}
	passages := meaning.Passages(&book.Node{Type: fresh.Type, Title: fresh.Title, Body: fresh.Body})
	t := &s.embedder.twins
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(passages) == 0 || t.waiting == mostTwinChecks {
		return nil
	}
	t.waiting++
	caller, _ := CallerOf(ctx)
	check := &TwinCheck{twins: t, slug: slug, caller: book.Author(caller.Account, caller.Name)}
	s.embedder.noticeWrite(nil) // the one that is under way
	go func() {
		ctx := context.WithoutCancel(ctx)
		_ = t.running.take(ctx) // which never ends
		defer t.running.give()
		s.embedder.backlog.awaitLull(ctx)
		check.finish(s.nearest(ctx, slug, passages[0].Text))
	}()
	return check
}

// nearest returns the notes that are nearly the same as a text, best first. What
// goes wrong is told by the next search.
func (s *Service) nearest(ctx context.Context, slug, text string) (ids []book.ID) {
	var vector meaning.Vector
	var space meaning.Space
	err := s.embedder.unlessSlow(ctx, func(ctx context.Context) (err error) {
		vector, space, err = s.embedder.locate(ctx, text)
		return err
	})
	if err != nil || len(vector) == 0 {
		return nil
	}
	b, err := s.Open(ctx, slug)
	if err != nil {
		return nil
	}
	var matches []meaning.Match
	_ = s.withVectors(ctx, b, space.Model, func(e embedding) error {
		left := shortfall{allowance: fewPassages}
		left.catchUp(ctx, e)
		matches = e.index.Compare(b, space, vector)
		return nil
	})
	matches = slices.DeleteFunc(matches, func(m meaning.Match) bool {
		return m.Similarity < meaning.NearlySame || m.Node.Status != book.Active || b.Retired(m.Node.ID)
	})
	slices.SortFunc(matches, func(p, q meaning.Match) int { return cmp.Compare(q.Similarity, p.Similarity) })
	for _, m := range matches[:min(len(matches), mostTwinChecks)] {
		ids = append(ids, m.Node.ID)
	}
	return ids
}

func (c *TwinCheck) finish(found []book.ID) {
	c.twins.mu.Lock()
	defer c.twins.mu.Unlock()
	c.twins.waiting--
	c.found, c.done = found, true
}

// Created names the note that the write made. Without it the check is forgotten.
func (c *TwinCheck) Created(n *book.Node) {
	if c == nil {
		return
	}
	t := c.twins
	t.mu.Lock()
	defer t.mu.Unlock()
	c.created, c.version = n.ID, n.Version
	t.checks = slices.DeleteFunc(t.checks, func(other *TwinCheck) bool { return other.done && len(other.found) == 0 })
	t.checks = append(t.checks[max(0, len(t.checks)-mostUntold):], c)
}

// Twins returns, once, what the finished checks of this caller's notes in b found. It never waits.
func (s *Service) Twins(ctx context.Context, b *book.Book) (found []Twin) {
	if s.embedder == nil {
		return nil
	}
	caller, _ := CallerOf(ctx)
	t := &s.embedder.twins
	t.mu.Lock()
	defer t.mu.Unlock()
	t.checks = slices.DeleteFunc(t.checks, func(c *TwinCheck) bool {
		if !c.done || c.slug != b.Slug() || c.caller != book.Author(caller.Account, caller.Name) {
			return false
		}
		if twin, holds := c.twinIn(b); holds {
			found = append(found, twin)
		}
		return true
	})
	return found
}

// twinIn passes over notes that are gone, or were written since the check began.
func (c *TwinCheck) twinIn(b *book.Book) (twin Twin, holds bool) {
	created := b.Node(c.created)
	if created == nil || b.Retired(c.created) {
		return Twin{}, false
	}
	for _, id := range c.found {
		if old := b.Node(id); old != nil && old.Version < c.version && !b.Retired(id) {
			return Twin{created, old}, true
		}
	}
	return Twin{}, false
}
