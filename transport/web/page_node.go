package web

import (
	"errors"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/web/internal/prose"
)

const (
	childrenPerPage  = 100
	maxLinksShown    = 200
	nodeHistorySize  = 100
	nodeHistoryBytes = 2 << 20
	excerptChars     = 160
)

type nodePage struct {
	frame
	Node  *book.Node
	Item  item
	Trail []item
	Tree  *branch
	// ArchivedAbove is the ancestor that retires a node which is not archived itself.
	ArchivedAbove *item
	Successor     *item
	Protected     bool
	// Drifted is set if the code of any anchor has changed or gone.
	Drifted bool
	Heading template.HTML
	// File holds the node, in a folder book.
	File           string
	Properties     []property
	Body           template.HTML
	Formatted      bool
	Anchors        []anchorRow
	Decision       *decision
	Links          []linkRow
	MoreLinks      int
	Family         family
	History        []historyRow
	HistoryURL     string
	Older          int
	Previous, Next *item
}

type property struct {
	Key   string
	Value template.HTML
}

// linkRow is a link from or to the node. Other has no URL if the link dangles.
type linkRow struct {
	Incoming bool
	Rel      string
	Other    item
}

// family is a page of a node's children.
type family struct {
	Rows  []childRow
	Pager pager
	// Archived counts the archived children, which ArchivedURL shows or hides.
	Archived    int
	ArchivedURL string
}

type childRow struct {
	item
	Excerpt string
}

func (v *visit) node() error {
	offset, err := v.offset()
	if err != nil {
		return err
	}
	b, err := v.open()
	if err != nil {
		return err
	}
	id, err := book.ParseID(v.r.PathValue("id"))
	if err != nil && len(v.r.PathValue("id")) < len(id.String()) {
		return v.redirectToWholeID(b, v.r.PathValue("id"))
	}
	if err != nil {
		return err
	}
	history, err := v.service.History(v.ctx, b.Slug(), service.HistoryQuery{
		Node: id, ToVersion: b.Version().Number, NewestFirst: true, Limit: nodeHistorySize, MaxBytes: nodeHistoryBytes,
	})
	if err != nil {
		return err
	}
	n := b.Node(id)
	if n == nil {
		return v.missingNode(b, id, history)
	}
	page := v.describe(b, n)
	for _, entry := range history.Entries {
		page.History = append(page.History, v.historyRow(b, service.Event{Entry: entry}))
	}
	page.HistoryURL, page.Older = v.historyURL(b, id), history.Total-len(history.Entries)
	page.Family = v.familyOf(b, n, offset)
	return render(v.w, http.StatusOK, "node", page)
}

func (v *visit) redirectToWholeID(b *book.Book, prefix string) error {
	if _, err := b.ResolveID(prefix); errors.Is(err, fault.Invalid) {
		return err // a title or a toc number is no address
	}
	id, err := v.service.ResolvePast(v.ctx, b, prefix)
	if err != nil {
		return err
	}
	return v.redirect(v.nodeURL(b, id))
}

// missingNode answers 404, with the way to the node's past if it has one.
func (v *visit) missingNode(b *book.Book, id book.ID, history service.HistoryPage) error {
	if history.Total == 0 {
		return fault.NotFound.Errorf("Book '%s' has no node %s. A search of all books for that id finds it if it is in another.", b.Slug(), id)
	}
	return render(v.w, http.StatusNotFound, "removed", struct {
		frame
		HistoryURL string
		Last       historyRow
	}{v.bookFrame(b, "", "Removed node"), v.historyURL(b, id), v.historyRow(b, service.Event{Entry: history.Entries[0]})})
}

func (v *visit) describe(b *book.Book, n *book.Node) nodePage {
	page := nodePage{
		frame: v.bookFrame(b, "", titleOf(n)),
		Node:  n, Item: v.item(b, n), Trail: v.trail(b, n), Tree: v.treeAround(b, n), Protected: b.Protected(n.ID),
		File: v.fileOf(b, n), Anchors: v.anchorRows(n), Decision: v.decisionOf(b, n),
	}
	here := url.Values{"here": {n.ID.String()}}
	if page.Item.Retired {
		here.Set("archived", "1")
	}
	page.Book.ContentsURL = v.address(page.Book.Path, here) + "#ui:here"
	links := v.linksFrom(b, n)
	page.Heading = headingOf(b, n, links)
	page.Body, page.Formatted = prose.Render(prose.WithDefinitions(n.Body, textsOfFile(b, n)), links)
	page.Drifted = slices.ContainsFunc(page.Anchors, func(row anchorRow) bool { return row.State.Drifted() })
	if successor := successorOf(b, n); successor != nil {
		page.Successor = new(v.plainItem(b, successor))
	}
	for _, key := range slices.Sorted(maps.Keys(n.Properties)) {
		page.Properties = append(page.Properties, property{key, prose.Value(n.Properties[key], links)})
	}
	above := slices.IndexFunc(page.Trail, func(ancestor item) bool { return ancestor.Retired })
	if above >= 0 && n.Status != book.Archived {
		page.ArchivedAbove = &page.Trail[above]
	}
	page.Links, page.MoreLinks = v.linkRows(b, n)
	reading := reader{b, v.archived || page.Item.Retired}
	if previous := reading.before(n); previous != nil {
		page.Previous = new(v.plainItem(b, previous))
	}
	if next := reading.after(n); next != nil {
		page.Next = new(v.plainItem(b, next))
	}
	return page
}

// fileOf starts with the folder as the user wrote it. It is "" in a stored book.
func (v *visit) fileOf(b *book.Book, n *book.Node) string {
	folder := v.service.FolderOf(v.ctx, b.Slug())
	file := folder.FileOf(b, n.ID)
	if file == "" {
		return ""
	}
	return path.Join(filepath.ToSlash(folder.Name), filepath.ToSlash(strings.TrimPrefix(file, folder.Path)))
}

func (v *visit) familyOf(b *book.Book, n *book.Node, offset int) family {
	f := family{ArchivedURL: v.toggled("archived") + "#ui:children"}
	totals := b.Totals(n.ID)
	if !b.Retired(n.ID) && totals.Live < totals.Nodes {
		for child := range b.Children(n.ID, 0) {
			if child.Status == book.Archived {
				f.Archived++
			}
		}
	}
	// Without any to hide, the page can start at its first child.
	hide := f.Archived > 0 && !v.archived
	start, skip, total := offset, 0, b.ChildCount(n.ID)
	if hide {
		start, skip, total = 0, offset, total-f.Archived
	}
	for child := range b.Children(n.ID, start) {
		switch {
		case hide && child.Status == book.Archived:
		case skip > 0:
			skip--
		default:
			f.Rows = append(f.Rows, childRow{v.item(b, child), prose.Excerpt(child.Body, excerptChars)})
		}
		if len(f.Rows) == childrenPerPage {
			break
		}
	}
	f.Pager = v.pager(offset, childrenPerPage, total)
	return f
}

func (v *visit) linkRows(b *book.Book, n *book.Node) (rows []linkRow, more int) {
	for _, link := range pageOf(n.Links, 0, maxLinksShown) {
		other := item{Title: link.Target.Short()}
		if target := b.Node(link.Target); target != nil {
			other = v.item(b, target)
		}
		rows = append(rows, linkRow{Rel: link.Rel, Other: other})
	}
	backlinks := b.Backlinks(n.ID)
	for _, link := range pageOf(backlinks, 0, maxLinksShown) {
		rows = append(rows, linkRow{true, link.Rel, v.item(b, link.Source)})
	}
	return rows, len(n.Links) + len(backlinks) - len(rows)
}
