//go:build cgo

package language

import (
	"regexp"
	"slices"
)

// mask is a copy of a file that is changed, never in length, into something that
// the grammar can parse. Names, signatures and fingerprints come from the true text.
type mask []byte

// put writes text at start, and blanks from there to end. Line ends stay.
func (m mask) put(start, end int, text string) {
	for i := start + copy(m[start:end], text); i < end; i++ {
		if m[i] != '\n' {
			m[i] = ' '
		}
	}
}

func (m mask) blank(start, end int) { m.put(start, end, "") }

// fill makes one token of a stretch, such as a name of underscores.
func (m mask) fill(start, end int, char byte) {
	for i := start; i < end; i++ {
		m[i] = char
	}
}

// groups returns the stretch of the first group in each match of a pattern.
func (m mask) groups(pattern *regexp.Regexp) (found []stretch) {
	for _, match := range pattern.FindAllSubmatchIndex(m, -1) {
		found = append(found, stretch{match[2], match[3]})
	}
	return found
}

// replace puts text in place of each of those groups.
func (m mask) replace(pattern *regexp.Regexp, text string) {
	for _, group := range m.groups(pattern) {
		m.put(group.start, group.end, text)
	}
}

// word is a token of a language that is spelled like C.
type word struct {
	text string
	stretch
	// closer is the index of the bracket that closes this one, or 0.
	closer int
}

// words are the tokens of a file. Beyond its ends they are empty.
type words []word

func (m mask) words() (all words) {
	tokens := cTokens{source: string(m)}
	var open []int
	for text := tokens.next(); text != ""; text = tokens.next() {
		switch text {
		case "(", "[", "{":
			open = append(open, len(all))
		case ")", "]", "}":
			if last := len(open) - 1; last >= 0 {
				all[open[last]].closer, open = len(all), open[:last]
			}
		}
		all = append(all, word{text: text, stretch: stretch{tokens.start, tokens.end}})
	}
	return all
}

// is reports whether the token at an index is one of the texts.
func (w words) is(index int, texts ...string) bool {
	return index >= 0 && index < len(w) && slices.Contains(texts, w[index].text)
}

func (w words) isName(index int) bool {
	return index >= 0 && index < len(w) && isWordByte(w[index].text[0])
}

// next returns the index of the first of the texts that soon follows an index, outside any brackets, or 0.
func (w words) next(index int, texts ...string) int {
	const mostTokens = 200
	for steps := 0; index < len(w) && steps < mostTokens; steps++ {
		if w.is(index, texts...) {
			return index
		}
		index = max(index, w[index].closer) + 1
	}
	return 0
}
