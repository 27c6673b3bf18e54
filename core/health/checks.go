package health

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/report"
)

const day = 24 * 60 * 60 * 1000

func (l *linter) rootContent() {
	for _, n := range l.live {
		if n.Parent == book.Root && n.Type == book.Content && l.count() {
			l.keep(quoted(n)+" is a content node at the root", n)
		}
	}
}

func (l *linter) similarTitles() {
	pairs := similarPairs(l.ctx, l.live, l.Threshold)
	l.result.AtLeast = len(pairs) == mostPairs
	for _, p := range pairs {
		if l.count() {
			first, second, score := l.live[p.first], l.live[p.second], rounded(p.score)
			l.result.Findings = append(l.result.Findings, Finding{
				Nodes: []*book.Node{first, second}, Score: score,
				Detail: fmt.Sprintf("%s ~ %s (similarity %.2f)", quoted(first), quoted(second), score),
			})
		}
	}
}

var keySeparators = strings.NewReplacer("_", "", "-", "", " ", "")

func (l *linter) propertyKeyVariants() {
	users := map[string][]int{} // by spelling, as indexes of l.live
	for i, n := range l.live {
		for key := range n.Properties {
			users[key] = append(users[key], i)
		}
	}
	groups := map[string][]string{}
	for key := range users {
		group := strings.ToLower(keySeparators.Replace(key))
		groups[group] = append(groups[group], key)
	}
	maps.DeleteFunc(groups, func(_ string, spellings []string) bool { return len(spellings) < 2 })
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		if !l.count() {
			continue
		}
		spellings := groups[group]
		slices.Sort(spellings)
		usual := slices.MaxFunc(spellings, func(a, b string) int { return cmp.Compare(len(users[a]), len(users[b])) })
		var counts []string
		var others []int
		for _, spelling := range spellings {
			counts = append(counts, fmt.Sprintf("%s ×%d", book.Quote(spelling), len(users[spelling])))
			if spelling != usual {
				others = append(others, users[spelling]...)
			}
		}
		slices.Sort(others)
		var nodes []*book.Node
		for _, i := range slices.Compact(others) {
			nodes = append(nodes, l.live[i])
		}
		l.keep(fmt.Sprintf("property key variants: %s (most used: %s)", strings.Join(counts, ", "), book.Quote(usual)), nodes...)
	}
}

func (l *linter) emptySections() {
	for _, n := range l.live {
		if n.Type == book.Section && l.book.ChildCount(n.ID) == 0 && l.count() {
			l.keep("section "+quoted(n)+" has no children", n)
		}
	}
}

// stale reports whether more than StaleDays have passed, and how many whole days have.
func (l *linter) stale(since book.Time) (days int64, stale bool) {
	age := int64(l.Now - since)
	return age / day, float64(age) > float64(l.StaleDays)*day
}

func (l *linter) staleDrafts() {
	for _, n := range l.live {
		days, stale := l.stale(n.UpdatedAt)
		switch {
		case n.Status != book.Draft:
		case n.UpdatedAt == 0:
			if l.count() {
				l.keep("draft "+quoted(n)+": never updated", n)
			}
		case stale && l.count():
			l.keep(fmt.Sprintf("draft %s: last updated %d days ago", quoted(n), days), n)
		}
	}
}

func (l *linter) danglingLinks() {
	for _, n := range l.live {
		for _, link := range n.Links {
			if l.book.Node(link.Target) == nil && l.count() {
				l.keep(fmt.Sprintf("%s has a %s link to %s, which is not in the book", quoted(n), link.Rel, link.Target), n)
			}
		}
	}
}

func (l *linter) staleProposals() {
	for _, v := range l.book.Pending(book.Root) {
		var reasons []string
		if v.Retired {
			reasons = append(reasons, "the node is archived")
		}
		if v.ProposalStale() {
			reasons = append(reasons, "the node changed since")
		}
		if days, stale := l.stale(v.Proposal.At); stale {
			reasons = append(reasons, fmt.Sprintf("proposed %d days ago", days))
		}
		if len(reasons) > 0 && l.count() {
			l.keep(fmt.Sprintf("pending revision of %s%s: %s", quoted(v.Node), report.By(v.Proposal.By), strings.Join(reasons, "; ")), v.Node)
		}
	}
}

func (l *linter) driftedAnchors() {
	ctx, done := l.Anchors.Look(l.ctx)
	defer done()
	unknown := 0
	for _, v := range l.book.Anchored() {
		if v.Retired || l.ctx.Err() != nil {
			continue
		}
		for _, anchor := range v.Anchors {
			switch finding := l.Anchors.Check(ctx, anchor); {
			case finding.State == code.Unknown:
				unknown++
			case finding.State.Drifted() && l.count():
				detail := fmt.Sprintf("%s is anchored to %s, which is %s", quoted(v.Node), book.OneLine(anchor.Target), finding.State)
				if where := finding.Whereabouts(); where != "" {
					detail += " (" + where + ")"
				}
				l.keep(detail, v.Node)
			}
		}
	}
	if unknown > 0 {
		l.result.Note = fmt.Sprintf("%s not checked: the code cannot be compared from here", report.Count(unknown, "anchor"))
	}
}
