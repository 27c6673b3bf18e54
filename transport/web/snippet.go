package web

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/web/internal/prose"
)

const (
	// A body up to this size is parsed whole for its snippet, so that no markup is cut in half.
	wholeBodyBytes = 16 << 10
	leadChars      = 30
	mostMatches    = 200
)

// piece is part of a line, which may be marked.
type piece struct {
	Text   string
	Marked bool
}

// snippetOf returns the passage that matches, without its Markdown.
func snippetOf(h service.Found, query string) []piece {
	body, passage := h.Node.Body, h.Snippet
	var words []string
	for _, mark := range h.Marks {
		words = append(words, passage[mark.Start:mark.End])
	}
	if h.Reason == service.BySubstring {
		words, passage = []string{query}, book.Snippet(body, query, excerptChars)
	}
	switch {
	case h.ByMeaning:
		return []piece{{Text: prose.Plain(passage)}}
	case len(words) == 0 || passage == "":
		return excerptPieces(body)
	case len(body) > wholeBodyBytes:
		body = ""
	}
	// The match may lie in a property, or in markup such as a link's address.
	for _, text := range []string{prose.Plain(body), prose.Plain(passage), passage} {
		if matches := matchesOf(words, text, h.Reason == service.BySubstring); len(matches) > 0 {
			return around(text, matches)
		}
	}
	return excerptPieces(h.Node.Body)
}

func excerptPieces(body string) []piece {
	if excerpt := prose.Excerpt(body, excerptChars); excerpt != "" {
		return []piece{{Text: excerpt}}
	}
	return nil
}

// matchesOf finds words in any letter case. Unless anywhere is set, a short one does not count within another.
func matchesOf(words []string, text string, anywhere bool) [][]int {
	var patterns []string
	for _, word := range slices.SortedFunc(slices.Values(words), func(a, b string) int { return len(b) - len(a) }) {
		pattern := regexp.QuoteMeta(word)
		if !anywhere && shortWord.MatchString(word) {
			pattern = `\b` + pattern + `\b`
		}
		patterns = append(patterns, pattern)
	}
	anyWord, err := regexp.Compile("(?i)" + strings.Join(patterns, "|"))
	if err != nil {
		return nil // the text is not UTF-8
	}
	return anyWord.FindAllStringIndex(text, mostMatches)
}

var shortWord = regexp.MustCompile(`^\w{1,3}$`)

// around cuts text to the passage that has the most different words of the matches.
func around(text string, matches [][]int) (pieces []piece) {
	variety := func(first []int) int {
		seen := map[string]bool{}
		for _, m := range matches {
			if m[0] >= first[0] && m[1] <= first[0]+excerptChars-leadChars {
				seen[strings.ToLower(text[m[0]:m[1]])] = true
			}
		}
		return len(seen)
	}
	best, most := matches[0], 0
	for _, m := range matches {
		if words := variety(m); words > most {
			best, most = m, words
		}
	}
	from := wordStart(text, best[0], -leadChars)
	to := max(best[1], wordStart(text, from, excerptChars))
	if from > 0 {
		pieces = append(pieces, piece{Text: "…"})
	}
	for _, m := range matches {
		if m[0] >= from && m[1] <= to {
			pieces = append(pieces, piece{text[from:m[0]], false}, piece{text[m[0]:m[1]], true})
			from = m[1]
		}
	}
	rest := text[from:to]
	if to < len(text) {
		rest = strings.TrimRight(rest, " ·…") + "…"
	}
	return append(pieces, piece{Text: rest})
}

// wordStart moves so many characters from a place in text, and then back to the start of a word if one is near.
func wordStart(text string, at, chars int) int {
	for ; chars < 0 && at > 0; chars++ {
		_, size := utf8.DecodeLastRuneInString(text[:at])
		at -= size
	}
	for ; chars > 0 && at < len(text); chars-- {
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	space := strings.LastIndexByte(text[:at], ' ')
	if at < len(text) && at-space < leadChars {
		return space + 1
	}
	return at
}
