package exchange

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// The JSON export. It is a stored format: a key is never renamed or reused.
type (
	jsonBook struct {
		Title    string       `json:"title"`
		MaxDepth int          `json:"max_depth"`
		Section  *jsonSection `json:"subtree_root,omitzero"`
		Nodes    []*jsonNode  `json:"nodes"`
	}
	jsonSection struct {
		ID    book.ID `json:"id"`
		Title string  `json:"title"`
	}
	jsonNode struct {
		ID          book.ID           `json:"id"`
		Title       string            `json:"title"`
		Type        book.Type         `json:"node_type"`
		Body        string            `json:"body,omitzero"`
		Placeholder string            `json:"placeholder,omitzero"`
		Children    []*jsonNode       `json:"children,omitzero"`
		Properties  map[string]string `json:"properties,omitempty"`
		Status      book.Status       `json:"status,omitzero"`
		UpdatedAt   jsonTime          `json:"updated_at,omitzero"`
		VerifiedAt  jsonTime          `json:"verified_at,omitzero"`
		VerifiedBy  string            `json:"verified_by,omitzero"`
		Links       []book.Link       `json:"links,omitzero"`
		Proposal    *jsonProposal     `json:"proposal,omitzero"`
		Anchors     []book.Anchor     `json:"anchors,omitempty"`
		Origin      *jsonOrigin       `json:"origin,omitzero"`
	}
	jsonProposal struct {
		Title           *string           `json:"title,omitzero"`
		Body            *jsonNewBody      `json:"body,omitzero"`
		Properties      map[string]string `json:"properties,omitzero"`
		PropertiesPatch map[string]string `json:"properties_patch,omitzero"`
		Base            string            `json:"base"`
		By              string            `json:"by,omitzero"`
		Person          bool              `json:"person,omitzero"`
		Note            string            `json:"note,omitzero"`
		At              jsonTime          `json:"at"`
	}
	jsonOrigin struct {
		Source     string   `json:"source"`
		Path       string   `json:"path"`
		Headings   []string `json:"headings,omitempty"`
		Occurrence int      `json:"occurrence,omitzero"`
		Hash       string   `json:"hash"`
	}
	jsonTime    book.Time
	jsonNewBody string
)

func (t jsonTime) MarshalText() ([]byte, error) { return []byte(book.Time(t).String()), nil }

func (b jsonNewBody) MarshalJSON() ([]byte, error) {
	if b == "" {
		return json.Marshal("clear")
	}
	return json.Marshal(map[string]string{"set": string(b)})
}

func writeJSON(out io.Writer, p part) error {
	document := jsonBook{Title: p.title(), MaxDepth: p.book.Head().MaxDepth, Nodes: p.jsonNodes(p.Root)}
	if p.Root != book.Root {
		document.Section = &jsonSection{p.Root, p.title()}
	}
	return json.MarshalWrite(out, document, json.Deterministic(true), jsontext.WithIndent("  "))
}

func (p part) jsonNodes(parent book.ID) (nodes []*jsonNode) {
	for n := range p.children(parent) {
		node := &jsonNode{
			ID: n.ID, Title: n.Title, Type: n.Type, Body: n.Body, Placeholder: n.Placeholder,
			Children: p.jsonNodes(n.ID), Properties: n.Properties, Anchors: n.Anchors, Origin: (*jsonOrigin)(n.Origin),
			UpdatedAt: jsonTime(n.UpdatedAt), VerifiedAt: jsonTime(n.VerifiedAt), VerifiedBy: n.VerifiedBy,
		}
		if n.Status != book.Active {
			node.Status = n.Status
		}
		for _, link := range n.Links {
			if !p.OmitRetired || !p.book.Retired(link.Target) {
				node.Links = append(node.Links, link)
			}
		}
		if r := n.Proposal; r != nil {
			node.Proposal = &jsonProposal{r.Title, (*jsonNewBody)(r.Body), r.Properties, r.PropertiesPatch, r.Base, r.By, r.Person, r.Note, jsonTime(r.At)}
		}
		nodes = append(nodes, node)
	}
	return nodes
}
