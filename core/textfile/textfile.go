// Package textfile turns a text file, as people save it, into UTF-8.
//
// It reads UTF-8, and UTF-16 that starts with a byte order mark. Anything else,
// and the NUL character, is a fault.Invalid error that starts with the line.
// Line ends are left as they are.
package textfile

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Decode returns the text of a whole file.
func Decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(decoder(), data)
	if err != nil {
		return "", err
	}
	return string(text), nil
}

// NewReader returns the text of a stream. Errors of the source pass through unchanged.
func NewReader(source io.Reader) io.Reader { return transform.NewReader(source, decoder()) }

func decoder() transform.Transformer {
	return transform.Chain(unicode.BOMOverride(transform.Nop), &checker{})
}

// checker refuses what is not UTF-8 text, and names the line.
type checker struct{ newlines int }

func (c *checker) Reset() { c.newlines = 0 }

func (c *checker) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = encoding.UTF8Validator.Transform(dst, src, atEOF)
	text, _, holdsNUL := bytes.Cut(dst[:written], []byte{0})
	c.newlines += bytes.Count(text, []byte{'\n'})
	switch {
	case holdsNUL:
		return len(text), len(text), c.refuse("holds a NUL character, so it may be a binary file, UTF-32, or UTF-16 without a byte order mark")
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return written, read, c.refuse("is not valid UTF-8; it may be cut short, or in another encoding such as Windows-1252 or Shift JIS")
	}
	return written, read, err
}

func (c *checker) refuse(problem string) error {
	return fault.Invalid.Errorf("line %d: the text %s. Save it as UTF-8 text and try again", c.newlines+1, problem)
}
