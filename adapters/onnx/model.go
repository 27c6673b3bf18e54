// Package onnx embeds text in this process, with a BERT sentence model and ONNX Runtime.
package onnx

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/outlinemcp/outline-mcp/core/meaning"
)

// mostTokens is how much of a text is read.
const mostTokens = 256

// ErrNoCgo says that this build cannot load ONNX Runtime.
var ErrNoCgo = errors.New("this build has no cgo, so it cannot run a model itself; use an endpoint")

// FilesError says that a model's files are missing or damaged.
type FilesError struct{ error }

// Options say which model to run, and with what.
type Options struct {
	// Dir holds tokenizer.json and the model: model.onnx or model_quantized.onnx, also under onnx/.
	Dir string
	// Files, if given, are checked against their checksums.
	Files []File
	// Runtime is ONNX Runtime's library, or a folder with it. Without it the usual places are searched.
	Runtime string
}

// Model is a meaning.Model. It reads nothing before its first use, and what
// failed to load is tried again by the next.
type Model struct {
	options Options
	// running is set once all is loaded.
	running atomic.Bool

	mu      sync.Mutex
	folder  *folder
	session *session
}

// New returns a model that is not loaded yet.
func New(options Options) *Model { return &Model{options: options} }

// Embed implements meaning.Model. It returns when ctx ends, even while the model is still loading.
func (m *Model) Embed(ctx context.Context, texts []string) (meaning.Embedded, error) {
	if m.running.Load() {
		return m.embed(ctx, texts)
	}
	var answer meaning.Embedded
	done := make(chan error, 1)
	go func() {
		var err error
		answer, err = m.embed(ctx, texts)
		done <- err
	}()
	select {
	case err := <-done:
		return answer, err
	case <-ctx.Done():
		return meaning.Embedded{}, context.Cause(ctx)
	}
}

// embed runs the texts one by one, on one thread. In a batch they would be
// padded, and a quantized model would let each change the others' vectors.
func (m *Model) embed(ctx context.Context, texts []string) (meaning.Embedded, error) {
	folder, err := m.readFolder()
	if err != nil {
		return meaning.Embedded{}, FilesError{err}
	}
	answer := meaning.Embedded{Model: folder.name, Vectors: make([][]float32, len(texts))}
	for i, text := range texts {
		if err := ctx.Err(); err != nil {
			return meaning.Embedded{}, err
		}
		if !folder.tokenizer.Knows(text) {
			continue
		}
		session, err := m.startSession()
		if err != nil {
			return meaning.Embedded{}, err
		}
		states, width, err := session.run(folder.tokenizer.IDs(text, mostTokens))
		if err != nil {
			return meaning.Embedded{}, fmt.Errorf("the model in %s failed: %w", m.options.Dir, err)
		}
		answer.Vectors[i] = folder.pool(states, width)
	}
	return answer, nil
}

func (m *Model) readFolder() (f *folder, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.folder == nil {
		m.folder, err = readFolder(m.options.Dir, m.options.Files)
	}
	return m.folder, err
}

func (m *Model) startSession() (*session, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.session != nil {
		return m.session, nil
	}
	if _, err := LoadRuntime(m.options.Runtime); err != nil {
		return nil, err
	}
	session, err := newSession(m.folder.weights)
	if err != nil {
		return nil, fmt.Errorf("cannot load the model in %s: %w", m.options.Dir, err)
	}
	m.session, m.folder.weights = session, nil
	m.running.Store(true)
	return session, nil
}
