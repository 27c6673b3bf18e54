package health

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
	"github.com/outlinemcp/outline-mcp/core/report"
)

// mostNodeBytes is about what a reply has left for one note, after its opening and the names of others.
const mostNodeBytes = delivery.DefaultBudget - 500

func (l *linter) injectBudget() {
	l.crowdedStart()
	l.longScopedRules()
}

// longScopedRules finds each scoped rule, or part of one, that is too long to come by itself.
func (l *linter) longScopedRules() {
	for _, n := range l.live {
		size := len(n.Title) + len(n.Body)
		if size > mostNodeBytes && delivery.ComesWithFiles(l.book, n) && l.count() {
			l.keep(fmt.Sprintf("%s takes %d bytes, over the %d that a scoped rule can count on, so only its title may arrive: %s",
				quoted(n), size, mostNodeBytes, splitAdvice), n)
		}
	}
}

const splitAdvice = "give a document more headings, or move all of a note's body into children"

// crowdedStart gives one finding for a book whose start leaves a rule out, with the longest nodes first.
func (l *linter) crowdedStart() {
	start := delivery.Deliver(l.ctx, delivery.Request{Books: []*book.Book{l.book}, Moment: delivery.Start})
	whole := slices.DeleteFunc(start.Notes, func(n delivery.Note) bool { return !n.Whole })
	rules := delivery.Rules(l.book)
	if len(whole) == len(rules) || !l.count() {
		return
	}
	var nodes []*book.Node
	lengths, total := map[*book.Node]int{}, 0
	for _, rule := range rules {
		nodes = append(nodes, rule.Node)
		lengths[rule.Node] = len(rule.RuleText())
		total += lengths[rule.Node]
	}
	slices.SortStableFunc(nodes, func(a, b *book.Node) int { return cmp.Compare(lengths[b], lengths[a]) })
	l.keep(fmt.Sprintf("the text of %s takes %d bytes, too much for the %d of a conversation's start; the longest is %s (%d)",
		report.Count(len(nodes), "injected node"), total, delivery.DefaultBudget, quoted(nodes[0]), lengths[nodes[0]]), nodes...)
}

func (l *linter) emptyRules() {
	for _, n := range delivery.EmptyRules(l.book) {
		if l.count() {
			l.keep("rule "+quoted(n)+" has no text: only its title is delivered", n)
		}
	}
}

func (l *linter) malformedRules() {
	for _, n := range l.live {
		for _, mistake := range delivery.Mistakes(n) {
			if l.count() {
				l.keep(quoted(n)+": "+mistake, n)
			}
		}
	}
}
