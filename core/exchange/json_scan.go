package exchange

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

// scanner reads JSON values of an expected shape from a stream, and knows the
// line it is on. It forgives what hand edits and other programs do to an export
// without changing its meaning. Its errors do not yet name their place.
type scanner struct {
	decoder *jsontext.Decoder
	text    *feed
	// unknown holds the first few keys that were skipped.
	unknown []string
}

func newScanner(source io.Reader) *scanner {
	text := &feed{source: textfile.NewReader(source)}
	// Repeated keys are caught here, where those that differ in case count too.
	return &scanner{decoder: jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(true)), text: text}
}

func (s *scanner) line() int { return s.lineAt(s.decoder.InputOffset()) }

// nextLine returns the line of the value that was last peeked at.
func (s *scanner) nextLine() int {
	return 1 + s.text.newlines - bytes.Count(bytes.TrimLeft(s.decoder.UnreadBuffer(), ", \t\r\n"), []byte{'\n'})
}

// lineAt returns the line of an offset at or after the last token read.
func (s *scanner) lineAt(offset int64) int {
	unread := s.decoder.UnreadBuffer()
	skipped := min(max(0, offset-s.decoder.InputOffset()), int64(len(unread)))
	return 1 + s.text.newlines - bytes.Count(unread[skipped:], []byte{'\n'})
}

// explain returns the line of an error, and the error in users' words.
func (s *scanner) explain(err error) (int, error) {
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.EOF):
		return 1, errors.New("there is no JSON in it")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return 1 + s.text.newlines, errors.New("the JSON ends too soon, so the file is cut short or a bracket is missing")
	case isSyntax:
		return s.lineAt(syntax.ByteOffset), fmt.Errorf("malformed JSON: %w", syntax.Err)
	}
	return s.line(), err
}

var kindNames = map[jsontext.Kind]string{
	'{': "an object", '[': "a list", '"': "text", '0': "a number", 't': "true", 'f': "false", 'n': "null",
}

func (s *scanner) expect(what string, kinds ...jsontext.Kind) (jsontext.Token, error) {
	token, err := s.decoder.ReadToken()
	if err == nil && !slices.Contains(kinds, token.Kind()) {
		err = fmt.Errorf("%s must be %s, not %s", what, kindNames[kinds[0]], kindNames[token.Kind()])
	}
	return token, err
}

// each calls read for each member or item of the object or list that comes next.
func (s *scanner) each(what string, open jsontext.Kind, read func() error) error {
	_, err := s.expect(what, open)
	for err == nil {
		if next := s.decoder.PeekKind(); next == '}' || next == ']' || next == jsontext.KindInvalid {
			_, err = s.decoder.ReadToken()
			return err
		}
		err = read()
	}
	return err
}

func (s *scanner) list(what string, item func() error) error { return s.each(what, '[', item) }

// shape lists the keys of an object, those that it must have first.
type shape struct {
	what     string
	keys     []string
	required int
}

var keySeparators = strings.NewReplacer("_", "", "-", "", " ", "")

// find matches a key whatever its letter case and separators.
func (sh shape) find(key string) int {
	if at := slices.Index(sh.keys, key); at >= 0 {
		return at
	}
	key = keySeparators.Replace(key)
	return slices.IndexFunc(sh.keys, func(known string) bool { return strings.EqualFold(keySeparators.Replace(known), key) })
}

// object calls member to read the value of each known key. A null is an absent key.
func (s *scanner) object(sh shape, member func(key string) error) error {
	var seen uint32
	err := s.each(sh.what, '{', func() error {
		token, err := s.decoder.ReadToken()
		if err != nil {
			return err
		}
		key := token.String()
		at := sh.find(key)
		if at < 0 && len(s.unknown) <= listedItems && !slices.Contains(s.unknown, key) {
			s.unknown = append(s.unknown, key)
		}
		if at < 0 || s.decoder.PeekKind() == 'n' {
			return s.decoder.SkipValue()
		}
		if seen&(1<<at) != 0 {
			return fmt.Errorf("%s has the key %q twice: keep one", sh.what, sh.keys[at])
		}
		seen |= 1 << at
		return member(sh.keys[at])
	})
	for at, key := range sh.keys[:sh.required] {
		if err == nil && seen&(1<<at) == 0 {
			err = fmt.Errorf("%s lacks the required key %q", sh.what, key)
		}
	}
	return err
}

// string reads text; a number or a boolean counts as it is spelled.
func (s *scanner) string(what string) (string, error) {
	token, err := s.expect(what, '"', '0', 't', 'f')
	if err != nil {
		return "", err
	}
	text := token.String()
	return text, book.CheckText(what, text)
}

// parsed reads text and converts it.
func parsed[T any](s *scanner, what string, parse func(string) (T, error)) (value T, err error) {
	text, err := s.string(what)
	if err != nil {
		return value, err
	}
	if value, err = parse(text); err != nil {
		return value, fmt.Errorf("%s: %w", what, err)
	}
	return value, nil
}

func parseCount(text string) (int, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || number < 0 || number > math.MaxInt32 || number != math.Trunc(number) {
		return 0, fmt.Errorf("%s is not a whole number from 0 to %d", book.Quote(text), math.MaxInt32)
	}
	return int(number), nil
}

func parseStamp(text string) (book.Time, error) {
	if strings.TrimSpace(text) == "" {
		return 0, nil
	}
	at, err := book.ParseTime(text)
	if year := at.UTC().Year(); year < 0 || year > 9999 {
		return 0, fmt.Errorf("%s is outside the years 0 to 9999", book.Quote(text))
	}
	return at, err
}

// properties never returns a nil map without an error.
func (s *scanner) properties(what string) (map[string]string, error) {
	properties := map[string]string{}
	return properties, s.each(what, '{', func() error {
		key, err := s.string("a key of " + what)
		if err != nil {
			return err
		}
		if s.decoder.PeekKind() == 'n' {
			return s.decoder.SkipValue()
		}
		if _, repeated := properties[key]; repeated {
			return fmt.Errorf("%s has the key %s twice: keep one", what, book.Quote(key))
		}
		if properties[key], err = s.string("the value"); err != nil {
			return fmt.Errorf("property %s: %w", book.Quote(key), err)
		}
		return nil
	})
}

// end refuses anything after the document.
func (s *scanner) end() error {
	switch _, err := s.decoder.ReadToken(); {
	case errors.Is(err, io.EOF):
		return nil
	case err == nil:
		return errors.New("more follows the end of the export: a file holds one book")
	default:
		return err
	}
}
