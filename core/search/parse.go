package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/search/internal/words"
)

// Bounds on what is read of a query. What lies beyond them is ignored.
const (
	maxQueryBytes  = 4096
	maxPhrases     = 8
	maxPhraseWords = 64
)

const quotes = `"“”„＂`

// request is a query's text, taken apart without regard to any book.
type request struct {
	words   []queryWord
	phrases []phrase
	loose   bool    // some word is outside quotes
	among   *census // as in Query
}

type queryWord struct {
	spelling string
	kind     words.Kind
	quoted   bool
	common   bool
}

func parse(text string) (r request) {
	var scanner words.Scanner
	text = text[:min(len(text), maxQueryBytes)]
	for text != "" {
		plain, quoted, rest := cutQuoted(text)
		if found := scanWords(&scanner, plain, false); len(found) > 0 {
			r.words, r.loose = append(r.words, found...), true
		}
		found := scanWords(&scanner, quoted, true)
		r.words = append(r.words, found...)
		if len(found) > 0 && len(r.phrases) < maxPhrases {
			r.phrases = append(r.phrases, newPhrase(found))
		}
		text = rest
	}
	r.words = telling(r.words)
	return r
}

// cutQuoted splits text around its first pair of quotes. A lone quote is punctuation.
func cutQuoted(text string) (before, quoted, after string) {
	open := strings.IndexAny(text, quotes)
	if open < 0 {
		return text, "", ""
	}
	_, size := utf8.DecodeRuneInString(text[open:])
	rest := text[open+size:]
	length := strings.IndexAny(rest, quotes)
	if length < 0 {
		return text, "", ""
	}
	_, size = utf8.DecodeRuneInString(rest[length:])
	return text[:open], rest[:length], rest[length+size:]
}

func scanWords(scanner *words.Scanner, text string, quoted bool) (found []queryWord) {
	shouted := text == strings.ToUpper(text)
	scanner.Scan(text, func(t words.Token) {
		w := queryWord{spelling: string(t.Text), kind: t.Kind, quoted: quoted}
		w.common = words.Common(w.spelling) && (shouted || !isAcronym(text[t.Start:t.End]))
		found = append(found, w)
	})
	return found
}

// isAcronym tells "IT" and "WHO" from "it" and "who".
func isAcronym(typed string) bool {
	return len(typed) > 1 && typed == strings.ToUpper(typed) && typed != "AND" && typed != "OR"
}

// telling leaves out the words that would only add noise: common ones, unless
// there is nothing else, and characters that pairs cover well enough.
func telling(all []queryWord) (kept []queryWord) {
	onlyCommon := !slices.ContainsFunc(all, func(w queryWord) bool { return !w.common })
	isPair := func(i int) bool { return i >= 0 && i < len(all) && all[i].kind == words.Pair }
	for i, w := range all {
		// A run reads: character, character, pair, character, pair, and so on.
		if w.kind == words.Character && (isPair(i+1) || isPair(i+2)) {
			longRun := isPair(i+1) && (isPair(i-1) || isPair(i+3)) || isPair(i+2) && isPair(i+4)
			if r, _ := utf8.DecodeRuneInString(w.spelling); !longRun || !unicode.Is(unicode.Han, r) {
				continue
			}
		}
		if !w.common || w.quoted || onlyCommon {
			kept = append(kept, w)
		}
	}
	return kept
}
