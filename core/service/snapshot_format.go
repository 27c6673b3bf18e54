package service

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// A stored snapshot is JSON lines: a header, then one book.Node a line in book
// order. A chunk ends with the line that fills it.
const (
	snapshotFormat     = 1
	snapshotChunkBytes = 512 << 10
)

type snapshotHeader struct {
	Format   int           `json:"format"`
	Settings book.Settings `json:"settings"`
	Version  int64         `json:"version"`
	Nodes    int           `json:"nodes"`
}

// SnapshotOf encodes a book as a snapshot.
func SnapshotOf(b *book.Book, at book.Time, label string) (Snapshot, error) {
	s := Snapshot{SnapshotInfo: SnapshotInfo{At: at, Label: label}}
	var chunk bytes.Buffer
	flush := func() {
		s.Chunks = append(s.Chunks, bytes.Clone(chunk.Bytes()))
		s.Bytes += int64(chunk.Len())
		chunk.Reset()
	}
	lines := json.NewEncoder(&chunk)
	lines.SetEscapeHTML(false)
	if err := lines.Encode(snapshotHeader{snapshotFormat, b.Head().Settings, b.Version().Number, b.Len()}); err != nil {
		return Snapshot{}, fmt.Errorf("encode snapshot: %w", err)
	}
	for v := range b.All() {
		if chunk.Len() >= snapshotChunkBytes {
			flush()
		}
		if err := lines.Encode(v.Node); err != nil {
			return Snapshot{}, fmt.Errorf("encode snapshot: %w", err)
		}
	}
	flush()
	return s, nil
}

// Book decodes the snapshot, as the book with that slug. It has no commit id.
func (s Snapshot) Book(slug string) (*book.Book, error) {
	b, err := s.decode(slug)
	if err != nil {
		return nil, fault.Unavailable.Errorf("snapshot %d of book '%s' cannot be read: %w", int64(s.At), slug, err)
	}
	return b, nil
}

func (s Snapshot) decode(slug string) (*book.Book, error) {
	chunks := make([]io.Reader, len(s.Chunks))
	for i, chunk := range s.Chunks {
		chunks[i] = bytes.NewReader(chunk)
	}
	lines := json.NewDecoder(io.MultiReader(chunks...))
	var header snapshotHeader
	if err := lines.Decode(&header); err != nil {
		return nil, err
	}
	if header.Format != snapshotFormat {
		return nil, errors.New("it was written by a newer outline-mcp; upgrade this one")
	}
	var nodes []*book.Node
	for range header.Nodes {
		n := new(book.Node)
		if err := lines.Decode(n); err != nil {
			return nil, fmt.Errorf("node %d of %d: %w", len(nodes)+1, header.Nodes, err)
		}
		nodes = append(nodes, n)
	}
	return book.Build(book.Head{Slug: slug, Settings: header.Settings, Version: book.Version{Number: header.Version}}, nodes)
}
