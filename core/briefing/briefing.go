// Package briefing composes what a model reads first: a book's injected rules
// and its table of contents, within a budget of characters. It is the start
// moment of package delivery, for one book.
package briefing

import (
	"context"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/delivery"
)

// HookBudget suits a client's session-start hook, whose output is cut at 10,000 characters.
const HookBudget = 9500

// Options say what to compose.
type Options struct {
	// Opening is the first line or lines, without a final newline.
	Opening string
	// Budget is the most characters of the whole text.
	Budget  int
	SkipToc bool
	// Anchors, unless nil, lets the text say which notes' code has changed.
	Anchors *code.Anchors
}

// Name introduces a book: go — "Go Rules" (3 nodes).
func Name(b *book.Book) string { return delivery.Name(b) }

// Compose returns the briefing. Rules have first claim on the budget, each whole
// or only named; the table of contents takes what is left.
func Compose(ctx context.Context, b *book.Book, o Options) string {
	r := delivery.Request{
		Books: []*book.Book{b}, Moment: delivery.Start, Opening: o.Opening,
		Budget: max(1, o.Budget), Characters: true, Layout: delivery.Full, Anchors: o.Anchors,
	}
	if o.SkipToc {
		r.Layout = delivery.RulesOnly
	}
	return delivery.Deliver(ctx, r).Text
}

// Rules returns the injected nodes by their claim on the budget: protected ones
// first, then by the property priority, high first, then in book order. An
// archived book has none.
func Rules(b *book.Book) (rules []book.Visit) {
	for _, note := range delivery.Rules(b) {
		rules = append(rules, book.Visit{Node: note.Node, Depth: b.Depth(note.Node.ID)})
	}
	return rules
}

// RuleText is a node as it is injected.
func RuleText(n *book.Node) string { return delivery.Note{Node: n}.RuleText() }
