// Package briefing composes what a model reads first: a book's injected rules
// and its table of contents, within a budget of characters.
package briefing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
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
func Name(b *book.Book) string {
	name := fmt.Sprintf(`%s — "%s" (%d nodes)`, b.Slug(), book.OneLine(b.Title()), b.Len())
	if b.Head().Archived {
		name += " [archived]"
	}
	return name
}

const tocLeftOut = "(the table of contents is over the budget: see toc)\n"

func chars(text string) int { return utf8.RuneCountInString(text) }

// Compose returns the briefing. Rules have first claim on the budget, each whole
// or only named; the table of contents takes what is left.
func Compose(ctx context.Context, b *book.Book, o Options) string {
	closing := attention(ctx, b, o.Anchors)
	room := o.Budget - chars(o.Opening+closing) - len("\n\n")
	rules := "\n\n(book is archived: nothing is injected; book_update with archived: false brings it back)\n"
	if !b.Head().Archived {
		rules = fitRules(ctx, b, o, room)
	}
	text := o.Opening + "\n"
	switch {
	case o.SkipToc:
		text = o.Opening
	case b.Len() == 0:
		text += "(empty)"
	default:
		toc := fitToc(b, room-chars(rules))
		if toc == "" && chars(rules+tocLeftOut) <= room {
			toc = tocLeftOut
		}
		text += "\n" + toc
	}
	if text += rules; closing != "" {
		text = strings.TrimSuffix(text, "\n") + closing
	}
	if all := []rune(text); len(all) > o.Budget {
		return string(all[:max(0, o.Budget-1)]) + "…" // a budget too small for the opening
	}
	return text
}

// attention counts what awaits a person or a second look.
func attention(ctx context.Context, b *book.Book, anchors *code.Anchors) string {
	pending, drifted := b.Totals(book.Root).Proposals, 0
	for _, v := range b.Anchored() {
		if !v.Retired && anchors.Drifted(ctx, v.Node) {
			drifted++
		}
	}
	if pending+drifted == 0 {
		return ""
	}
	return fmt.Sprintf("\n\n%d pending revision(s), %d drifted node(s) whose code has changed (see revisions_pending, book_lint).\n", pending, drifted)
}

// Rules returns the injected nodes by their claim on the budget: protected ones
// first, then by the property priority, high first, then in book order.
func Rules(b *book.Book) []book.Visit {
	rank := func(v book.Visit) (protected, priority int) {
		if b.Protected(v.ID) {
			protected = 1
		}
		priority, _ = strconv.Atoi(strings.TrimSpace(v.Properties[book.PropertyPriority])) // anything else is 0
		return protected, priority
	}
	rules := b.Injected()
	slices.SortStableFunc(rules, func(x, y book.Visit) int {
		xProtected, xPriority := rank(x)
		yProtected, yPriority := rank(y)
		return cmp.Or(cmp.Compare(yProtected, xProtected), cmp.Compare(yPriority, xPriority))
	})
	return rules
}

// RuleText is a node as it is injected.
func RuleText(n *book.Node) string {
	text := "\n## " + book.OneLine(n.Title) + "\n" + n.Body
	if n.Body != "" {
		text += "\n"
	}
	return text
}

const driftWarning = "(drifted: the code behind this note has changed; check it before you rely on it)\n"

func rulesHeading(count int) string {
	return fmt.Sprintf("\n\n---\n# Injected Context (%d rules)\n", count)
}

func fitRules(ctx context.Context, b *book.Book, o Options, room int) string {
	rules := Rules(b)
	if len(rules) == 0 {
		return ""
	}
	texts, names := make([]string, len(rules)), make([]string, len(rules))
	textChars, nameChars := 0, chars(leftOutLine(len(rules), nil, 0))
	for i, v := range rules {
		texts[i], names[i] = RuleText(v.Node), b.Number(v.ID)+". "+book.OneLine(v.Title)
		if o.Anchors.Drifted(ctx, v.Node) {
			texts[i] += driftWarning
		}
		textChars += chars(texts[i])
		nameChars += chars(names[i] + nameSeparator)
	}
	if room -= chars(rulesHeading(len(rules))); textChars <= room {
		return rulesHeading(len(rules)) + strings.Join(texts, "")
	}
	if !o.SkipToc {
		room -= chars(tocLeftOut)
	}
	// Names may not crowd out the rules themselves; past their share they are counted.
	nameShare := max(room/4, chars(leftOutLine(len(rules), nil, 0)))
	var kept, leftOut []string
	for i, text := range texts {
		otherNames := nameChars - chars(names[i]+nameSeparator)
		if chars(text)+min(otherNames, nameShare) > room {
			leftOut = append(leftOut, names[i])
			continue
		}
		kept, room, nameChars = append(kept, text), room-chars(text), otherNames
	}
	return rulesHeading(len(kept)) + strings.Join(kept, "") + leftOutLine(len(leftOut), leftOut, room)
}

const nameSeparator = "; "

// leftOutLine names as many of the rules as fit in room, and counts the rest.
func leftOutLine(count int, names []string, room int) string {
	opening := fmt.Sprintf("\n%d rule(s) left out for the budget; read them with node_get: ", count)
	if all := opening + strings.Join(names, nameSeparator) + "\n"; len(names) == count && chars(all) <= room {
		return all
	}
	room -= chars(fmt.Sprintf("%s… %d more\n", opening, count))
	var line strings.Builder
	for _, name := range names {
		if room -= chars(name + nameSeparator); room < 0 {
			break
		}
		line.WriteString(name + nameSeparator)
		count--
	}
	return fmt.Sprintf("%s%s… %d more\n", opening, line.String(), count)
}
