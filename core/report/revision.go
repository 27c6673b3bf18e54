package report

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/textdiff"
)

// ProposalLine sums up a node's pending revision, as in
// "pending by lee (title, body) 2h ago [stale: node changed since]". It is "" if there is none.
func ProposalLine(n *book.Node, now book.Time) string {
	p := n.Proposal
	if p == nil {
		return ""
	}
	line := fmt.Sprintf("pending%s %s %s", By(p.By), FieldList(p.Fields()), Age(p.At, now))
	if n.ProposalStale() {
		line += " [stale: node changed since]"
	}
	return line
}

// Revision shows a node's pending revision in full: a heading, who proposed it
// and why, and then RevisionEffect. It is "" if there is none.
func Revision(b *book.Book, n *book.Node, now book.Time) string {
	p := n.Proposal
	if p == nil {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "# Pending revision of %s\nProposed%s at %s (%s)\n", Endpoint(b, n.ID), By(p.By), p.At, Age(p.At, now))
	if p.Note != "" {
		// Indented, so that no line of a note can pass for part of the diff.
		fmt.Fprintf(&out, "Note: %s\n", strings.ReplaceAll(p.Note, "\n", "\n      "))
	}
	if n.ProposalStale() {
		out.WriteString("WARNING: the node changed since this was proposed. Approval needs force, and overwrites the fields below.\n")
	}
	return out.String() + "\n" + RevisionEffect(b, n)
}

// RevisionEffect is RevisionDiff followed by JoiningLines.
func RevisionEffect(b *book.Book, n *book.Node) string {
	return RevisionDiff(n) + textdiff.Text(JoiningLines(b, n))
}

// JoiningLines show the nodes under n that its pending revision would make part of a rule, if any.
func JoiningLines(b *book.Book, n *book.Node) []textdiff.Line {
	joining := b.JoiningRule(n)
	if len(joining) == 0 {
		return nil
	}
	var out lines
	out.label("The rule will include %s under it:", Count(len(joining), "node"))
	for _, part := range joining {
		out = append(out, Comparison{Book: b}.Lines(nil, part)...)
	}
	return out
}

// RevisionDiff shows what approval would do to each field that the node's pending
// revision gives. Every line ends in a newline. It is "" if there is none.
func RevisionDiff(n *book.Node) string { return textdiff.Text(RevisionLines(n)) }

// RevisionLines is RevisionDiff with the kind of each line.
func RevisionLines(n *book.Node) []textdiff.Line {
	if n.Proposal == nil {
		return nil
	}
	var out lines
	given, revised := n.Proposal.Fields(), n.Proposal.AppliedTo(n)
	switch {
	case !given.Has(book.FieldTitle):
	case n.Title == revised.Title:
		out.label("Title: unchanged (%s)", strconv.Quote(n.Title))
	default:
		out.label("Title: %s", arrow(strconv.Quote(n.Title), strconv.Quote(revised.Title)))
	}
	switch {
	case revised.Body != "" && changesDelivery(n, revised):
		out.wholeBody(n.Body, revised.Body)
	case !given.Has(book.FieldBody):
	case n.Body == revised.Body:
		out.label("Body: unchanged")
	default:
		out.body("current", "proposed", n.Body, revised.Body, textdiff.DefaultContext)
	}
	switch {
	case !given.Has(book.FieldProperties):
	case maps.Equal(n.Properties, revised.Properties):
		out.label("Properties: unchanged")
	default:
		out.properties(n.Properties, revised.Properties)
	}
	return out
}

// RevisionName names a revision in a sentence:
// "the revision of 1-1. Naming (id: UUID) (title), proposed by lee".
func RevisionName(b *book.Book, id book.ID, p *book.Proposal) string {
	name := "the revision of " + Endpoint(b, id) + " " + FieldList(p.Fields())
	if by := By(p.By); by != "" {
		name += ", proposed" + by
	}
	return name
}

// changesDelivery reports whether a revision may put a node's text before models that did not get it.
func changesDelivery(n, revised *book.Node) bool {
	isNew := func(key string) bool {
		return revised.Properties[key] != "" && revised.Properties[key] != n.Properties[key]
	}
	return isNew(book.PropertyInject) || isNew(book.PropertyAppliesTo)
}

// wholeBody shows all of a text that becomes a rule, also the lines that stay as they are.
func (l *lines) wholeBody(before, after string) {
	if strings.TrimSuffix(before, "\n") != strings.TrimSuffix(after, "\n") {
		l.body("current", "proposed", before, after, len(before)+1)
		return
	}
	l.label("Body: unchanged")
	for line := range strings.Lines(after) {
		l.add(textdiff.Unchanged, " %s", strings.TrimSuffix(line, "\n"))
	}
}
