package tools

import (
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

// facts is all that node_get's text says of a node ahead of its body.
func (r nodeReading) facts(v book.Visit) string {
	b, n := r.book, v.Node
	var text strings.Builder
	line := func(label, value string) {
		if value != "" {
			text.WriteString(label + ": " + value + "\n")
		}
	}
	text.WriteString("# " + report.Endpoint(b, n.ID) + "\n")
	line("Path", strings.Join(render.PathTo(r.book, n), " > "))
	line("Type", string(n.Type))
	line("Status", r.status(v))
	if n.UpdatedAt != 0 {
		line("Updated", n.UpdatedAt.String())
	}
	if n.VerifiedAt != 0 {
		line("Verified", render.Verification(n))
	}
	line("Properties", render.PropertyList(n.Properties))
	if n.Placeholder != "" {
		line("Placeholder", fmt.Sprintf("%q", n.Placeholder))
	}
	if n.Proposal != nil {
		line("Proposal", report.ProposalLine(n, r.Service.Now()))
	}
	for _, anchor := range n.Anchors {
		line("Anchor", r.anchorFact(anchor))
	}
	relatives(&text, "Links", "links", len(n.Links), func(i int) string {
		return n.Links[i].Rel + " → " + report.Endpoint(b, n.Links[i].Target)
	})
	backlinks, total := b.SomeBacklinks(n.ID, mostRelatives)
	relatives(&text, "Backlinks", "links", total, func(i int) string {
		return backlinks[i].Rel + " ← " + report.Endpoint(b, backlinks[i].Source.ID)
	})
	children := r.children(n)
	relatives(&text, "Children", "toc with subtree_root", b.ChildCount(n.ID), func(i int) string {
		if child := children[i]; child.Status != "" {
			return fmt.Sprintf("%s. %s [%s]", child.TocID, child.Title, child.Status)
		}
		return children[i].TocID + ". " + children[i].Title
	})
	return text.String()
}

func (r nodeReading) anchorFact(anchor book.Anchor) string {
	finding := r.Anchors.Check(r.Ctx, anchor)
	fact := finding.Describe(anchor.Target)
	if !finding.State.Drifted() {
		return fact
	}
	if finding.Whereabouts() != "" {
		fact += ";"
	}
	return fact + " check this note against the code, then update it or call node_verify; drift shows the change"
}

func (r nodeReading) status(v book.Visit) string {
	status := string(v.Status)
	if v.Retired && v.Status != book.Archived {
		status += ", under an archived node"
	}
	if r.book.Protected(v.ID) {
		status += ", protected"
	}
	return status
}

func relatives(text *strings.Builder, label, listedBy string, count int, entry func(int) string) {
	if count == 0 {
		return
	}
	fmt.Fprintf(text, "%s (%d):\n", label, count)
	for i := range min(count, mostRelatives) {
		text.WriteString("- " + entry(i) + "\n")
	}
	if count > mostRelatives {
		fmt.Fprintf(text, "… %d more (see %s)\n", count-mostRelatives, listedBy)
	}
}
