package remote

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/wholefile"
	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// A hook ranks a server's book with this user's own model, so the vectors lie beside the book's copy.
var _ service.Vectors = (*Store)(nil)

func (s *Store) vectorsPath(slug string) string {
	return strings.TrimSuffix(s.copyPath(slug), ".jsonl.gz") + ".vectors"
}

// keptVector is a line of that file. Processes append lines, and one that a kill tore fails its checksum.
type keptVector struct {
	model  [4]byte // the checksum of its name
	key    meaning.Key
	vector meaning.Vector
}

func checksum(data []byte) (sum [4]byte) {
	binary.BigEndian.PutUint32(sum[:], crc32.ChecksumIEEE(data))
	return sum
}

// appendLine starts with the newline, which ends a torn line before it.
func (k keptVector) appendLine(lines []byte) []byte {
	record := slices.Concat(k.model[:], k.key[:], k.vector)
	sum := checksum(record)
	return base64.StdEncoding.AppendEncode(append(lines, '\n'), append(record, sum[:]...))
}

func parseVector(line []byte) (k keptVector, sound bool) {
	const head = len(k.model) + len(k.key)
	record, err := base64.StdEncoding.AppendDecode(nil, line)
	end := len(record) - crc32.Size
	if err != nil || end < head || checksum(record[:end]) != [4]byte(record[end:]) {
		return k, false
	}
	return keptVector{[4]byte(record), meaning.Key(record[len(k.model):]), record[head:end]}, true
}

func (s *Store) readVectors(slug string) (kept []keptVector, err error) {
	content, err := os.ReadFile(s.vectorsPath(slug))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for line := range bytes.Lines(content) {
		if k, sound := parseVector(line); sound {
			kept = append(kept, k)
		}
	}
	return kept, err
}

// LoadVectors implements service.Vectors.
func (s *Store) LoadVectors(_ context.Context, slug, model string, keys []meaning.Key) (map[meaning.Key]meaning.Vector, error) {
	kept, err := s.readVectors(slug)
	vectors, wanted := map[meaning.Key]meaning.Vector{}, checksum([]byte(model))
	for _, k := range kept {
		if k.model == wanted && (keys == nil || slices.Contains(keys, k.key)) {
			vectors[k.key] = k.vector
		}
	}
	return vectors, err
}

// SaveVectors implements service.Vectors.
func (s *Store) SaveVectors(_ context.Context, slug, model string, vectors map[meaning.Key]meaning.Vector) error {
	var lines []byte
	for key, vector := range vectors {
		lines = keptVector{checksum([]byte(model)), key, vector}.appendLine(lines)
	}
	if err := os.MkdirAll(s.cacheDir, 0o700); err != nil {
		return fmt.Errorf("cannot keep vectors: %w", err)
	}
	file, err := os.OpenFile(s.vectorsPath(slug), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return fmt.Errorf("cannot keep vectors: %w", err)
	}
	_, err = file.Write(lines)
	return errors.Join(err, file.Close())
}

// PruneVectors implements service.Vectors.
func (s *Store) PruneVectors(_ context.Context, slug string, keep map[meaning.Key]bool) error {
	kept, err := s.readVectors(slug)
	if len(kept) == 0 || err != nil {
		return err
	}
	var lines []byte
	for _, k := range kept {
		if keep[k.key] {
			lines = k.appendLine(lines)
		}
	}
	return wholefile.Write(s.vectorsPath(slug), func(w io.Writer) error {
		_, err := w.Write(lines)
		return err
	})
}
