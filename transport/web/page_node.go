package web

import (
	"context"
	"html/template"
	"net/http"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/web/internal/prose"
)

const (
	childrenPerPage = 100
	maxLinksShown   = 200
	nodeHistorySize = 100
	excerptChars    = 160
)

type nodePage struct {
	frame
	Node  *book.Node
	Item  item
	Trail []item
	Tree  *branch
	// ArchivedAbove is the ancestor that retires a node which is not archived itself.
	ArchivedAbove  *item
	Protected      bool
	Body           template.HTML
	Formatted      bool
	Anchors        []anchorRow
	Revision       *revision
	Links          []linkRow
	MoreLinks      int
	Children       []childRow
	Pager          pager
	History        []historyRow
	Older          int
	Previous, Next *item
}

type anchorRow struct {
	Target string
	State  code.State
}

// linkRow is a link from or to the node. Other has no URL if the link dangles.
type linkRow struct {
	Incoming bool
	Rel      string
	Other    item
}

type childRow struct {
	item
	Excerpt string
}

func (v *view) node(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	id, err := book.ParseID(r.PathValue("id"))
	if err != nil {
		return err
	}
	offset, err := offsetOf(r)
	if err != nil {
		return err
	}
	b, err := v.open(r)
	if err != nil {
		return err
	}
	history, err := v.service.History(ctx, b.Slug(), service.HistoryQuery{
		Node: id, ToVersion: b.Version().Number, NewestFirst: true, Limit: nodeHistorySize,
	})
	if err != nil {
		return err
	}
	n := b.Node(id)
	if n == nil {
		return missingNode(w, b, id, history)
	}
	page := v.describe(ctx, b, n)
	page.History, page.Older = historyRows(b, history.Entries), history.Total-len(history.Entries)
	page.Pager = pagerOf(r, offset, childrenPerPage, b.ChildCount(id))
	for child := range b.Children(id, offset) {
		page.Children = append(page.Children, childRow{v.item(ctx, b, child), prose.Excerpt(child.Body, excerptChars)})
		if len(page.Children) == childrenPerPage {
			break
		}
	}
	return render(w, http.StatusOK, "node", page)
}

// missingNode answers 404, with the way to the node's past if it has one.
func missingNode(w http.ResponseWriter, b *book.Book, id book.ID, history service.HistoryPage) error {
	if history.Total == 0 {
		return fault.NotFound.Errorf("Book '%s' has no node %s. A search of all books for that id finds it if it is in another.", b.Slug(), id)
	}
	return render(w, http.StatusNotFound, "removed", struct {
		frame
		ID   book.ID
		Last historyRow
	}{frameOf(b, "", "Removed node"), id, historyRows(b, history.Entries[:1])[0]})
}

func (v *view) describe(ctx context.Context, b *book.Book, n *book.Node) nodePage {
	page := nodePage{
		frame: frameOf(b, "", book.OneLine(n.Title)),
		Node:  n, Item: v.item(ctx, b, n), Trail: trail(b, n), Tree: treeAround(b, n), Protected: b.Protected(n.ID),
	}
	page.Body, page.Formatted = prose.Render(n.Body)
	for i, ancestor := range page.Trail {
		if ancestor.Retired && n.Status != book.Archived {
			page.ArchivedAbove = &page.Trail[i]
			break
		}
	}
	for _, anchor := range n.Anchors {
		page.Anchors = append(page.Anchors, anchorRow{anchor.Target, v.anchors.State(ctx, anchor)})
	}
	if n.Proposal != nil {
		page.Revision = revisionOf(n, v.service.Now(), true)
	}
	page.Links, page.MoreLinks = v.links(ctx, b, n)
	reading := reader{b, page.Item.Retired}
	if previous := reading.before(n); previous != nil {
		page.Previous = new(plainItem(b, previous))
	}
	if next := reading.after(n); next != nil {
		page.Next = new(plainItem(b, next))
	}
	return page
}

func (v *view) links(ctx context.Context, b *book.Book, n *book.Node) (rows []linkRow, more int) {
	for _, link := range pageOf(n.Links, 0, maxLinksShown) {
		other := item{Title: link.Target.Short()}
		if target := b.Node(link.Target); target != nil {
			other = v.item(ctx, b, target)
		}
		rows = append(rows, linkRow{Rel: link.Rel, Other: other})
	}
	backlinks := b.Backlinks(n.ID)
	for _, link := range pageOf(backlinks, 0, maxLinksShown) {
		rows = append(rows, linkRow{true, link.Rel, v.item(ctx, b, link.Source)})
	}
	return rows, len(n.Links) + len(backlinks) - len(rows)
}
