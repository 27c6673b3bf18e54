// Package textfile turns a text file, as people save it, into UTF-8.
//
// It reads UTF-8 with or without a byte order mark, and UTF-16 in either byte
// order, with a mark or plainly recognisable without one. Anything else, and
// the NUL character, is a fault.Invalid error that starts with the line.
// Nothing is ever replaced, and line ends are left as they are.
package textfile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

const (
	sampleSize = 2048
	chunkSize  = 32 << 10
)

// Decode returns the text of a whole file.
func Decode(data []byte) (string, error) {
	var text strings.Builder
	text.Grow(len(data))
	size := min(chunkSize, len(data)+sampleSize)
	if _, err := io.CopyBuffer(&text, newReader(bytes.NewReader(data), size), make([]byte, size)); err != nil {
		return "", err
	}
	return text.String(), nil
}

// NewReader returns the text of a stream. It yields everything before a fault
// and then the error; errors of the source pass through unchanged.
func NewReader(source io.Reader) io.Reader { return newReader(source, chunkSize) }

func newReader(source io.Reader, size int) *reader {
	return &reader{source: bufio.NewReaderSize(&stickyReader{source: source}, size), line: 1}
}

type reader struct {
	source  *bufio.Reader
	started bool
	order   binary.ByteOrder // nil for UTF-8
	line    int
	buffer  []byte
	ready   []byte
	err     error
}

func (r *reader) Read(p []byte) (int, error) {
	if !r.started {
		r.started = true
		r.err = r.detect()
	}
	for len(r.ready) == 0 && r.err == nil {
		r.err = r.fill()
	}
	if len(r.ready) == 0 {
		return 0, r.err
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

// detect settles the encoding and skips the byte order mark.
func (r *reader) detect() (err error) {
	sample, _ := r.source.Peek(sampleSize) // fill meets the same error
	starts := func(mark string) bool { return bytes.HasPrefix(sample, []byte(mark)) }
	mark := 0
	switch {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return r.refuse("the text is UTF-32")
	case starts("\xef\xbb\xbf"):
		mark = 3
	case starts("\xff\xfe"):
		mark, r.order = 2, binary.LittleEndian
	case starts("\xfe\xff"):
		mark, r.order = 2, binary.BigEndian
	default:
		r.order = unmarkedOrder(sample)
	}
	_, err = r.source.Discard(mark)
	return err
}

// unmarkedOrder recognises UTF-16 by its ASCII characters, which all have their
// zero byte on the same side. UTF-8 with a stray NUL must not pass for it.
func unmarkedOrder(sample []byte) binary.ByteOrder {
	var little, big int
	for i := 0; i+1 < len(sample); i += 2 {
		switch first, second := sample[i], sample[i+1]; {
		case second == 0 && isASCIIText(first):
			little++
		case first == 0 && isASCIIText(second):
			big++
		}
	}
	most, units := max(little, big), len(sample)/2
	if most < 2 || most <= 2*min(little, big) || 2*most < units && utf8.Valid(wholeRunes(sample)) {
		return nil
	}
	if little > big {
		return binary.LittleEndian
	}
	return binary.BigEndian
}

func isASCIIText(b byte) bool { return ' ' <= b && b <= '~' || b == '\n' || b == '\r' || b == '\t' }

// wholeRunes drops a UTF-8 sequence that the end of the chunk cuts in two.
func wholeRunes(chunk []byte) []byte {
	for i := len(chunk) - 1; i >= max(0, len(chunk)-utf8.UTFMax+1); i-- {
		if utf8.RuneStart(chunk[i]) && !utf8.FullRune(chunk[i:]) {
			return chunk[:i]
		}
	}
	return chunk
}

// fill makes the next chunk ready, up to its first fault.
func (r *reader) fill() error {
	chunk, sourceErr := r.source.Peek(r.source.Size())
	convert := r.fromUTF8
	if r.order != nil {
		convert = r.fromUTF16
	}
	used, problem := convert(chunk)
	r.line += bytes.Count(r.ready, []byte{'\n'})
	switch {
	case problem != "":
		return r.refuse(problem)
	case errors.Is(sourceErr, io.EOF) && used < len(chunk):
		return r.refuse("the text ends in the middle of a character, so it is cut short or in another encoding")
	case sourceErr != nil:
		return sourceErr
	}
	_, err := r.source.Discard(used)
	return err
}

const holdsNUL = "the text holds a NUL character, so it may be a binary file"

func (r *reader) fromUTF8(chunk []byte) (used int, problem string) {
	text := wholeRunes(chunk)
	if i := bytes.IndexByte(text, 0); i >= 0 {
		text, problem = text[:i], holdsNUL
	}
	if !utf8.Valid(text) {
		text, problem = validStart(text), "the text is not valid UTF-8; it may be in a legacy encoding such as Windows-1252 or Shift JIS"
	}
	r.ready = text // stays valid until the next Peek
	return len(text), problem
}

func validStart(text []byte) []byte {
	for i := 0; ; {
		c, size := utf8.DecodeRune(text[i:])
		if c == utf8.RuneError && size <= 1 {
			return text[:i]
		}
		i += size
	}
}

func (r *reader) fromUTF16(chunk []byte) (used int, problem string) {
	r.buffer = r.buffer[:0]
	defer func() { r.ready = r.buffer }()
	for used+2 <= len(chunk) {
		c, size := rune(r.order.Uint16(chunk[used:])), 2
		if c == 0 {
			return used, holdsNUL
		}
		if utf16.IsSurrogate(c) {
			if size = 4; used+size > len(chunk) {
				break
			}
			if c = utf16.DecodeRune(c, rune(r.order.Uint16(chunk[used+2:]))); c == utf8.RuneError {
				return used, "the UTF-16 text holds half of a surrogate pair"
			}
		}
		r.buffer = utf8.AppendRune(r.buffer, c)
		used += size
	}
	return used, ""
}

func (r *reader) refuse(problem string) error {
	return fault.Invalid.Errorf("line %d: %s. Save it as UTF-8 text and try again", r.line, problem)
}

// stickyReader repeats its source's first error, which bufio reports only once.
type stickyReader struct {
	source io.Reader
	err    error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.source.Read(p)
	}
	return n, s.err
}
