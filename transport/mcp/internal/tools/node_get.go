package tools

import (
	"encoding/json"
	"fmt"
	"math"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
)

func nodeGetTool() Tool {
	return define("node_get", reads|Daily,
		"Read nodes in full: body, properties, children, links, code anchors, and the book version to pass as if_version.", getNodes)
}

type nodeGetArgs struct {
	inBook
	NodeID     string   `arg:"node_id" doc:"Toc number, id or title"`
	NodeIDs    []string `arg:"node_ids" doc:"Several at once"`
	Depth      int      `arg:"depth" doc:"Levels of descendants to read too; default 0"`
	BodyOffset int      `arg:"body_offset" doc:"Where to go on in a body that was cut"`
	formatArg
	paging
}

// mostRelatives bounds the children and links listed for a node, so that a
// section of any size reads as quickly as a small one.
const mostRelatives = 100

func getNodes(c *call, a nodeGetArgs) error {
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
	b, err := c.open(a.Book, refs...)
	if err != nil {
		return err
	}
	nodes, err := c.gather(b, refs, a.Depth)
	if err != nil {
		return err
	}
	if length := reply.Chars(nodes[0].Body); a.BodyOffset > length {
		return fault.Invalid.Errorf("body_offset %d is past the end of the body, which has %d characters", a.BodyOffset, length)
	}
	r := nodeReading{c, b, a.BodyOffset}
	if a.json() {
		return r.writeJSON(a.paging, nodes)
	}
	c.endWithVersion(b.Slug(), b.Version().Number)
	list(c, a.paging, "nodes", nodes, func(place int, v book.Visit) string { return r.entry(v, place == a.Offset+1) })
	return nil
}

// gather lists the referenced nodes, each followed by depth levels of its
// descendants, and none twice.
func (c *call) gather(b *book.Book, refs []string, depth int) (nodes []book.Visit, err error) {
	listed, walked := map[book.ID]bool{}, map[book.ID]bool{}
	for _, ref := range refs {
		n, err := c.resolve(b, ref)
		if err != nil {
			return nil, err
		}
		if walked[n.ID] {
			continue
		}
		walked[n.ID] = true
		for v := range b.Walk(book.Scope{Root: n.ID, MaxDepth: b.Depth(n.ID) + depth}) {
			if !listed[v.ID] {
				listed[v.ID] = true
				nodes = append(nodes, v)
			}
		}
	}
	return nodes, nil
}

type nodeReading struct {
	*call
	book       *book.Book
	bodyOffset int
}

// pathTo returns the titles of a node's ancestors, from the top down.
func pathTo(b *book.Book, n *book.Node) []string {
	path := []string{}
	for _, ancestor := range b.Ancestors(n.ID) {
		path = append(path, book.OneLine(ancestor.Title))
	}
	return path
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
	Target string     `json:"target"`
	State  code.State `json:"state"`
}

func (r nodeReading) anchors(n *book.Node) []anchorView {
	anchors := []anchorView{}
	for _, anchor := range n.Anchors {
		anchors = append(anchors, anchorView{anchor.Target, r.Anchors.State(r.ctx, anchor)})
	}
	return anchors
}

type fullView struct {
	nodeView
	Body          *string      `json:"body"`
	Path          []string     `json:"path"`
	Children      []childView  `json:"children"`
	ChildrenTotal int          `json:"children_total"`
	Anchors       []anchorView `json:"anchors"`
}

func (r nodeReading) view(n *book.Node) viewer {
	whole := fullView{
		nodeView: viewOf(r.book, n, r.MaxReply), Path: pathTo(r.book, n),
		Children: r.children(n), ChildrenTotal: r.book.ChildCount(n.ID), Anchors: r.anchors(n),
	}
	return func(bodyChars, otherChars int) any {
		v := whole
		v.shorten(otherChars)
		v.Path = shortenList(&v.nodeView, v.Path, otherChars)
		v.Children = shortenList(&v.nodeView, v.Children, otherChars)
		v.Anchors = shortenList(&v.nodeView, v.Anchors, otherChars)
		var body string
		body, v.NextBodyOffset = bodyPart(n.Body, r.bodyOffset, bodyChars)
		v.Body = nullable(body)
		return v
	}
}

func (r nodeReading) writeJSON(p paging, all []book.Visit) error {
	nodes, next, err := r.fitNodes(p, all, r.view)
	if err != nil {
		return err
	}
	return r.out.JSON(struct {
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
	if room := r.out.Room(); first && len(facts)+len(v.Body)+len("\n\n\n") > room {
		room -= reply.Chars(bodyCutLine(v.Node, chars)) + len("\n\n\n")
		const mark = "… (cut at the reply bound)\n"
		if most := room - min(room/2, reply.Chars(v.Body)); reply.Chars(facts) > most {
			facts = reply.Cut(facts, most-len(mark)) + mark
		}
		chars = max(1, room-reply.Chars(facts))
	}
	body, next := bodyPart(v.Body, r.bodyOffset, chars)
	if body != "" {
		facts += "\n" + body + "\n"
	}
	if next != nil {
		facts += bodyCutLine(v.Node, *next)
	}
	return facts + "\n"
}
