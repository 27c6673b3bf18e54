package web

import (
	"net/http"
	"strconv"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/textdiff"
)

const reviewsPerPage = 50

type reviewPage struct {
	frame
	Revisions, Drafts int
	Cards             []reviewCard
	Pager             pager
	ArchivedURL       string
}

type reviewCard struct {
	Book  book.Head
	Item  item
	Trail []item
	// Decision is nil when it is too long for a list, and left to the node's own page.
	Decision *decision
}

// decision shows all that approving a node would store, with the commands that decide it.
type decision struct {
	// Draft is what a protected draft holds. A draft may have a revision too.
	Draft    []diffLine
	Revision *revision
	// Joining are the descendants that approval would make part of a rule.
	Joining  []diffLine
	Commands commands
}

type revision struct {
	Summary, Note string
	Stale         bool
	Diff          []diffLine
}

// decisionOf returns nil for a node that awaits none.
func (v *visit) decisionOf(b *book.Book, n *book.Node) *decision {
	if b.Matter(n) == book.NoMatter {
		return nil
	}
	d := &decision{Joining: diffLines(report.JoiningLines(b, n)), Commands: v.decisionCommands(b, n)}
	if b.IsProtectedDraft(n) {
		d.Draft = diffLines(draftLines(b, n))
	}
	if n.Proposal != nil {
		summary := "pending" + report.By(n.Proposal.By) + " " + report.FieldList(n.Proposal.Fields()) + " " + report.Age(n.Proposal.At, v.service.Now())
		d.Revision = &revision{
			Summary: report.Visible(summary), Note: report.Visible(n.Proposal.Note),
			Stale: n.ProposalStale(), Diff: diffLines(report.RevisionLines(n)),
		}
	}
	return d
}

// draftLines leaves out what the page says already, such as the draft's place.
func draftLines(b *book.Book, n *book.Node) []textdiff.Line {
	blank := book.Node{Title: n.Title, Type: n.Type, Status: n.Status, Parent: n.Parent, Order: n.Order, Proposal: n.Proposal, UpdatedAt: n.UpdatedAt}
	title := textdiff.Line{Kind: textdiff.Label, Text: "Title: " + strconv.Quote(n.Title)}
	return append([]textdiff.Line{title}, report.Comparison{Book: b}.Lines(&blank, n)...)
}

func (v *visit) reviewBook() error {
	b, err := v.open()
	if err != nil {
		return err
	}
	return v.review(v.bookFrame(b, "review", "Review of "+book.OneLine(b.Title())), service.BookChoice{Selected: b.Slug()})
}

func (v *visit) reviewShelf() error {
	return v.review(v.frame("review", "Review"), service.BookChoice{})
}

func (v *visit) review(f frame, in service.BookChoice) error {
	offset, err := v.offset()
	if err != nil {
		return err
	}
	page := reviewPage{frame: f, ArchivedURL: v.toggled("archived")}
	var waiting []service.Located
	for b, err := range v.service.BooksToWorkOn(v.ctx, in, v.archived) {
		if err != nil {
			return err
		}
		queue := b.ReviewQueue()
		page.Revisions += queue.Revisions
		page.Drafts += queue.Drafts
		for _, n := range queue.Nodes {
			waiting = append(waiting, service.Located{Book: b, Node: n})
		}
	}
	page.Pager = v.pager(offset, reviewsPerPage, len(waiting))

	budget := listDiffBytes
	for _, a := range pageOf(waiting, offset, reviewsPerPage) {
		card := reviewCard{Book: a.Book.Head(), Item: v.item(a.Book, a.Node), Trail: v.trail(a.Book, a.Node)}
		card.Item.Title = report.Visible(book.OneLine(a.Node.Title))
		if budget.spend(append(a.Book.JoiningRule(a.Node), a.Node)...) {
			card.Decision = v.decisionOf(a.Book, a.Node)
		}
		page.Cards = append(page.Cards, card)
	}
	return render(v.w, http.StatusOK, "review", page)
}
