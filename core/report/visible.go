package report

import (
	"strconv"
	"strings"
	"unicode"
)

// Visible spells out the characters by which a text could hide or redraw part of
// itself, so that a reviewer sees all that a model will read.
func Visible(text string) string {
	var shown strings.Builder
	var previous rune
	for _, r := range text {
		if invisible(r) && !ordinaryAfter(previous, r) {
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			shown.WriteRune(r)
		}
		previous = r
	}
	return shown.String()
}

func invisible(r rune) bool {
	if r < unicode.MaxASCII {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// ordinaryAfter reports whether an invisible character stands as it does in
// Persian, Indic and emoji text: alone, and after a character of that text. A
// run of them can carry a message.
func ordinaryAfter(previous, r rune) bool {
	const nonJoiner, joiner, asText, asEmoji = '\u200c', '\u200d', '\ufe0e', '\ufe0f'
	follows := previous > unicode.MaxASCII && !invisible(previous)
	switch r {
	case nonJoiner, asText, asEmoji:
		return follows
	case joiner:
		return follows || previous == asEmoji
	}
	return false
}
