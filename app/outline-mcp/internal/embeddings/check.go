package embeddings

import (
	"context"
	"errors"
	"time"

	"github.com/outlinemcp/outline-mcp/adapters/onnx"
	"github.com/outlinemcp/outline-mcp/core/meaning"
)

// checkTimeout leaves an endpoint the time to load its model.
const checkTimeout = time.Minute

// Check has a model embed a sentence, and returns the name that its vectors are kept under.
func Check(ctx context.Context, model meaning.Model) (name string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, checkTimeout, errors.New("a minute has passed"))
	defer cancel()
	answer, err := model.Embed(ctx, meaning.Unrelated()[:1])
	return answer.Model, err
}

// LoadRuntime loads the runtime that a choice names, or else the first in the usual places.
func (c Choice) LoadRuntime() (onnx.Runtime, error) { return onnx.LoadRuntime(c.Runtime) }
