package tools

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func nodeQueryTool() call.Tool {
	return call.Define("node_query", call.Reads|call.Daily,
		"List the nodes that meet all the given conditions, in book order, with their ids. For a question or a topic use search.", queryNodes)
}

type nodeQueryArgs struct {
	call.InBook
	SubtreeRoot     string            `arg:"subtree_root"`
	Filter          map[string]string `arg:"filter" doc:"Exact property values"`
	Kind            book.Type         `arg:"kind" enum:"section|content"`
	Status          book.Status       `arg:"status" enum:"active|draft|archived"`
	Text            string            `arg:"text" text:"exact" doc:"One literal substring of title or body"`
	VerifiedBefore  string            `arg:"verified_before" doc:"Date; also matches never verified"`
	LinkedTo        string            `arg:"linked_to" doc:"Has a link to this node"`
	LinkRel         string            `arg:"link_rel" doc:"Has a link of this type"`
	AnchoredTo      string            `arg:"anchored_to" doc:"Source file or folder"`
	IncludeArchived bool              `arg:"include_archived"`
	IncludeBody     bool              `arg:"include_body"`
	call.FormatArg
	call.Paging
}

const snippetWidth = 80

func (a nodeQueryArgs) query(c *call.Call, b *book.Book) (q book.Query, err error) {
	q = book.Query{Filter: a.Filter, Type: a.Kind, Status: a.Status, Text: strings.TrimSpace(a.Text)}
	q.IncludeRetired = a.IncludeArchived
	if q.Text == "" && a.Text != "" {
		return q, fault.Invalid.Errorf("text is blank: give the substring to look for, or leave it out")
	}
	if q.Root, err = c.ResolveOrRoot(b, a.SubtreeRoot); err != nil {
		return q, err
	}
	if a.VerifiedBefore != "" {
		if q.VerifiedBefore, err = book.ParseTime(a.VerifiedBefore); err != nil {
			return q, fmt.Errorf("verified_before: %w", err)
		}
		q.VerifiedBefore = max(1, q.VerifiedBefore) // 1970-01-01 is zero, which is no condition
	}
	if a.LinkRel != "" {
		if q.LinkRel, err = book.ParseRel(a.LinkRel); err != nil {
			return q, err
		}
	}
	if id, whole := book.ParseReference(a.LinkedTo).Prefix.ID(); whole && len(b.Backlinks(id)) > 0 {
		q.LinkedTo = id // the target of dangling links need not exist
		return q, nil
	}
	q.LinkedTo, err = c.ResolveOrRoot(b, a.LinkedTo)
	return q, err
}

func queryNodes(c *call.Call, a nodeQueryArgs) error {
	b, err := c.Open(a.Book, a.SubtreeRoot, a.LinkedTo)
	if err != nil {
		return err
	}
	q, err := a.query(c, b)
	if err != nil {
		return err
	}
	found := queryResult{c, b, q, a.IncludeBody}
	matches := slices.Collect(b.Query(q))
	if a.AnchoredTo != "" {
		matches = slices.DeleteFunc(matches, func(v book.Visit) bool { return !c.Anchors.AnchoredTo(c.Ctx, v.Node, a.AnchoredTo) })
	}
	if a.JSON() {
		return found.writeJSON(a.Paging, matches)
	}
	c.WarnOfBrokenFiles(b)
	if len(matches) == 0 {
		c.Out.Print("No matching nodes found.")
		return nil
	}
	c.Out.Printf("# Query Results (%d matches)\n", len(matches))
	render.List(c, a.Paging, "matches", matches, func(place int, v book.Visit) string { return found.entry(place, v.Node, place == a.Offset+1) })
	return nil
}

type queryResult struct {
	*call.Call
	book     *book.Book
	query    book.Query
	withBody bool
}

func (r queryResult) entry(place int, n *book.Node, first bool) string {
	var text strings.Builder
	line := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "   %s: %s\n", label, value)
		}
	}
	fmt.Fprintf(&text, "\n%d. [%s] %s\n", place, n.ID.Short(), book.OneLine(n.Title))
	line("UUID", n.ID.String())
	line("Toc", r.book.Number(n.ID))
	line("Type", string(n.Type))
	line("Status", string(n.Status))
	if n.VerifiedAt != 0 {
		line("Verified", render.Verification(n))
	} else if r.query.VerifiedBefore != 0 {
		line("Verified", "never")
	}
	if r.Anchors.Drifted(r.Ctx, n) {
		line("Warning", "drifted: the code that this note is anchored to has changed")
	}
	line("Properties", render.PropertyList(n.Properties))
	line("Links", r.linkList(n))
	if n.Proposal != nil {
		line("Proposal", report.ProposalLine(n, r.Service.Now()))
	}
	line("Match", book.Snippet(n.Body, r.query.Text, snippetWidth))
	if r.withBody {
		text.WriteString(render.BodyField(r.Call, n, text.String(), first))
	}
	return text.String() + "   ---\n"
}

func (r queryResult) linkList(n *book.Node) string {
	var links []string
	for _, link := range n.Links {
		title := "(not in the book)"
		if target := r.book.Node(link.Target); target != nil {
			title = book.OneLine(target.Title)
		}
		if r.book.Retired(link.Target) {
			title += " [archived]"
		}
		links = append(links, fmt.Sprintf("%s → %s (%s)", link.Rel, title, link.Target.Short()))
	}
	return strings.Join(links, "; ")
}

// queryView has body and snippet only when they were asked for, and then even if they are null.
type queryView struct {
	render.NodeView
	Body    **string `json:"body,omitempty"`
	Snippet **string `json:"snippet,omitempty"`
	Drifted bool     `json:"drifted,omitempty"`
}

func (r queryResult) view(n *book.Node) render.Viewer {
	whole := queryView{NodeView: render.ViewOf(r.book, n, r.MaxReply), Drifted: r.Anchors.Drifted(r.Ctx, n)}
	if r.query.Text != "" {
		whole.Snippet = new(render.Nullable(book.Snippet(n.Body, r.query.Text, snippetWidth)))
	}
	return func(bodyChars, otherChars int) any {
		v := whole
		v.Shorten(otherChars)
		if r.withBody {
			var body string
			body, v.NextBodyOffset = render.BodyPart(n.Body, 0, bodyChars)
			v.Body = new(render.Nullable(body))
		}
		return v
	}
}

func (r queryResult) writeJSON(p call.Paging, matches []book.Visit) error {
	nodes, next, err := render.FitNodes(r.Call, p, matches, r.view)
	if err != nil {
		return err
	}
	return r.Out.JSON(struct {
		Matches    int               `json:"matches"`
		Nodes      []json.RawMessage `json:"nodes"`
		NextOffset *int              `json:"next_offset,omitempty"`
	}{len(matches), nodes, next})
}
