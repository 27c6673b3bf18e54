package treesitter

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/outlinemcp/outline-mcp/adapters/treesitter/internal/files"

	"github.com/outlinemcp/outline-mcp/core/code"
)

// maxParsedBytes is the size of the largest file that is parsed.
const maxParsedBytes = 8 << 20

// parser is a language, as far as this package needs one.
type parser interface {
	Outline(ctx context.Context, source string, detail code.Detail) (*code.Parsed, string, error)
	Fingerprints(ctx context.Context, source string) (code.Fingerprints, error)
	Dissect(ctx context.Context, source string) (_ *code.Dissection, weight int, err error)
}

// content is a file as it was read. A file over the limit has a sum but no text.
type content struct {
	text string
	size int64
	sum  [sha256.Size]byte
}

// parse calls run if the content is fit for a parser. A panic is one file's problem:
// files are parsed on goroutines of their own, where it would end the process.
func (c content) parse(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it hit a bug in outline-mcp: %v", cause)
		}
	}()
	switch {
	case c.size > maxParsedBytes:
		return tooLarge(c.size)
	case isBinary(c.text):
		return errors.New("a binary file, or text in UTF-16")
	}
	return run()
}

// isBinary allows for the few NULs that source code has in its strings.
func isBinary(text string) bool {
	const sniffed, mostNULsIn = 8000, 10 // UTF-16 has one in two
	start := text[:min(len(text), sniffed)]
	nuls := strings.Count(start, "\x00")
	return nuls > 0 && (nuls*mostNULsIn > len(start) || !utf8.ValidString(text))
}

func tooLarge(size int64) error {
	return fmt.Errorf("too large: %d bytes, over the limit of %d MiB", size, maxParsedBytes>>20)
}

func unsupported(path string) error {
	if !Available {
		return errors.New("this binary was built without cgo, so it has no parsers")
	}
	return fmt.Errorf("unsupported file type %q", filepath.Ext(path))
}

type outline struct {
	parsed  *code.Parsed
	problem string
}

func (s *Source) outline(ctx context.Context, path string, detail code.Detail) (parsed *code.Parsed, problem string) {
	language, _ := parserFor(path)
	info, err := s.disk.Stat(path)
	f := files.Found{Path: path, Info: info}
	switch {
	case err != nil:
		return nil, "skipped: unreadable: " + files.Reason(err)
	case language == nil:
		return nil, "skipped: " + unsupported(f.Path).Error()
	case f.Info.Size() > maxParsedBytes:
		return nil, "skipped: " + tooLarge(f.Info.Size()).Error()
	}
	result, err := load(ctx, s, f, detail, func(c content) (o outline, weight int) {
		err := c.parse(func() (err error) {
			o.parsed, o.problem, err = language.Outline(ctx, c.text, detail)
			return err
		})
		if err != nil {
			return outline{problem: "skipped: " + err.Error()}, 0
		}
		if detail == code.WithDeclarations {
			return o, len(c.text) + declarationsWeight(o.parsed.Declarations)
		}
		return o, nodeWeight(&o.parsed.Syntax)
	})
	if err != nil {
		return nil, "skipped: unreadable: " + files.Reason(err)
	}
	return result.parsed, result.problem
}

// These key other values in the cache, beside those of code.Detail.
const (
	fingerprintsView code.Detail = -1 - iota
	dissectionView
	sketchView
)

func fingerprintsOf(ctx context.Context, path string, c content) (_ *code.Fingerprints, weight int) {
	var prints code.Fingerprints
	err := unsupported(path)
	if language, _ := parserFor(path); language != nil {
		err = c.parse(func() (err error) {
			prints, err = language.Fingerprints(ctx, c.text)
			return err
		})
	}
	if err != nil {
		prints.Problem = err.Error()
	}
	prints.Bytes, prints.RawBytes = c.bytePrints()
	for name := range prints.Declarations {
		weight += len(name) + 96
	}
	if prints.Earlier != nil {
		weight *= 2
	}
	return &prints, weight
}

// bytePrints fingerprints a text whatever its line endings, which git changes at a checkout.
func (c content) bytePrints() (current string, raw []string) {
	short := func(sum [sha256.Size]byte) string { return hex.EncodeToString(sum[:16]) }
	if !strings.Contains(c.text, "\n") || isBinary(c.text) {
		return short(c.sum), nil
	}
	lf := strings.ReplaceAll(c.text, "\r\n", "\n")
	crlf := strings.ReplaceAll(lf, "\n", "\r\n")
	return short(sha256.Sum256([]byte(lf))), []string{short(c.sum), short(sha256.Sum256([]byte(crlf)))}
}

// load returns what derive makes of a file, from the cache if the file is the same.
func load[V any](ctx context.Context, s *Source, f files.Found, view code.Detail, derive func(content) (V, int)) (value V, err error) {
	key := cacheKey{f.Path, view}
	known, cached := s.cache.get(key)
	if cached && known.settled && known.stamp == stampOf(f.Info) {
		return known.value.(V), nil
	}
	share := min(f.Info.Size(), maxParsedBytes)
	if err := s.parsing.Acquire(ctx, share); err != nil {
		return value, err
	}
	defer s.parsing.Release(share)
	readAt := time.Now()
	c, stamp, err := s.read(ctx, f.Path)
	if err != nil {
		return value, err
	}
	if !cached || known.sum != c.sum {
		known.value, known.weight = derive(c)
	}
	if err := ctx.Err(); err != nil {
		return value, err
	}
	known.sum, known.stamp, known.settled = c.sum, stamp, stamp.settledBy(readAt)
	s.cache.put(key, known)
	return known.value.(V), nil
}

func (s *Source) read(ctx context.Context, path string) (content, stamp, error) {
	file, info, err := s.disk.OpenRegular(path)
	if err != nil {
		return content{}, stamp{}, err
	}
	defer file.Close()
	c := content{size: info.Size()}
	if c.size > maxParsedBytes {
		c.sum, err = sumOf(ctx, io.LimitReader(file, c.size))
		return c, stampOf(info), err
	}
	text := make([]byte, c.size)
	n, err := io.ReadFull(file, text)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil // it shrank, and its stamp will show that
	}
	c.text, c.sum = unsafe.String(unsafe.SliceData(text), n), sha256.Sum256(text[:n])
	return c, stampOf(info), err
}

func sumOf(ctx context.Context, file io.Reader) (sum [sha256.Size]byte, err error) {
	hash := sha256.New()
	for err == nil && ctx.Err() == nil {
		_, err = io.CopyN(hash, file, 1<<20)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return [sha256.Size]byte(hash.Sum(nil)), cmp.Or(err, ctx.Err())
}

func nodeWeight(n *code.Node) int {
	weight := int(unsafe.Sizeof(*n)) + len(n.Name)
	for i := range n.Children {
		weight += nodeWeight(&n.Children[i])
	}
	return weight
}

func declarationsWeight(declarations []code.Declaration) int {
	weight := 0
	for i := range declarations {
		d := &declarations[i]
		weight += int(unsafe.Sizeof(*d)) + len(d.Signature) + declarationsWeight(d.Members)
		for _, name := range d.Names {
			weight += int(unsafe.Sizeof(name)) + len(name)
		}
	}
	return weight
}
