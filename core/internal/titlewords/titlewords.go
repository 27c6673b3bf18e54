// Package titlewords cuts a title into the tokens by which titles are compared,
// so that the lint check and the warning on create agree on what is similar.
package titlewords

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Of returns the sorted set of a title's tokens: its lowercased words, and each
// adjacent pair in a run of CJK characters (a run of one is its own token).
func Of(title string) []string {
	var tokens []string
	start, current := 0, separator
	for at, r := range title {
		if next := classOf(r); next != current {
			tokens = appendRun(tokens, title[start:at], current)
			start, current = at, next
		}
	}
	tokens = appendRun(tokens, title[start:], current)
	slices.Sort(tokens)
	return slices.Compact(tokens)
}

// Same reports whether two titles are equal but for letter case and outer space.
// Titles of one token each are similar only if they are the same: "C" is not "C++".
func Same(a, b string) bool { return Key(a) == Key(b) }

// Key returns a text that titles share if, and only if, they are the Same.
func Key(title string) string { return strings.ToLower(strings.TrimSpace(title)) }

type class int

const (
	separator class = iota
	word
	cjk
)

func classOf(r rune) class {
	switch {
	case r >= 0x3040 && r <= 0x30FF && r != 0x30A0 && r != 0x30FB,
		r >= 0x3400 && r <= 0x4DBF, r >= 0x4E00 && r <= 0x9FFF, r >= 0xF900 && r <= 0xFAFF,
		r >= 0xAC00 && r <= 0xD7AF, r >= 0xFF66 && r <= 0xFF9F, r >= 0x20000 && r <= 0x2FA1F:
		return cjk
	case unicode.IsLetter(r), unicode.IsNumber(r), r >= utf8.RuneSelf && unicode.Is(unicode.Other_Alphabetic, r):
		return word
	}
	return separator
}

func appendRun(tokens []string, run string, kind class) []string {
	switch {
	case kind == separator:
		return tokens
	case kind == word:
		return append(tokens, strings.ToLower(run))
	case utf8.RuneCountInString(run) == 1:
		return append(tokens, run)
	}
	previous := 0
	for at, r := range run {
		if at > 0 {
			tokens = append(tokens, run[previous:at+utf8.RuneLen(r)])
		}
		previous = at
	}
	return tokens
}
