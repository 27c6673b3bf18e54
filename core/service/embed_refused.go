package service

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/report"
)

// refusalPause is how long a refused text is left alone, in case the fault was the model's.
const refusalPause = time.Hour

// refusalIn returns nil for any other error.
func refusalIn(err error) *meaning.RefusedError {
	refusal, _ := errors.AsType[*meaning.RefusedError](err)
	return refusal
}

// setAside fails if a whole batch was refused, so that such a model is not asked on and on.
func (e embedding) setAside(refusal *meaning.RefusedError) error {
	e.index.Refuse(e.book, e.model, refusal)
	e.index.retryAt.Store(new(e.clock().Add(refusalPause)))
	if len(refusal.Texts) >= batchSize {
		return refusal
	}
	return nil
}

func (e embedding) retryRefused() {
	at := e.index.retryAt.Load()
	if at != nil && e.clock().After(*at) && e.index.retryAt.CompareAndSwap(at, nil) {
		e.index.Retry(e.book, e.model)
	}
}

// refusedNotes returns an error that names the notes of a book that the model refused, or nil.
func (s *Service) refusedNotes(ctx context.Context, slug, model string) error {
	const mostNamed = 10
	b, err := s.Open(ctx, slug)
	if err != nil {
		return err
	}
	return s.withVectors(ctx, b, model, func(e embedding) error {
		reasons := e.index.Refused(b, model)
		if len(reasons) == 0 {
			return nil
		}
		var names []string
		var reason error
		for n := range b.Nodes() {
			if reasons[n.ID] != nil && len(names) < mostNamed {
				names, reason = append(names, report.Endpoint(b, n.ID)), reasons[n.ID]
			}
		}
		if more := len(reasons) - len(names); more > 0 {
			names = append(names, fmt.Sprintf("and %d more", more))
		}
		err := fmt.Errorf("the model refused %s of book %s (%w): %s", report.Count(len(reasons), "note"), slug, reason, strings.Join(names, "; "))
		return &meaning.RefusedError{Err: err}
	})
}
