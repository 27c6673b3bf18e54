package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func nodeGetTool() call.Tool {
	return call.Define("node_get", call.Reads|call.Daily,
		"Read nodes in full: body, properties, children, links, code anchors, and the book version to pass as if_version.", getNodes)
}

type nodeGetArgs struct {
	call.InBook
	NodeID     string   `arg:"node_id" doc:"Toc number, id or title"`
	NodeIDs    []string `arg:"node_ids" doc:"Several at once"`
	Depth      int      `arg:"depth" doc:"Levels of descendants to read too; default 0"`
	BodyOffset int      `arg:"body_offset" doc:"Where to go on in a body that was cut"`
	call.FormatArg
	call.Paging
}

// mostRelatives bounds the children and links listed for a node, so that a
// section of any size reads as quickly as a small one.
const mostRelatives = 100

func getNodes(c *call.Call, a nodeGetArgs) error {
	refs := a.NodeIDs
	if a.NodeID != "" {
		refs = append([]string{a.NodeID}, refs...)
	}
	if len(refs) == 0 {
		return fault.Invalid.Errorf("node_id or node_ids is required")
	}
	if a.BodyOffset > 0 && (len(refs) > 1 || a.Depth > 0) {
		return fault.Invalid.Errorf("body_offset goes on in one body: pass one node_id and no depth")
	}
	b, err := c.Open(a.Book, refs...)
	if err != nil {
		return err
	}
	r := nodeReading{Call: c, book: b, bodyOffset: a.BodyOffset, elsewhere: map[*book.Node]*book.Book{}}
	nodes, err := r.gather(a, refs)
	if err != nil {
		return err
	}
	if length := reply.Chars(nodes[0].Body); a.BodyOffset > length {
		return fault.Invalid.Errorf("body_offset %d is past the end of the body, which has %d characters", a.BodyOffset, length)
	}
	if a.JSON() {
		return r.writeJSON(a.Paging, nodes)
	}
	c.EndWithVersion(b.Slug(), b.Version().Number)
	render.List(c, a.Paging, "nodes", nodes, func(place int, v book.Visit) string { return r.of(v.Node).entry(v, place == a.Offset+1) })
	return nil
}

// gather lists the referenced nodes, each followed by depth levels of its
// descendants, and none twice.
func (r nodeReading) gather(a nodeGetArgs, refs []string) (nodes []book.Visit, err error) {
	listed, walked := map[book.ID]bool{}, map[book.ID]bool{}
	for _, ref := range refs {
		b, err := r.bookOf(a.Book, ref)
		if err != nil {
			return nil, err
		}
		n, err := r.Resolve(b, ref)
		if err != nil {
			return nil, err
		}
		if walked[n.ID] {
			continue
		}
		walked[n.ID] = true
		for v := range b.Walk(book.Scope{Root: n.ID, MaxDepth: b.Depth(n.ID) + a.Depth}) {
			if !listed[v.ID] {
				listed[v.ID] = true
				nodes = append(nodes, v)
				if b != r.book {
					r.elsewhere[v.Node] = b
				}
			}
		}
	}
	return nodes, nil
}

type nodeReading struct {
	*call.Call
	book       *book.Book
	bodyOffset int
	// elsewhere has the book of each node that is of another layer than the reply's.
	elsewhere map[*book.Node]*book.Book
}

// bookOf lets the ids of one call lie in several layers, as those of one recall do.
func (r nodeReading) bookOf(named, ref string) (*book.Book, error) {
	prefix := book.ParseReference(ref).Prefix
	if named != "" || !prefix.Valid() || len(r.book.WithPrefix(prefix)) > 0 {
		return r.book, nil
	}
	layers, err := r.Service.OpenLayers(r.Ctx, r.Choice(""))
	return cmp.Or(layers.Holder(ref), r.book), err
}

// of returns the reading of the book that holds n.
func (r nodeReading) of(n *book.Node) nodeReading {
	r.book = cmp.Or(r.elsewhere[n], r.book)
	return r
}

type childView struct {
	ID    book.ID `json:"id"`
	TocID string  `json:"toc_id"`
	Title string  `json:"title"`
	// Status is left out for an active child.
	Status book.Status `json:"status,omitempty"`
}

func (r nodeReading) children(n *book.Node) []childView {
	children, number := []childView{}, r.book.Number(n.ID)
	for child := range r.book.Children(n.ID, 0) {
		v := childView{ID: child.ID, TocID: fmt.Sprintf("%s-%d", number, len(children)+1), Title: book.OneLine(child.Title)}
		if child.Status != book.Active {
			v.Status = child.Status
		}
		if children = append(children, v); len(children) == mostRelatives {
			break
		}
	}
	return children
}

type anchorView struct {
	Target     string     `json:"target"`
	State      code.State `json:"state"`
	MovedTo    string     `json:"moved_to,omitempty"`
	Candidates []string   `json:"candidates,omitempty"`
	Reason     string     `json:"reason,omitempty"`
}

func (r nodeReading) anchors(n *book.Node) []anchorView {
	anchors := []anchorView{}
	for _, anchor := range n.Anchors {
		f := r.Anchors.Check(r.Ctx, anchor)
		anchors = append(anchors, anchorView{anchor.Target, f.State, f.MovedTo, f.Candidates, f.Reason})
	}
	return anchors
}

type fullView struct {
	render.NodeView
	Body          *string      `json:"body"`
	Path          []string     `json:"path"`
	Children      []childView  `json:"children"`
	ChildrenTotal int          `json:"children_total"`
	Anchors       []anchorView `json:"anchors"`
	// Book and BookVersion are those of a node of another layer.
	Book        string `json:"book,omitempty"`
	BookVersion int64  `json:"book_version,omitempty"`
}

func (r nodeReading) view(n *book.Node) render.Viewer {
	r = r.of(n)
	whole := fullView{
		NodeView: render.ViewOf(r.book, n, r.MaxReply), Path: render.PathTo(r.book, n),
		Children: r.children(n), ChildrenTotal: r.book.ChildCount(n.ID), Anchors: r.anchors(n),
	}
	if r.elsewhere[n] != nil {
		whole.Book, whole.BookVersion = r.book.Slug(), r.book.Version().Number
	}
	return func(bodyChars, otherChars int) any {
		v := whole
		v.Shorten(otherChars)
		v.Path = render.ShortenList(&v.NodeView, v.Path, otherChars)
		v.Children = render.ShortenList(&v.NodeView, v.Children, otherChars)
		v.Anchors = render.ShortenList(&v.NodeView, v.Anchors, otherChars)
		var body string
		body, v.NextBodyOffset = render.BodyPart(n.Body, r.bodyOffset, bodyChars)
		v.Body = render.Nullable(body)
		return v
	}
}

func (r nodeReading) writeJSON(p call.Paging, all []book.Visit) error {
	nodes, next, err := render.FitNodes(r.Call, p, all, r.view)
	if err != nil {
		return err
	}
	return r.Out.JSON(struct {
		Book       string            `json:"book"`
		Version    int64             `json:"version"`
		Matches    int               `json:"matches"`
		Nodes      []json.RawMessage `json:"nodes"`
		NextOffset *int              `json:"next_offset,omitempty"`
	}{r.book.Slug(), r.book.Version().Number, len(all), nodes, next})
}

// entry is a node as text. Only the first of a page is cut; a later one starts
// the next page instead.
func (r nodeReading) entry(v book.Visit, first bool) string {
	facts, chars := r.facts(v), math.MaxInt32
	if r.elsewhere[v.Node] != nil {
		facts += fmt.Sprintf("Book: %s (version %d)\n", r.book.Slug(), r.book.Version().Number)
	}
	if room := r.Out.Room(); first && len(facts)+len(v.Body)+len("\n\n\n") > room {
		room -= reply.Chars(render.BodyCutLine(v.Node, chars)) + len("\n\n\n")
		const mark = "… (cut at the reply bound)\n"
		if most := room - min(room/2, reply.Chars(v.Body)); reply.Chars(facts) > most {
			facts = reply.Cut(facts, most-len(mark)) + mark
		}
		chars = max(1, room-reply.Chars(facts))
	}
	body, next := render.BodyPart(v.Body, r.bodyOffset, chars)
	if body != "" {
		facts += "\n" + body + "\n"
	}
	if next != nil {
		facts += render.BodyCutLine(v.Node, *next)
	}
	return facts + "\n"
}
