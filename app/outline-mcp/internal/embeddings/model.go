package embeddings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/outlinemcp/outline-mcp/adapters/onnx"
	"github.com/outlinemcp/outline-mcp/adapters/openai"
	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// ErrOff says that no model is chosen.
var ErrOff = errors.New("search by meaning is off; `outline-mcp embeddings enable` turns it on")

// Open returns the chosen model. It loads and sends nothing yet.
func (c Choice) Open() (meaning.Model, error) {
	switch {
	case c.Off():
		return nil, ErrOff
	case c.URL != "":
		return c.endpoint()
	case !onnx.Available:
		return nil, onnx.ErrNoCgo
	case c.Downloaded:
		return onnx.New(onnx.Options{Dir: c.Model, Files: onnx.Default().Files, Runtime: c.Runtime}), nil
	}
	return onnx.New(onnx.Options{Dir: c.Model, Runtime: c.Runtime}), nil
}

func (c Choice) endpoint() (*openai.Model, error) {
	key := variable(cmp.Or(c.KeyVariable, KeyVariable))
	if key == "" && c.KeyVariable != "" {
		return nil, fmt.Errorf("%s, which should hold the endpoint's key, is not set", c.KeyVariable)
	}
	return openai.New(openai.Options{URL: c.URL, Model: c.Model, Key: key})
}

// Describe names the model, and no secret.
func (c Choice) Describe() string {
	switch {
	case c.Downloaded:
		return onnx.Default().Name + " in " + c.Model
	case c.URL == "":
		return c.Model
	}
	endpoint, err := openai.New(openai.Options{URL: c.URL, Model: c.Model})
	if err != nil {
		return cmp.Or(c.Model, "none") + " at an endpoint"
	}
	return c.Model + " at " + endpoint.Address()
}

// Download fetches what is missing or damaged of the default model, from
// Hugging Face or the mirror in HF_ENDPOINT. For another model it does nothing.
func (c Choice) Download(ctx context.Context, progress func(done, total int)) error {
	if !c.Downloaded || !onnx.Available {
		return nil
	}
	return onnx.Default().Download(ctx, cmp.Or(os.Getenv("HF_ENDPOINT"), onnx.DefaultHub), c.Model, progress)
}

// DownloadUnattended fetches the default model for a server that has only variables, and so
// nobody to run `embeddings enable`. It tells warn of each failure, and tries again until ctx ends.
func DownloadUnattended(ctx context.Context, warn func(error)) {
	const longestPause = 10 * time.Minute
	for pause := time.Second; ; pause = min(2*pause, longestPause) {
		choice, source, _ := Current() // each search tells of a bad setting
		if source != SwitchVariable {
			return
		}
		err := choice.Download(ctx, func(int, int) {})
		if err == nil || ctx.Err() != nil {
			return
		}
		warn(err)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

// DeleteDownload removes the default model's files, and no other.
func (c Choice) DeleteDownload() error {
	for _, file := range onnx.Default().Files {
		if err := os.Remove(filepath.Join(c.Model, file.Name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Chosen returns the model in force, or the zero value if there is none. Whatever is wrong
// with the choice is the error of each use, so that search by words still answers.
func Chosen(readOnly bool) service.Embeddings {
	c, _, err := Current()
	if c.Off() && err == nil {
		return service.Embeddings{}
	}
	patience, _ := c.patience() // Current gives the same error
	return service.Embeddings{Model: &chosen{}, ReadOnly: readOnly, Patience: patience}
}

// chosen reads the choice before each use, so that a running server sends
// nothing more to an endpoint that the user has disabled or replaced.
type chosen struct {
	mu     sync.Mutex
	choice Choice
	model  meaning.Model
}

func (m *chosen) Embed(ctx context.Context, texts []string) (meaning.Embedded, error) {
	c, source, err := Current()
	if err != nil {
		return meaning.Embedded{}, err
	}
	model, err := m.open(c)
	if err != nil {
		return meaning.Embedded{}, err
	}
	answer, err := model.Embed(ctx, texts)
	_, inFiles := errors.AsType[onnx.FilesError](err)
	_, inRuntime := errors.AsType[onnx.RuntimeError](err)
	switch {
	case inFiles && c.Downloaded:
		err = fmt.Errorf("%w; `outline-mcp embeddings enable` downloads it", err)
	case inRuntime && source == Path():
		err = fmt.Errorf("%w ; then run `outline-mcp embeddings enable` again", err)
	}
	return answer, err
}

func (m *chosen) open(c Choice) (meaning.Model, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.model == nil || c != m.choice {
		model, err := c.Open()
		if err != nil {
			return nil, err
		}
		m.choice, m.model = c, model
	}
	return m.model, nil
}
