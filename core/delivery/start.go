package delivery

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/internal/contents"
	"github.com/outlinemcp/outline-mcp/core/report"
)

const (
	leanContentsBytes = 1500
	contentsLeftOut   = "(the table of contents is over the budget: see toc)\n"
)

// Name introduces a book: go — "Go Rules" (3 nodes).
func Name(b *book.Book) string {
	name := fmt.Sprintf(`%s — "%s" (%d nodes)`, b.Slug(), book.OneLine(b.Title()), b.Len())
	if b.Head().Archived {
		name += " [archived]"
	}
	return name
}

// start gives the rules first claim on the budget. The contents take what is left.
func (r *Request) start(ctx context.Context) Result {
	if r.Layout == Continued {
		return r.continued(ctx)
	}
	opening := r.opening()
	switch {
	case len(r.Books) == 0 && opening == "":
		return Result{}
	case len(r.Books) == 0:
		return Result{Text: r.cut(opening + "\n")}
	case r.Layout == Lean:
		return r.leanStart(ctx, opening)
	}
	closing := r.attention(ctx)
	room := r.Budget - r.size(opening+closing+"\n\n")
	rules, notes := r.fitRules(ctx, room)
	text := opening + r.fullContents(room-r.size(rules)) + rules
	if closing != "" {
		text = strings.TrimSuffix(text, "\n") + closing
	}
	return r.startResult(text, notes)
}

func (r *Request) leanStart(ctx context.Context, opening string) Result {
	rules, notes := r.fitRules(ctx, r.Budget-r.size(opening+"\n"))
	text := strings.TrimSuffix(opening+rules, "\n") + "\n"
	const divider = "\n---\n"
	room := min(leanContentsBytes, r.Budget-r.size(text)) - len(divider)
	if first := r.Books[0]; first.Len() > 0 && !first.Head().Archived {
		toc := contents.Fit(first, room, func(text string) int { return len(text) })
		if toc != "" {
			text += divider + toc
		}
	}
	return r.startResult(text, notes)
}

func (r *Request) startResult(text string, notes []Note) Result {
	if r.size(text) > r.Budget {
		return Result{Text: r.cut(text)}
	}
	return Result{Text: text, Notes: notes}
}

// opening names the books, and those that are missing.
func (r *Request) opening() string {
	var lines []string
	switch {
	case r.Opening != "":
		lines = append(lines, r.Opening)
	case len(r.Books) > 0 && !r.NoDefault:
		first := r.Books[0]
		usage := "Pass book: %q to the outline-mcp tools to search, read and update it."
		if len(r.Books) > 1 {
			usage = "Pass book: %q to the outline-mcp tools to update it. Without book, search and recall cover all the books named here."
		}
		lines = append(lines, "Book: "+Name(first), fmt.Sprintf(usage, first.Slug()))
	}
	for _, b := range r.Books {
		if !r.isDefault(b) {
			lines = append(lines, "Also read: "+Name(b))
		}
	}
	return strings.Join(append(lines, r.Warnings...), "\n")
}

func (r *Request) fullContents(room int) string {
	first := r.Books[0]
	switch {
	case r.Layout == RulesOnly:
		return ""
	case first.Len() == 0 && len(r.Books) > 1:
		return "" // it would seem to speak of the last book named
	case first.Len() == 0:
		return "\n(empty)"
	}
	toc := contents.Fit(first, room, r.size)
	if toc == "" && r.size(contentsLeftOut) <= room {
		toc = contentsLeftOut
	}
	return "\n\n" + toc
}

func rulesHeading(count int) string {
	return fmt.Sprintf("\n\n---\n# Injected Context (%d rules)\n", count)
}

func (r *Request) fitRules(ctx context.Context, room int) (string, []Note) {
	archived := r.archivedLine()
	rules := slices.DeleteFunc(Rules(r.Books...), func(n Note) bool { return r.skips(n) || r.has(n) })
	if len(rules) == 0 {
		return archived, nil
	}
	for i := range rules {
		r.checkDrift(ctx, &rules[i])
	}
	l := list{size: r.size, text: r.ruleText, name: r.ruleName, separator: "; ", opening: func(count int) string {
		return fmt.Sprintf("\n%s left out for the budget; read each with node_get: ", report.Count(count, "rule"))
	}}
	room -= r.size(archived + rulesHeading(len(rules)))
	text, given := l.fit(rules, room)
	if r.Layout == Full && slices.ContainsFunc(given, func(n Note) bool { return !n.Whole }) {
		text, given = l.fit(rules, room-r.size(contentsLeftOut))
	}
	return archived + rulesHeading(countRules(given)) + text, given
}

// countRules counts the notes that are given whole and are not part of another.
func countRules(notes []Note) (count int) {
	for _, note := range notes {
		if note.Whole && note.Level == 0 {
			count++
		}
	}
	return count
}

func (r *Request) archivedLine() string {
	switch {
	case r.NoDefault || !r.Books[0].Head().Archived:
		return ""
	case r.offers("book_update"):
		return "\n\n(book is archived: nothing is injected; book_update with archived: false brings it back)\n"
	}
	return "\n\n(book is archived: nothing is injected)\n"
}

func (r *Request) ruleText(n Note) string {
	if n.Level > 0 || r.isDefault(n.Book) {
		return n.RuleText()
	}
	return n.textUnder(fmt.Sprintf("%s (book: %s)", n.Heading(), n.Book.Slug()))
}

func (r *Request) ruleName(n Note) string {
	if r.isDefault(n.Book) {
		return n.Book.Number(n.Node.ID) + ". " + book.OneLine(n.Node.Title)
	}
	return book.OneLine(n.Node.Title) + " " + r.reference(n)
}

// attention counts what awaits a person or a second look in the first book.
func (r *Request) attention(ctx context.Context) string {
	b := r.Books[0]
	queue, drifted := b.ReviewQueue(), 0
	for _, v := range b.Anchored() {
		if !v.Retired && slices.ContainsFunc(v.Anchors, func(anchor book.Anchor) bool { return r.drifted(ctx, anchor) }) {
			drifted++
		}
	}
	if len(queue.Nodes)+drifted == 0 {
		return ""
	}
	see := ""
	tools := slices.DeleteFunc([]string{"revisions_pending", "book_lint"}, func(tool string) bool { return !r.offers(tool) })
	if len(tools) > 0 {
		see = " (see " + strings.Join(tools, ", ") + ")"
	}
	return fmt.Sprintf("\n\n%s, %s, %s whose code has changed%s.\n",
		report.Count(queue.Revisions, "pending revision"), report.Count(queue.Drafts, "protected draft"), report.Count(drifted, "drifted node"), see)
}
