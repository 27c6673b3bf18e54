package tools

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
)

func nodeQueryTool() Tool {
	return define("node_query", reads|Daily,
		"List the nodes that meet all the given conditions, in book order, with their ids. For a question or a topic use search.", queryNodes)
}

type nodeQueryArgs struct {
	inBook
	SubtreeRoot     string            `arg:"subtree_root"`
	Filter          map[string]string `arg:"filter" doc:"Exact property values"`
	Kind            book.Type         `arg:"kind" enum:"section|content"`
	Status          book.Status       `arg:"status" enum:"active|draft|archived"`
	Text            string            `arg:"text" text:"exact" doc:"One literal substring of title or body"`
	VerifiedBefore  string            `arg:"verified_before" doc:"Date; also matches never verified"`
	LinkedTo        string            `arg:"linked_to" doc:"Has a link to this node"`
	LinkRel         string            `arg:"link_rel" doc:"Type of that link"`
	AnchoredTo      string            `arg:"anchored_to" doc:"Source file or folder"`
	IncludeArchived bool              `arg:"include_archived"`
	IncludeBody     bool              `arg:"include_body"`
	formatArg
	paging
}

const snippetWidth = 80

func (a nodeQueryArgs) query(c *call, b *book.Book) (q book.Query, err error) {
	q = book.Query{Filter: a.Filter, Type: a.Kind, Status: a.Status, Text: strings.TrimSpace(a.Text), AnchoredTo: a.AnchoredTo}
	q.IncludeRetired = a.IncludeArchived
	if q.Text == "" && a.Text != "" {
		return q, fault.Invalid.Errorf("text is blank: give the substring to look for, or leave it out")
	}
	if q.Root, err = c.resolveOrRoot(b, a.SubtreeRoot); err != nil {
		return q, err
	}
	if a.VerifiedBefore != "" {
		if q.VerifiedBefore, err = book.ParseTime(a.VerifiedBefore); err != nil {
			return q, fmt.Errorf("verified_before: %w", err)
		}
		q.VerifiedBefore = max(1, q.VerifiedBefore) // 1970-01-01 is zero, which is no condition
	}
	if a.LinkRel != "" && a.LinkedTo != "" {
		if q.LinkRel, err = book.ParseRel(a.LinkRel); err != nil {
			return q, err
		}
	}
	if id, whole := book.ParseReference(a.LinkedTo).Prefix.ID(); whole && len(b.Backlinks(id)) > 0 {
		q.LinkedTo = id // the target of dangling links need not exist
		return q, nil
	}
	q.LinkedTo, err = c.resolveOrRoot(b, a.LinkedTo)
	return q, err
}

func queryNodes(c *call, a nodeQueryArgs) error {
	b, err := c.open(a.Book, a.SubtreeRoot, a.LinkedTo)
	if err != nil {
		return err
	}
	q, err := a.query(c, b)
	if err != nil {
		return err
	}
	found := queryResult{c, b, q, a.IncludeBody}
	matches := slices.Collect(b.Query(q))
	switch {
	case a.json():
		return found.writeJSON(a.paging, matches)
	case len(matches) == 0:
		c.out.Print("No matching nodes found.")
	default:
		c.out.Printf("# Query Results (%d matches)\n", len(matches))
		list(c, a.paging, "matches", matches, func(place int, v book.Visit) string { return found.entry(place, v.Node, place == a.Offset+1) })
	}
	return nil
}

type queryResult struct {
	*call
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
		line("Verified", verification(n))
	} else if r.query.VerifiedBefore != 0 {
		line("Verified", "never")
	}
	line("Properties", propertyList(n.Properties))
	line("Links", r.linkList(n))
	if n.Proposal != nil {
		line("Proposal", report.ProposalLine(n, r.Service.Now()))
	}
	line("Match", book.Snippet(n.Body, r.query.Text, snippetWidth))
	if r.withBody {
		text.WriteString(r.bodyField(n, text.String(), first))
	}
	return text.String() + "   ---\n"
}

// bodyField gives the lines for a node's body, to follow the rest of its entry.
// Only the first entry of a page is cut; a later one starts the next page instead.
func (c *call) bodyField(n *book.Node, entry string, first bool) (field string) {
	body, next := setOff(n.Body), (*int)(nil)
	if room := c.out.Room() - reply.Chars(entry+bodyCutLine(n, math.MaxInt32)) - len("   Body: \n      ---\n"); first {
		for chars := max(1, room); reply.Chars(body) > room && chars > 0; chars = chars * 3 / 4 {
			body, next = bodyPart(n.Body, 0, chars)
			body = setOff(body)
		}
	}
	if body != "" {
		field = "   Body: " + body + "\n"
	}
	if next != nil {
		field += "   " + bodyCutLine(n, *next)
	}
	return field
}

var layoutLine = regexp.MustCompile(`\n(   (---|\||[A-Z][A-Za-z]+: )|[0-9]+\. \[[0-9a-f]{8}\] |# (Query|Search) Results |… )`)

// setOff marks the later lines of a body if one of them could pass for a line
// of the listing. Any other body stays as it is, to be copied exactly.
func setOff(body string) string {
	if layoutLine.MatchString(body) {
		return strings.ReplaceAll(body, "\n", "\n   | ")
	}
	return body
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
	nodeView
	Body    **string `json:"body,omitempty"`
	Snippet **string `json:"snippet,omitempty"`
}

func (r queryResult) view(n *book.Node) viewer {
	whole := queryView{nodeView: viewOf(r.book, n, r.MaxReply)}
	if r.query.Text != "" {
		whole.Snippet = new(nullable(book.Snippet(n.Body, r.query.Text, snippetWidth)))
	}
	return func(bodyChars, otherChars int) any {
		v := whole
		v.shorten(otherChars)
		if r.withBody {
			var body string
			body, v.NextBodyOffset = bodyPart(n.Body, 0, bodyChars)
			v.Body = new(nullable(body))
		}
		return v
	}
}

func (r queryResult) writeJSON(p paging, matches []book.Visit) error {
	nodes, next, err := r.fitNodes(p, matches, r.view)
	if err != nil {
		return err
	}
	return r.out.JSON(struct {
		Matches    int               `json:"matches"`
		Nodes      []json.RawMessage `json:"nodes"`
		NextOffset *int              `json:"next_offset,omitempty"`
	}{len(matches), nodes, next})
}
