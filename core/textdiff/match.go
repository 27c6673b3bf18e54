package textdiff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hexops/gotextdiff/myers"
)

// gotextdiff keeps a table of about 2 × lines × edits words, so it only ever sees
// short stretches, and one diff has a budget for all of them. What is left when
// that runs out shows as replaced.
const (
	exactLines  = 1000 // both sides together
	windowLines = 200  // of each side
	budgetWords = 6 << 20
	// scanWords is the charge per line for a pass that indexes a stretch.
	scanWords = 2
)

// pair is a line that both sides keep, by its 0-based numbers.
type pair struct{ old, now int }

// line is a line's number, and a key that equal lines share.
type line struct{ at, key int }

type matcher struct {
	kept   []pair
	budget int
}

// commonLines returns, in order, the lines that the diff leaves unchanged.
func commonLines(old, now []string) []pair {
	keys := map[string]int{}
	keyed := func(texts []string) []line {
		lines := make([]line, len(texts))
		for at, text := range texts {
			key, known := keys[text]
			if !known {
				key = len(keys)
				keys[text] = key
			}
			lines[at] = line{at, key}
		}
		return lines
	}
	m := matcher{budget: budgetWords + scanWords*(len(old)+len(now))}
	m.match(keyed(old), keyed(now))
	return m.kept
}

func (m *matcher) keep(old, now line) { m.kept = append(m.kept, pair{old.at, now.at}) }

func (m *matcher) keepPrefix(old, now []line) (oldRest, nowRest []line) {
	for len(old) > 0 && len(now) > 0 && old[0].key == now[0].key {
		m.keep(old[0], now[0])
		old, now = old[1:], now[1:]
	}
	return old, now
}

func (m *matcher) match(old, now []line) {
	old, now = m.keepPrefix(old, now)
	i, j := len(old), len(now)
	for i > 0 && j > 0 && old[i-1].key == now[j-1].key {
		i, j = i-1, j-1
	}
	if i > 0 && j > 0 && m.budget > 0 {
		m.matchMiddle(old[:i], now[:j])
	}
	m.keepPrefix(old[i:], now[j:])
}

func (m *matcher) matchMiddle(old, now []line) {
	m.budget -= scanWords * (len(old) + len(now))
	inOld, inNow := countKeys(old), countKeys(now)
	// A line that the other side lacks can match nothing.
	old = slices.DeleteFunc(slices.Clone(old), func(l line) bool { return inNow[l.key] == 0 })
	now = slices.DeleteFunc(slices.Clone(now), func(l line) bool { return inOld[l.key] == 0 })
	if len(old)+len(now) <= exactLines {
		for _, p := range m.exact(old, now) {
			m.keep(old[p.old], now[p.now])
		}
		return
	}
	anchors := anchorLines(old, now, func(key int) bool { return inOld[key] == 1 && inNow[key] == 1 })
	if len(anchors) == 0 {
		m.matchByWindows(old, now)
		return
	}
	next := pair{}
	for _, anchor := range anchors {
		m.match(old[next.old:anchor.old], now[next.now:anchor.now])
		m.keep(old[anchor.old], now[anchor.now])
		next = pair{anchor.old + 1, anchor.now + 1}
	}
	m.match(old[next.old:], now[next.now:])
}

func countKeys(lines []line) map[int]int {
	counts := map[int]int{}
	for _, l := range lines {
		counts[l.key]++
	}
	return counts
}

// anchorLines returns the indexes of the longest series of unique lines that
// stand in the same order on both sides, as in patience diff.
func anchorLines(old, now []line, unique func(key int) bool) []pair {
	indexInNow := map[int]int{}
	for j, l := range now {
		if unique(l.key) {
			indexInNow[l.key] = j
		}
	}
	type series struct {
		last pair
		rest *series
	}
	var best []*series // best[n] has n+1 lines, and ends as early as any such series
	for i, l := range old {
		j, found := indexInNow[l.key]
		if !found {
			continue
		}
		n, _ := slices.BinarySearchFunc(best, j, func(s *series, j int) int { return s.last.now - j })
		if n == len(best) {
			best = append(best, nil)
		}
		best[n] = &series{last: pair{i, j}}
		if n > 0 {
			best[n].rest = best[n-1]
		}
	}
	anchors := make([]pair, len(best))
	if n := len(best) - 1; n >= 0 {
		for s := best[n]; s != nil; s, n = s.rest, n-1 {
			anchors[n] = s.last
		}
	}
	return anchors
}

// matchByWindows gets through a long stretch that has no unique line. Only the
// first half of each window's matches is kept: its cut end distorts the rest.
func (m *matcher) matchByWindows(old, now []line) {
	for {
		if old, now = m.keepPrefix(old, now); len(old) == 0 || len(now) == 0 || m.budget <= 0 {
			return
		}
		i, j := min(len(old), windowLines), min(len(now), windowLines)
		found := m.exact(old[:i], now[:j])
		for _, p := range found[:(len(found)+1)/2] {
			m.keep(old[p.old], now[p.now])
			i, j = p.old+1, p.now+1
		}
		old, now = old[i:], now[j:]
	}
}

// exact returns the indexes of a longest common subsequence.
func (m *matcher) exact(old, now []line) (common []pair) {
	var next pair
	keepUpTo := func(end int) {
		for ; next.old < end; next = (pair{next.old + 1, next.now + 1}) {
			common = append(common, next)
		}
	}
	for _, e := range myers.ComputeEdits("", spellKeys(old), spellKeys(now)) {
		keepUpTo(e.Span.Start().Line() - 1)
		next = pair{e.Span.End().Line() - 1, next.now + strings.Count(e.NewText, "\n")}
	}
	keepUpTo(len(old))
	lines := len(old) + len(now)
	m.budget -= 2 * lines * (1 + lines - 2*len(common))
	return common
}

func spellKeys(lines []line) string {
	var text []byte
	for _, l := range lines {
		text = append(strconv.AppendInt(text, int64(l.key), 10), '\n')
	}
	return string(text)
}
