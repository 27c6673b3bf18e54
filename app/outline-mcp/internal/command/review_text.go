package command

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/clientsetup"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
)

// reviewList shows what awaits review in a book. It is "" if nothing does.
func reviewList(b *book.Book, now book.Time, place []string) string {
	const mostLines = 30
	queue := b.ReviewQueue()
	if len(queue.Nodes) == 0 {
		return ""
	}
	var text strings.Builder
	entry := func(n *book.Node, summary, diff string) {
		fmt.Fprintf(&text, "\n- %s\n  %s\n", report.Endpoint(b, n.ID), summary)
		lines := slices.Collect(strings.Lines(diff))
		for _, line := range lines[:min(mostLines, len(lines))] {
			text.WriteString("  " + line)
		}
		if len(lines) > mostLines {
			fmt.Fprintf(&text, "  … %s (see review show)\n", report.Count(len(lines)-mostLines, "more line"))
		}
	}
	fmt.Fprintf(&text, "# %s: %s, %s\n", b.Slug(), report.Count(queue.Revisions, "pending revision"), report.Count(queue.Drafts, "protected draft"))
	for _, n := range queue.Nodes {
		if n.Proposal != nil {
			entry(n, "Proposal: "+report.ProposalLine(n, now), report.RevisionEffect(b, n))
		}
		if b.IsProtectedDraft(n) {
			entry(n, "Protected draft", draftText(b, n))
		}
	}

	return text.String() + "\n" + decisionHint(b, "REF", place)
}

func draftText(b *book.Book, n *book.Node) string { return report.Comparison{Book: b}.Node(nil, n) }

// reviewText shows in full what the next decision about a node is about.
func reviewText(b *book.Book, n *book.Node, now book.Time) string {
	if b.Matter(n) == book.RevisionMatter {
		return report.Revision(b, n, now)
	}
	return fmt.Sprintf("# Protected draft %s\n\n%s", report.Endpoint(b, n.ID), draftText(b, n))
}

// decisionHint carries the version, so that what is approved is what was shown.
// place is the flags that lead to the book.
func decisionHint(b *book.Book, ref string, place []string) string {
	args := slices.Concat([]string{"review", "approve", ref}, place, []string{"--" + flagIfVersion, strconv.FormatInt(b.Version().Number, 10)})
	return "To decide: " + clientsetup.Launch{Command: clientsetup.Program}.Shell(args...) + " (or reject)\n"
}

func approvalText(before, after *book.Book, id book.ID) string {
	n := before.Node(id)
	if n.Proposal == nil {
		return fmt.Sprintf("Approved the draft %s. It is active now.\n", report.Endpoint(after, id))
	}
	return fmt.Sprintf("Approved and applied %s.\n%s", report.RevisionName(after, id, n.Proposal), report.RevisionDiff(n))
}

func rejectionText(before, _ *book.Book, id book.ID) string {
	n := before.Node(id)
	if n.Proposal == nil {
		return fmt.Sprintf("Rejected the draft %s. It is archived now.\n", report.Endpoint(before, id))
	}
	return fmt.Sprintf("Rejected %s. The node is as it was.\n", report.RevisionName(before, id, n.Proposal))
}
