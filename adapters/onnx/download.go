package onnx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// File is one file of a published model.
type File struct {
	Name   string
	Bytes  int
	SHA256 string
}

// Published is a model on a hub. Its files are pinned by their checksums.
type Published struct {
	Name string
	// Revisions are tried in order, since a mirror may lack a commit and the main branch may move.
	Revisions []string
	Files     []File
}

// DefaultHub is where models are downloaded from.
const DefaultHub = "https://huggingface.co"

// Default returns all-MiniLM-L6-v2, quantized: English, 23 MB, Apache-2.0.
func Default() Published {
	return Published{
		Name:      "Xenova/all-MiniLM-L6-v2",
		Revisions: []string{"751bff37182d3f1213fa05d7196b954e230abad9", "main"},
		Files: []File{
			{tokenizerFile, 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"},
			{"onnx/model_quantized.onnx", 22_972_370, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"},
		},
	}
}

// stallTimeout ends a download that receives nothing for so long.
const stallTimeout = time.Minute

// Download fetches into dir the files that are missing or damaged there, and
// reports its progress in bytes. A file appears whole and checked, or not at all.
func (p Published) Download(ctx context.Context, hub, dir string, progress func(done, total int)) error {
	var done, total int
	for _, f := range p.Files {
		total += f.Bytes
	}
	for _, f := range p.Files {
		if _, _, err := readChecked(dir, f.Name, p.Files); err != nil {
			if err := p.fetch(ctx, hub, dir, f, func(bytes int) { progress(done+bytes, total) }); err != nil {
				return fmt.Errorf("cannot download %s of %s: %w", f.Name, p.Name, err)
			}
		}
		done += f.Bytes
	}
	return nil
}

func (p Published) fetch(ctx context.Context, hub, dir string, f File, progress func(int)) (err error) {
	path := filepath.Join(dir, f.Name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	for _, revision := range p.Revisions {
		url := strings.Join([]string{strings.TrimRight(hub, "/"), p.Name, "resolve", revision, f.Name}, "/")
		var content []byte
		content, err = f.receive(ctx, url, progress)
		switch {
		case err == nil:
			return writeWhole(path, content)
		case ctx.Err() != nil:
			return context.Cause(ctx)
		}
	}
	return err
}

// receive keeps the file in memory, so that a download that is killed leaves nothing behind.
func (f File) receive(ctx context.Context, url string, progress func(int)) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(errors.New("the server stopped sending")) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}

	received := &counter{report: func(bytes int) {
		stall.Reset(stallTimeout)
		progress(bytes)
	}}
	content, err := io.ReadAll(io.TeeReader(io.LimitReader(response.Body, int64(f.Bytes)+1), received))
	if err != nil {
		return nil, err
	}
	if checksum(content) != f.SHA256 {
		return nil, fmt.Errorf("what %s sent has the wrong checksum", request.URL.Host)
	}
	return content, nil
}

func writeWhole(path string, content []byte) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".download-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name()) // gone already if all went well
	_, err = draft.Write(content)
	if err := cmp.Or(err, draft.Sync(), draft.Close(), os.Chmod(draft.Name(), 0o644)); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// counter reports how much was written to it.
type counter struct {
	bytes  int
	report func(int)
}

func (c *counter) Write(p []byte) (int, error) {
	c.bytes += len(p)
	c.report(c.bytes)
	return len(p), nil
}
