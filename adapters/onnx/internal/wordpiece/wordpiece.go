// Package wordpiece is the tokenizer of BERT models, as a tokenizer.json describes it.
package wordpiece

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Tokenizer turns text into a model's ids. It is safe for concurrent use.
type Tokenizer struct {
	pieces               map[string]int64
	continues            string // the prefix of a piece within a word
	longestWord          int
	first, last, unknown int64
	lowercase            bool
	stripAccents         bool
	splitIdeographs      bool
	scripts              []*unicode.RangeTable
}

// file is what matters of a tokenizer.json.
type file struct {
	Normalizer struct {
		Type            string `json:"type"`
		Lowercase       bool   `json:"lowercase"`
		StripAccents    *bool  `json:"strip_accents"`
		SplitIdeographs bool   `json:"handle_chinese_chars"`
	} `json:"normalizer"`
	Model struct {
		Type        string           `json:"type"`
		Unknown     string           `json:"unk_token"`
		Continues   string           `json:"continuing_subword_prefix"`
		LongestWord int              `json:"max_input_chars_per_word"`
		Pieces      map[string]int64 `json:"vocab"`
	} `json:"model"`
}

// Parse reads a tokenizer.json.
func Parse(content []byte) (*Tokenizer, error) {
	var f file
	err := json.Unmarshal(content, &f)
	if f.Model.Type != "" && (f.Model.Type != "WordPiece" || f.Normalizer.Type != "BertNormalizer") {
		return nil, fmt.Errorf("it is a %s tokenizer, and only BERT's WordPiece runs in process; serve this model from an endpoint", f.Model.Type)
	}
	if err != nil {
		return nil, err
	}
	t := &Tokenizer{
		pieces: f.Model.Pieces, continues: f.Model.Continues, longestWord: f.Model.LongestWord,
		lowercase: f.Normalizer.Lowercase, stripAccents: f.Normalizer.Lowercase, splitIdeographs: f.Normalizer.SplitIdeographs,
	}
	if f.Normalizer.StripAccents != nil {
		t.stripAccents = *f.Normalizer.StripAccents
	}
	var hasFirst, hasLast, hasUnknown bool
	t.first, hasFirst = t.firstOf("[CLS]", "<s>")
	t.last, hasLast = t.firstOf("[SEP]", "</s>")
	t.unknown, hasUnknown = t.firstOf(f.Model.Unknown)
	if !hasFirst || !hasLast || !hasUnknown {
		return nil, errors.New("its vocabulary lacks the tokens for start, end or unknown")
	}
	t.scripts = t.knownScripts()
	return t, nil
}

func (t *Tokenizer) firstOf(pieces ...string) (id int64, found bool) {
	for _, piece := range pieces {
		if id, found = t.pieces[piece]; found {
			break
		}
	}
	return id, found
}

// IDs returns at most limit ids, those for start and end included. Text that
// spells a special token, such as "[SEP]", is text like any other.
func (t *Tokenizer) IDs(text string, limit int) []int64 {
	ids := []int64{t.first}
	for word := range strings.FieldsSeq(t.normalize(text)) {
		if len(ids) >= limit {
			break
		}
		ids = t.appendWord(ids, word)
	}
	return append(ids[:min(len(ids), limit-1)], t.last)
}

// normalize folds a text, and puts spaces around what is a word of its own.
func (t *Tokenizer) normalize(text string) string {
	if t.stripAccents {
		text = norm.NFD.String(text)
	}
	var out strings.Builder
	for _, r := range text {
		if t.lowercase {
			r = unicode.ToLower(r)
		}
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			out.WriteByte(' ')
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
		case t.stripAccents && unicode.Is(unicode.Mn, r):
		case isPunctuation(r) || t.splitIdeographs && isIdeograph(r):
			out.WriteString(" " + string(r) + " ")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

func isIdeograph(r rune) bool { return r >= 0x3400 && unicode.Is(unicode.Han, r) }

// appendWord takes the longest piece again and again. A word with a rest that no piece fits is unknown.
func (t *Tokenizer) appendWord(ids []int64, word string) []int64 {
	if utf8.RuneCountInString(word) > t.longestWord {
		return append(ids, t.unknown)
	}
	before := len(ids)
	for prefix := ""; word != ""; prefix = t.continues {
		id, length := t.longestPiece(prefix, word)
		if length == 0 {
			return append(ids[:before], t.unknown)
		}
		ids = append(ids, id)
		word = word[length:]
	}
	return ids
}

func (t *Tokenizer) longestPiece(prefix, word string) (id int64, length int) {
	candidate := prefix + word
	for length = len(word); length > 0; length-- {
		if id, found := t.pieces[candidate[:len(prefix)+length]]; found {
			return id, length
		}
	}
	return 0, 0
}
