package render

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// NodeView is the JSON that node_get and node_query both give for a node.
type NodeView struct {
	ID          book.ID           `json:"id"`
	Short       string            `json:"short"`
	TocID       string            `json:"toc_id"`
	Title       string            `json:"title"`
	NodeType    book.Type         `json:"node_type"`
	Status      book.Status       `json:"status"`
	Placeholder *string           `json:"placeholder"`
	Properties  map[string]string `json:"properties"`
	Links       []linkView        `json:"links"`
	Backlinks   []backlinkView    `json:"backlinks"`
	Proposal    *proposalView     `json:"proposal"`
	UpdatedAt   *string           `json:"updated_at"`
	VerifiedAt  *string           `json:"verified_at"`
	VerifiedBy  *string           `json:"verified_by"`
	// NextBodyOffset is set when the body is cut: node_get goes on from there.
	NextBodyOffset *int `json:"next_body_offset,omitempty"`
	// Cut is set when other fields had to be shortened to fit the reply.
	Cut bool `json:"cut,omitempty"`
}

type linkView struct {
	Rel          string  `json:"rel"`
	Target       book.ID `json:"target"`
	TargetTitle  *string `json:"target_title"`
	TargetStatus string  `json:"target_status"`
}

type backlinkView struct {
	Rel          string  `json:"rel"`
	Source       book.ID `json:"source"`
	SourceTitle  string  `json:"source_title"`
	SourceStatus string  `json:"source_status"`
}

type proposalView struct {
	By     *string  `json:"by"`
	Note   *string  `json:"note"`
	At     string   `json:"at"`
	Fields []string `json:"fields"`
	Stale  bool     `json:"stale"`
}

func Nullable(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func nullableTime(t book.Time) *string {
	if t == 0 {
		return nil
	}
	return new(t.String())
}

// Standing is a node's status as a link to it shows it.
func Standing(b *book.Book, n *book.Node) string {
	switch {
	case n == nil:
		return "missing"
	case b.Retired(n.ID):
		return string(book.Archived)
	}
	return string(n.Status)
}

// leastBacklinkChars is less than any backlinkView takes.
const leastBacklinkChars = 64

// ViewOf gathers no more backlinks than it takes to overflow a reply, since a hub may have a whole book of them.
func ViewOf(b *book.Book, n *book.Node, replyBound int) NodeView {
	v := NodeView{
		ID: n.ID, Short: n.ID.Short(), TocID: b.Number(n.ID), Title: n.Title, NodeType: n.Type, Status: n.Status,
		Placeholder: Nullable(n.Placeholder), Properties: n.Properties, Links: []linkView{}, Backlinks: []backlinkView{},
		UpdatedAt: nullableTime(n.UpdatedAt), VerifiedAt: nullableTime(n.VerifiedAt), VerifiedBy: Nullable(n.VerifiedBy),
	}
	if v.Properties == nil {
		v.Properties = map[string]string{}
	}
	for _, link := range n.Links {
		target := b.Node(link.Target)
		seen := linkView{Rel: link.Rel, Target: link.Target, TargetStatus: Standing(b, target)}
		if target != nil {
			seen.TargetTitle = &target.Title
		}
		v.Links = append(v.Links, seen)
	}
	backlinks, _ := b.SomeBacklinks(n.ID, replyBound/leastBacklinkChars)
	for _, link := range backlinks {
		v.Backlinks = append(v.Backlinks, backlinkView{link.Rel, link.Source.ID, link.Source.Title, Standing(b, link.Source)})
	}
	if p := n.Proposal; p != nil {
		v.Proposal = &proposalView{Nullable(p.By), Nullable(p.Note), p.At.String(), p.Fields().Names(), n.ProposalStale()}
	}
	return v
}

// PropertyList gives "a=1, b=2", sorted, quoting what would blur the list.
func PropertyList(properties map[string]string) string {
	plain := func(text, separators string) string {
		if strings.ContainsAny(text, separators) || strings.HasPrefix(text, `"`) {
			return strconv.Quote(text)
		}
		return text
	}
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		separators := "\n\r"
		if strings.Contains(properties[key], ", ") {
			separators += "="
		}
		pairs = append(pairs, plain(key, "\n\r=,")+"="+plain(properties[key], separators))
	}
	return strings.Join(pairs, ", ")
}

func Verification(n *book.Node) string {
	if n.VerifiedBy == "" {
		return n.VerifiedAt.String()
	}
	return n.VerifiedAt.String() + " by " + book.OneLine(n.VerifiedBy)
}

// PathTo returns the titles of a node's ancestors, from the top down.
func PathTo(b *book.Book, n *book.Node) []string {
	path := []string{}
	for _, ancestor := range b.Ancestors(n.ID) {
		path = append(path, book.OneLine(ancestor.Title))
	}
	return path
}
