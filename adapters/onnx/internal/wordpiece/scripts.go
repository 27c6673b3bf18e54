package wordpiece

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// leastPieces tells a script that a model has learnt from one that it can only
// spell: an English vocabulary has under 500 pieces in any other script.
const leastPieces = 600

func (t *Tokenizer) knownScripts() (known []*unicode.RangeTable) {
	initials := map[rune]int{}
	for piece := range t.pieces {
		initial, _ := utf8.DecodeRuneInString(strings.TrimPrefix(piece, t.continues))
		initials[initial]++
	}
	for _, script := range unicode.Scripts {
		pieces := 0
		for initial, count := range initials {
			if unicode.Is(script, initial) && unicode.IsLetter(initial) {
				pieces += count
			}
		}
		if pieces >= leastPieces {
			known = append(known, script)
		}
	}
	return known
}

// Knows reports whether most of a text's letters are in scripts that the model has
// learnt. They are weighed in bytes, since an ideograph says more than a letter.
func (t *Tokenizer) Knows(text string) bool {
	var known, all int
	for _, r := range text {
		if !unicode.IsLetter(r) {
			continue
		}
		all += utf8.RuneLen(r)
		if unicode.In(r, t.scripts...) {
			known += utf8.RuneLen(r)
		}
	}
	return 3*known > 2*all
}
