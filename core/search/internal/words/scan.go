// Package words turns text into the folded words that search indexes and looks for.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Kind tells how a token relates to its neighbours.
type Kind uint8

// Words, parts and characters follow each other; names, pairs and chains lie over them.
const (
	Word      Kind = iota
	Part           // of a camelCase or snake_case name
	Character      // of a script that is written without spaces
	Name           // the parts before it, joined
	Pair           // the two characters before it
	Chain          // a version up to here, or the last two parts of a path
)

// Overlays reports whether the token repeats text that other tokens have covered.
func (k Kind) Overlays() bool { return k >= Name }

// Token is a folded word and the bytes of the text that it came from.
type Token struct {
	// Text is only valid until the next token.
	Text       []byte
	Start, End int
	Kind       Kind
}

// Scanner cuts text into tokens. The zero value is ready; reuse saves allocations.
type Scanner struct {
	emit   func(Token)
	text   []byte
	folded map[rune]string

	// Where the run being cut lies in the text, and, if normalising changed it,
	// the offset in the original run of each of its bytes.
	base   int
	origin []int
}

// Scan calls emit for each token of text, in order.
func (s *Scanner) Scan(text string, emit func(Token)) {
	s.emit = emit
	var links chain
	for at := 0; at < len(text); {
		end, seen := runEnd(text, at)
		if end == at {
			_, size := utf8.DecodeRuneInString(text[at:])
			at += size
			continue
		}
		kept, skipped := suffix(text[at:end], text[end:])
		run := text[at : end+kept]
		s.base, s.origin = at, s.origin[:0]
		switch {
		case startsVersion(text, at, end):
			s.name(run[1:], 1)
			s.fold(run)
			s.send(0, len(run), Name)
			at++
		case seen == lower && kept == 0:
			s.text = append(s.text[:0], run[:min(len(run), MaxBytes)]...)
			emit(Token{s.text, at, end, Word})
		case seen&foreign == 0:
			s.name(run, 0)
		default:
			s.mixed(s.normalise(run))
		}
		s.link(&links, text, at, end)
		at = end + kept + skipped
	}
}

// Classes of bytes.
const (
	lower   = 1 << iota // and digits
	marking             // capitals and the underscore, which may split a name
	foreign             // not ASCII
)

var byteClass = func() (classes [256]uint8) {
	for c := range classes {
		switch {
		case c >= utf8.RuneSelf:
			classes[c] = foreign
		case c == '_' || unicode.IsUpper(rune(c)):
			classes[c] = marking
		case unicode.IsLower(rune(c)) || unicode.IsDigit(rune(c)):
			classes[c] = lower
		}
	}
	return classes
}()

// runEnd returns where the letters, digits and marks from at end, and their classes.
func runEnd(text string, at int) (end int, seen uint8) {
	for at < len(text) {
		class, size := byteClass[text[at]], 1
		if class == foreign {
			var r rune
			if r, size = utf8.DecodeRuneInString(text[at:]); !inWord(r) {
				break
			}
		} else if class == 0 {
			break
		}
		seen |= class
		at += size
	}
	return at, seen
}

// suffix looks at what follows a run. It keeps the ends of "don't", "C++" and
// "C#", and skips those of "Ann's" and "we'll", which are no words.
func suffix(run, rest string) (kept, skipped int) {
	if rest == "" || rest[0] == ' ' {
		return 0, 0
	}
	if len(run) == 1 && unicode.IsLetter(rune(run[0])) {
		for _, sign := range []string{"++", "#"} {
			if strings.HasPrefix(rest, sign) {
				return len(sign), 0
			}
		}
	}
	r, size := utf8.DecodeRuneInString(rest)
	if !isApostrophe(r) {
		return 0, 0
	}
	end, _ := runEnd(rest[:min(len(rest), size+2+utf8.UTFMax)], size)
	switch strings.ToLower(rest[size:end]) {
	case "t":
		return end, 0
	case "s", "d", "m", "ll", "re", "ve":
		return 0, end
	}
	return 0, 0
}

// normalise returns the NFKC form of a run, which evens out widths and composes
// kana with their voicing marks and Hangul from its letters.
func (s *Scanner) normalise(run string) string {
	if norm.NFKC.QuickSpanString(run) == len(run) {
		return run
	}
	var normal []byte
	var segments norm.Iter
	for segments.InitString(norm.NFKC, run); !segments.Done(); {
		from := segments.Pos()
		normal = append(normal, segments.Next()...)
		for len(s.origin) < len(normal) {
			s.origin = append(s.origin, from)
		}
	}
	s.origin = append(s.origin, len(run))
	return string(normal)
}

// mixed cuts a run where it changes between spaced and unspaced scripts.
func (s *Scanner) mixed(run string) {
	for at := 0; at < len(run); {
		r, size := utf8.DecodeRuneInString(run[at:])
		switch {
		case unspaced(r):
			at = s.characters(run, at)
		case inWord(r):
			size = strings.IndexFunc(run[at:], func(r rune) bool { return unspaced(r) || !inWord(r) && !isApostrophe(r) })
			if size < 0 {
				size = len(run) - at
			}
			s.name(run[at:at+size], at)
			fallthrough
		default:
			at += size
		}
	}
}

// characters emits each unspaced character from at on, and each pair, and returns where they end.
func (s *Scanner) characters(run string, at int) int {
	var previous string
	var previousAt int
	for at < len(run) {
		r, size := utf8.DecodeRuneInString(run[at:])
		if !ignorable(r) {
			if !unspaced(r) {
				break
			}
			character := run[at : at+size]
			s.text = append(s.text[:0], character...)
			s.send(at, at+size, Character)
			if previous != "" {
				s.text = append(append(s.text[:0], previous...), character...)
				s.send(previousAt, at+size, Pair)
			}
			previous, previousAt = character, at
		}
		at += size
	}
	return at
}

// name emits a word that lies at offset in the run: its parts, if it has any, and then the whole.
func (s *Scanner) name(word string, offset int) {
	whole := Word
	if partEnd(word, 0) < len(word) {
		whole = Name
		for at := 0; at < len(word); {
			end := partEnd(word, at)
			if s.fold(word[at:end]); isLetterOrDigit(s.text) {
				s.send(offset+at, offset+end, Part)
			}
			at = end
		}
	}
	if s.fold(word); len(s.text) > 0 {
		s.send(offset, offset+len(word), whole)
	}
}

func isLetterOrDigit(folded []byte) bool {
	return len(folded) > 0 && folded[0] != '+' && folded[0] != '#'
}

// partEnd returns the end of the part of a name that starts at from.
func partEnd(word string, from int) int {
	var previous rune
	for i, r := range word[from:] {
		at := from + i
		switch {
		case i == 0:
		case r == '_' || previous == '_', r == '#', r == '+' && previous != '+':
			return at
		case !unicode.IsUpper(r) || isApostrophe(previous):
		case !unicode.IsUpper(previous) && !unicode.IsDigit(previous) && !unicode.IsMark(previous):
			return at
		case startsWord(word[at+utf8.RuneLen(r):]):
			return at
		}
		previous = r
	}
	return len(word)
}

// startsWord reports whether a capital before rest begins a word, as the S of
// "HTTPServer" does and the L of "URLs" and the P of "IPv6" do not.
func startsWord(rest string) bool {
	first, size := utf8.DecodeRuneInString(rest)
	second, _ := utf8.DecodeRuneInString(rest[size:])
	return unicode.IsLower(first) && (unicode.IsLower(second) || first != 's' && first != 'v')
}

func (s *Scanner) send(start, end int, kind Kind) {
	if len(s.origin) > 0 {
		start, end = s.origin[start], s.origin[end]
	}
	s.emit(Token{s.text, s.base + start, s.base + end, kind})
}
