package service

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/outlinemcp/outline-mcp/core/meaning"
)

// Embeddings turn search by meaning on.
type Embeddings struct {
	// Model is nil to leave it off.
	Model meaning.Model
	// ReadOnly keeps new vectors in memory, and out of the store.
	ReadOnly bool
	// Patience is how long a search waits for the model, by default 3 seconds.
	Patience time.Duration
}

const (
	defaultPatience = 3 * time.Second
	// slowPause is how long searches go without a model that was too slow, so that not each of them waits.
	slowPause = 15 * time.Second
)

// embedder is the service's side of a model.
type embedder struct {
	Embeddings
	clock     func() time.Time
	space     atomic.Pointer[meaning.Space]
	slowUntil atomic.Pointer[time.Time]
	backlog   backlog
	twins     twins
}

// newEmbedder returns nil without a model.
func newEmbedder(options Embeddings, clock func() time.Time) *embedder {
	if options.Model == nil {
		return nil
	}
	if options.Patience <= 0 {
		options.Patience = defaultPatience
	}
	return &embedder{Embeddings: options, clock: clock, backlog: backlog{wake: make(chan struct{}, 1)}, twins: twins{running: make(turn, 1)}}
}

var errModelChanged = errors.New("the model changed while it was in use")

// embed checks that a model answers for each text.
func (e *embedder) embed(ctx context.Context, texts []string) (meaning.Embedded, error) {
	answer, err := e.Model.Embed(ctx, texts)
	if (err == nil || refusalIn(err) != nil) && len(answer.Vectors) != len(texts) {
		err = fmt.Errorf("the model gave %d vectors where %d were due", len(answer.Vectors), len(texts))
	}
	return answer, err
}

// locate returns a text's vector and its space, which is measured once for each model.
func (e *embedder) locate(ctx context.Context, text string) (meaning.Vector, meaning.Space, error) {
	answer, err := e.embed(ctx, []string{text})
	if err != nil {
		return nil, meaning.Space{}, err
	}
	vector := meaning.Quantize(answer.Vectors[0])
	if len(vector) == 0 {
		return nil, meaning.Space{}, nil
	}
	if space := e.space.Load(); space != nil && space.Model == answer.Model {
		return vector, *space, nil
	}
	space, err := e.measure(ctx)
	if err == nil && space.Model != answer.Model {
		err = errModelChanged
	}
	return vector, space, err
}

func (e *embedder) measure(ctx context.Context) (meaning.Space, error) {
	answer, err := e.embed(ctx, meaning.Unrelated())
	if err != nil {
		return meaning.Space{}, err
	}
	space := meaning.NewSpace(answer.Model, answer.Vectors)
	e.space.Store(&space)
	return space, nil
}

// slowError says how long the model was waited for.
type slowError time.Duration

func (e slowError) Error() string {
	return fmt.Sprintf("the model did not answer within %s", time.Duration(e).Round(100*time.Millisecond))
}

// promptly runs what someone is waiting for. It leaves the model at most half of the time that ctx has left.
func (e *embedder) promptly(ctx context.Context, ask func(context.Context) error) error {
	patience := e.Patience
	if deadline, has := ctx.Deadline(); has {
		patience = min(patience, time.Until(deadline)/2)
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := ask(limited)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		return slowError(patience)
	}
	return err
}

// unlessSlow is promptly for a few short texts. It does not ask a model that was too slow for those a moment ago.
func (e *embedder) unlessSlow(ctx context.Context, ask func(context.Context) error) error {
	if until := e.slowUntil.Load(); until != nil && e.clock().Before(*until) {
		return slowError(e.Patience)
	}
	err := e.promptly(ctx, ask)
	if errors.Is(err, slowError(e.Patience)) {
		e.slowUntil.Store(new(e.clock().Add(slowPause)))
	}
	return err
}
