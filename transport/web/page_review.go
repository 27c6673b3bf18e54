package web

import (
	"errors"
	"net/http"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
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

// reviewCard is a pending revision, a new draft in a protected subtree, or both.
type reviewCard struct {
	Book     book.Head
	ID       book.ID
	Item     item
	Trail    []item
	Revision *revision
	Draft    bool
	// Content is what a draft holds, unless the page has no room for it.
	Content []diffLine
}

// awaiting is a node that waits for a person.
type awaiting struct {
	book  *book.Book
	node  *book.Node
	draft bool
}

func (v *view) reviewBook(w http.ResponseWriter, r *http.Request) error {
	b, err := v.open(r)
	if err != nil {
		return err
	}
	return v.review(w, r, frameOf(b, "review", "Review of "+book.OneLine(b.Title())), awaitingIn(b))
}

func (v *view) reviewShelf(w http.ResponseWriter, r *http.Request) error {
	var queue []awaiting
	err := v.eachBook(r, func(b *book.Book) error {
		queue = append(queue, awaitingIn(b)...)
		return nil
	})
	if err != nil {
		return err
	}
	return v.review(w, r, frame{Title: "Review", Tab: "review", Archived: flag(r, "archived")}, queue)
}

// eachBook opens the books of the shelf, archived ones only on request.
func (v *view) eachBook(r *http.Request, visit func(*book.Book) error) error {
	books, err := v.service.Shelf(r.Context())
	if err != nil {
		return err
	}
	if !flag(r, "archived") {
		books = withoutArchived(books)
	}
	for _, info := range books {
		b, err := v.service.Open(r.Context(), info.Slug)
		if err == nil {
			err = visit(b)
		}
		if err != nil && !errors.Is(err, fault.NotFound) { // or it was deleted meanwhile
			return err
		}
	}
	return nil
}

func awaitingIn(b *book.Book) (queue []awaiting) {
	drafts := b.ProtectedDrafts()
	isDraft := make(map[book.ID]bool, len(drafts))
	for _, draft := range drafts {
		isDraft[draft.ID] = true
	}
	for _, pending := range b.Pending(book.Root) {
		queue = append(queue, awaiting{b, pending.Node, isDraft[pending.ID]})
	}
	for _, draft := range drafts {
		if draft.Proposal == nil {
			queue = append(queue, awaiting{b, draft.Node, true})
		}
	}
	return queue
}

func (v *view) review(w http.ResponseWriter, r *http.Request, f frame, queue []awaiting) error {
	offset, err := offsetOf(r)
	if err != nil {
		return err
	}
	page := reviewPage{frame: f, Pager: pagerOf(r, offset, reviewsPerPage, len(queue)), ArchivedURL: toggled(r, "archived")}
	for _, a := range queue {
		if a.node.Proposal != nil {
			page.Revisions++
		}
		if a.draft {
			page.Drafts++
		}
	}
	budget := listDiffBytes
	for _, a := range pageOf(queue, offset, reviewsPerPage) {
		b, n := a.book, a.node
		card := reviewCard{Book: b.Head(), ID: n.ID, Item: v.item(r.Context(), b, n), Trail: trail(b, n), Draft: a.draft}
		fits := budget.spend(n)
		if n.Proposal != nil {
			card.Revision = revisionOf(n, v.service.Now(), fits)
		} else if fits {
			blank := book.Node{Title: n.Title, Type: n.Type, Status: n.Status, Parent: n.Parent, Order: n.Order, UpdatedAt: n.UpdatedAt}
			card.Content = diffLines(report.Comparison{Book: b, Context: textdiff.DefaultContext}.Node(&blank, n))
		}
		page.Cards = append(page.Cards, card)
	}
	return render(w, http.StatusOK, "review", page)
}
