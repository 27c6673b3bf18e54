package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/search/internal/words"
)

const (
	snippetChars = 160
	leadChars    = 30  // shown before the first match
	passageBytes = 120 // within which matches count as one passage
)

// match is a word of a text that counts as some terms.
type match struct {
	Span
	terms termSet
}

// snippet returns the best passage of a node, and its matching words.
func (c *corpus) snippet(n *book.Node, p *plan, near meaning.Match) (string, []Span) {
	defer c.mark(p)()
	best, label := c.bestPassage(p, n.Body), ""
	for _, key := range propertyKeys(n) {
		if other := c.bestPassage(p, n.Properties[key]); other.weight > best.weight {
			best = other
			label, _ = excerpt(key, nil, 0)
			label += ": "
		}
	}
	if c.meaningLeads(p, near, best) {
		if nearest, isPart := c.nearestPassage(p, near); isPart {
			best, label = nearest, ""
		}
	}
	line, marks := excerpt(best.text, best.matches, best.start)
	for i, mark := range marks {
		marks[i] = Span{mark.Start + len(label), mark.End + len(label)}
	}
	return label + line, marks
}

// meaningLeads reports whether a hit owes more to its meaning than to its title or its best words.
func (c *corpus) meaningLeads(p *plan, near meaning.Match, best passage) bool {
	if near.Similarity < leastSimilarity || len(p.phrases) > 0 {
		return false
	}
	byWords := max(best.weight, c.bestPassage(p, near.Node.Title).weight)
	return byWords < p.blend.whole*min(1, meaningShare*near.Similarity)
}

// nearestPassage returns the best place in the part of a body that is nearest in meaning, if the body has several.
func (c *corpus) nearestPassage(p *plan, near meaning.Match) (_ passage, isPart bool) {
	parts := meaning.Passages(near.Node)
	text := near.Node.Body
	for _, part := range parts {
		if part.Start > int(near.Start) {
			text = text[:part.Start]
			break
		}
	}
	return c.bestPassage(p, text[near.Start:]), len(parts) > 1
}

// matchesIn returns the words of text that count as marked terms, joining those that overlap.
func (c *corpus) matchesIn(text string) (matches []match) {
	c.scanner.Scan(text, func(t words.Token) {
		term := c.termOf(c.wordIDs[string(t.Text)])
		if term == noTerm {
			return
		}
		m := match{Span{t.Start, t.End}, 1 << term}
		for len(matches) > 0 && matches[len(matches)-1].End > m.Start {
			last := matches[len(matches)-1]
			m = match{Span{min(m.Start, last.Start), max(m.End, last.End)}, m.terms | last.terms}
			matches = matches[:len(matches)-1]
		}
		matches = append(matches, m)
	})
	return matches
}

// passage is a place in a text, and the weight of the distinct terms there.
type passage struct {
	text    string
	matches []match // of the whole text
	start   int
	weight  float32
}

// bestPassage returns the first of the weightiest passages, or the start of a text with no match.
func (c *corpus) bestPassage(p *plan, text string) passage {
	best := passage{text: text, matches: c.matchesIn(text)}
	for i, first := range best.matches {
		terms := first.terms
		for _, m := range best.matches[i+1:] {
			if m.End > first.Start+passageBytes {
				break
			}
			terms |= m.terms
		}
		if weight := p.weightOf(terms); weight > best.weight {
			best.start, best.weight = first.Start, weight
		}
	}
	return best
}

// excerpt returns the text around focus on one line, and where the matches lie in it.
func excerpt(text string, matches []match, focus int) (string, []Span) {
	from, to := window(text, focus)
	var line strings.Builder
	var marks []Span
	if strings.TrimSpace(text[:from]) != "" {
		line.WriteString("…")
	}
	started, spaced := false, false
	for i, r := range text[from:to] {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			spaced = started
			continue
		}
		if spaced {
			line.WriteByte(' ')
		}
		started, spaced = true, false
		start := line.Len()
		line.WriteRune(r)
		for len(matches) > 0 && matches[0].End <= from+i {
			matches = matches[1:]
		}
		switch last := len(marks) - 1; {
		case len(matches) == 0 || matches[0].Start > from+i:
		case last >= 0 && marks[last].End == start:
			marks[last].End = line.Len()
		default:
			marks = append(marks, Span{start, line.Len()})
		}
	}
	if strings.TrimSpace(text[to:]) != "" {
		line.WriteString("…")
	}
	return line.String(), marks
}

// window returns the bytes to show around focus, cut at spaces where there are any.
func window(text string, focus int) (from, to int) {
	from = back(text, focus, leadChars)
	to = forward(text, from, snippetChars)
	if to == len(text) {
		from = back(text, to, snippetChars)
	}
	if space := strings.IndexFunc(text[from:min(focus, forward(text, from, leadChars))], unicode.IsSpace); from > 0 && space >= 0 {
		from += space
	}
	tail := back(text, to, leadChars)
	if space := strings.LastIndexFunc(text[tail:to], unicode.IsSpace); to < len(text) && space >= 0 {
		to = tail + space
	}
	return from, to
}

func back(text string, at, chars int) int {
	for ; chars > 0 && at > 0; chars-- {
		_, size := utf8.DecodeLastRuneInString(text[:at])
		at -= size
	}
	return at
}

func forward(text string, at, chars int) int {
	for ; chars > 0 && at < len(text); chars-- {
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	return at
}
