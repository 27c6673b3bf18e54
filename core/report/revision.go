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
// and why, and then RevisionDiff. It is "" if there is none.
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
	return out.String() + "\n" + RevisionDiff(n)
}

// RevisionDiff shows what approval would do to each field that the node's pending
// revision gives. Every line ends in a newline. It is "" if there is none.
func RevisionDiff(n *book.Node) string {
	if n.Proposal == nil {
		return ""
	}
	var out lines
	given, revised := n.Proposal.Fields(), n.Proposal.AppliedTo(n)
	switch {
	case !given.Has(book.FieldTitle):
	case n.Title == revised.Title:
		out.add("Title: unchanged (%s)", strconv.Quote(n.Title))
	default:
		out.add("Title: %s", arrow(strconv.Quote(n.Title), strconv.Quote(revised.Title)))
	}
	switch {
	case !given.Has(book.FieldBody):
	case n.Body == revised.Body:
		out.add("Body: unchanged")
	default:
		out.body("current", "proposed", n.Body, revised.Body, textdiff.DefaultContext)
	}
	switch {
	case !given.Has(book.FieldProperties):
	case maps.Equal(n.Properties, revised.Properties):
		out.add("Properties: unchanged")
	default:
		out.properties(n.Properties, revised.Properties)
	}
	return out.String()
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
