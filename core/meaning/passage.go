package meaning

import (
	"crypto/sha256"
	"strings"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
)

const (
	// passageBytes of prose fit, with a title, in the 256 tokens that small models read.
	passageBytes = 900
	titleBytes   = 200
	// mostPassages bounds the work for one note. The rest of it is found by words.
	mostPassages = 64
)

// Key is the hash of a passage's text.
type Key [16]byte

// Passage is a part of a note that is embedded on its own.
type Passage struct {
	// Text is the note's title and the part of its body.
	Text string
	// Start is where that part begins in the body.
	Start int
}

// Key returns what the passage's vector is kept under.
func (p Passage) Key() Key {
	sum := sha256.Sum256([]byte(p.Text))
	return Key(sum[:])
}

// Passages cuts a note into parts of about equal length. A heading with no body has none.
func Passages(n *book.Node) (passages []Passage) {
	title := prefix(n.Title, titleBytes)
	if strings.TrimSpace(n.Body) == "" {
		if n.Type == book.Section {
			return nil
		}
		return []Passage{{Text: title}}
	}
	for start := 0; start < len(n.Body) && len(passages) < mostPassages; {
		end := start + firstPart(n.Body[start:])
		if part := strings.TrimSpace(n.Body[start:end]); part != "" {
			passages = append(passages, Passage{title + "\n" + part, start})
		}
		start = end
	}
	return passages
}

// firstPart returns the length of a text's first passage, which ends at the
// strongest break that is near an even share of the text.
func firstPart(text string) int {
	if len(text) <= passageBytes {
		return len(text)
	}
	parts := len(text)/passageBytes + 1
	even := len(text) / parts
	earliest := even * 3 / 4
	longest := prefix(text, min(passageBytes, even*5/4))
	for _, mark := range []string{"\n\n", "\n\r\n", ". ", "。", "\n", " "} {
		if at := strings.LastIndex(longest, mark); at >= earliest {
			return at + len(mark)
		}
	}
	return len(longest)
}

// prefix returns at most so many bytes of a text, and no half character.
func prefix(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	end := bytes
	for end > bytes-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}
