package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/meaning"
)

const (
	// batchSize passages are embedded and saved together, so that is all that a kill loses.
	batchSize    = 32
	batchTimeout = 3 * time.Minute
	// mostKeysAsked is where loading all of a book's vectors becomes cheaper than naming them.
	mostKeysAsked = 500
)

// warmVectors is a warm book's vectors.
type warmVectors struct {
	meaning.Index
	// loading makes a search wait for the vectors that another is reading from the store.
	loading sync.Mutex
	// retryAt is when the texts that the model refused are tried again. It is nil without any.
	retryAt atomic.Pointer[time.Time]
}

// embedding is the work on one version of a book, with one model.
type embedding struct {
	*embedder
	index *warmVectors
	store Vectors // nil if the store keeps none
	book  *book.Book
	model string
}

// withVectors calls use once the index has what the store holds for b.
func (s *Service) withVectors(ctx context.Context, b *book.Book, model string, use func(embedding) error) error {
	warm := s.cache.acquire(b.Slug())
	defer s.cache.release(warm)
	store, _ := Ability[Vectors](ctx, s.store, b.Slug())
	e := embedding{s.embedder, &warm.indexes.vectors, store, b, model}
	if err := e.loadNew(ctx); err != nil {
		return err
	}
	return use(e)
}

func (e embedding) loadNew(ctx context.Context) error {
	e.index.loading.Lock()
	defer e.index.loading.Unlock()
	keys := e.index.Follow(e.book, e.model)
	if len(keys) == 0 {
		return nil
	}
	if len(keys) > mostKeysAsked || len(keys) >= e.progress().Notes {
		keys = nil
	}
	_, err := e.load(ctx, keys)
	if err != nil {
		e.index.Reset() // so that the next call asks again
	}
	return err
}

func (e embedding) load(ctx context.Context, keys []meaning.Key) (map[meaning.Key]meaning.Vector, error) {
	if e.store == nil {
		return nil, nil
	}
	stored, err := e.store.LoadVectors(ctx, e.book.Slug(), e.model, keys)
	if err != nil {
		return nil, err
	}
	e.index.Put(e.book, e.model, stored)
	return stored, nil
}

func (e embedding) progress() meaning.Progress { return e.index.Progress(e.book, e.model) }

// embedSome gives at most limit passages their vectors: another process's if it has made them by now.
// It sets aside those that the model refuses.
func (e embedding) embedSome(ctx context.Context, limit int) error {
	missing := e.index.Missing(e.book, e.model, limit)
	if len(missing) == 0 {
		return nil
	}
	stored, err := e.load(ctx, slices.Collect(maps.Keys(missing)))
	if err != nil {
		return err
	}
	var keys []meaning.Key
	var texts []string
	for key, text := range missing {
		if _, found := stored[key]; !found {
			keys, texts = append(keys, key), append(texts, text)
		}
	}
	if len(texts) == 0 {
		return nil
	}
	answer, err := e.embed(ctx, texts)
	refusal := refusalIn(err)
	if err != nil && refusal == nil {
		return err
	}
	if answer.Model != e.model {
		return errModelChanged
	}
	made := map[meaning.Key]meaning.Vector{}
	for i, key := range keys {
		if refusal == nil || !slices.Contains(refusal.Texts, texts[i]) {
			made[key] = meaning.Quantize(answer.Vectors[i])
		}
	}
	if e.store != nil && !e.ReadOnly && len(made) > 0 {
		if err := e.store.SaveVectors(ctx, e.book.Slug(), e.model, made); err != nil {
			return err
		}
	}
	e.index.Put(e.book, e.model, made)
	if refusal != nil {
		return e.setAside(refusal)
	}
	return nil
}

// modelName asks the model for the name that its vectors are kept under.
func (s *Service) modelName(ctx context.Context) (string, error) {
	if s.embedder == nil {
		return "", fault.Invalid.Errorf("search by meaning is off")
	}
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	answer, err := s.embedder.embed(ctx, nil)
	return answer.Model, err
}

// Embedded says how much of a book has vectors of the model with that name.
func (s *Service) Embedded(ctx context.Context, slug, model string) (progress meaning.Progress, err error) {
	b, err := s.Open(ctx, slug)
	if err != nil {
		return progress, err
	}
	err = s.withVectors(ctx, b, model, func(e embedding) error {
		progress = e.progress()
		return nil
	})
	return progress, err
}

// Embed computes the vectors that a book lacks, edits made meanwhile included, and
// reports after each batch. What it has done stays done if it fails or is killed.
// If the model refuses notes it embeds the rest, and names them in a *meaning.RefusedError.
func (s *Service) Embed(ctx context.Context, slug string, report func(meaning.Progress)) error {
	model, err := s.modelName(ctx)
	if err != nil {
		return err
	}
	for {
		progress, err := s.embedBatch(ctx, slug, model)
		if err != nil && refusalIn(err) == nil {
			return err
		}
		report(progress)
		if err != nil || progress.Missing() == 0 {
			return cmp.Or(s.refusedNotes(ctx, slug, model), err)
		}
	}
}

func (s *Service) embedBatch(ctx context.Context, slug, model string) (progress meaning.Progress, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, batchTimeout, fault.Unavailable.Errorf("the model did not answer within %s", batchTimeout))
	defer cancel()
	b, err := s.Open(ctx, slug)
	if err != nil {
		return progress, err
	}
	err = s.withVectors(ctx, b, model, func(e embedding) error {
		if !e.ReadOnly && e.index.Cluttered(b, model) {
			if err := s.pruneVectors(ctx, b); err != nil {
				return err
			}
		}
		e.retryRefused()
		saves := !e.ReadOnly && e.progress().Missing() > 0
		err := e.embedSome(ctx, batchSize)
		progress = e.progress()
		if err == nil && saves {
			err = s.dropUnpurgedVectors(ctx, b)
		}
		return err
	})
	return progress, err
}
