package book

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Node is one section or note. A Node that a Book hands out is shared with other
// versions of the book: never change it, its map or its slices.
//
// Its JSON form is how history and snapshots are stored, so a tag is never
// renamed or reused.
type Node struct {
	ID     ID `json:"id"`
	Parent ID `json:"parent,omitzero"`
	// Order sorts siblings bytewise; ties are broken by ID.
	Order       string            `json:"order"`
	Type        Type              `json:"type"`
	Status      Status            `json:"status"`
	Title       string            `json:"title"`
	Body        string            `json:"body,omitempty"`
	Placeholder string            `json:"placeholder,omitempty"`
	Properties  map[string]string `json:"properties,omitempty"`
	Links       []Link            `json:"links,omitempty"`
	Proposal    *Proposal         `json:"proposal,omitempty"`
	Anchors     []Anchor          `json:"anchors,omitempty"`
	Origin      *Origin           `json:"origin,omitempty"`
	UpdatedAt   Time              `json:"updated_at,omitempty"`
	VerifiedAt  Time              `json:"verified_at,omitempty"`
	VerifiedBy  string            `json:"verified_by,omitempty"`
	// Version is the number of the book version that last changed the node.
	Version int64 `json:"version,omitempty"`
}

// Type tells a heading from a note. Both may have a body and children.
type Type string

// The node types.
const (
	Section Type = "section"
	Content Type = "content"
)

// ParseType reads a node type in any letter case.
func ParseType(text string) (Type, error) { return parseEnum("node type", text, Section, Content) }

// Status is a node's own state. Archived also retires the node's descendants.
type Status string

// The statuses.
const (
	Active   Status = "active"
	Draft    Status = "draft"
	Archived Status = "archived"
)

// ParseStatus reads a status in any letter case.
func ParseStatus(text string) (Status, error) {
	return parseEnum("status", text, Active, Draft, Archived)
}

func parseEnum[E ~string](what, text string, known ...E) (E, error) {
	for _, value := range known {
		if strings.EqualFold(strings.TrimSpace(text), string(value)) {
			return value, nil
		}
	}
	return "", fault.Invalid.Errorf("unknown %s %s: use one of %v", what, Quote(text), known)
}

// Properties that have a meaning.
const (
	PropertyInject    = "inject"     // "true" or InjectAll: the node is given to the model at the start
	PropertyAppliesTo = "applies_to" // globs: the node is given when a file that matches is read or edited
	PropertyProtected = "protected"  // "true": a model's edits in this subtree need review
	PropertyPriority  = "priority"   // an integer: higher is injected first
)

// InjectAll is the value of inject that brings a node's descendants with it.
const InjectAll = "all"

// Injects reports whether the node is an active one with inject=true or inject=all.
func (n *Node) Injects() bool {
	return n.Status == Active && (n.Flag(PropertyInject) || n.Properties[PropertyInject] == InjectAll)
}

// Flag reports whether the property is exactly "true".
func (n *Node) Flag(property string) bool { return n.Properties[property] == "true" }

// Link points from the node that holds it to another node of the same book.
type Link struct {
	Rel    string `json:"rel"`
	Target ID     `json:"target"`
}

// Anchor ties a node to a file or a declaration in source code.
type Anchor struct {
	// Target is "path" or "path#Type.Method", relative to the code root.
	Target      string `json:"target"`
	Fingerprint string `json:"fingerprint"`
	// Scheme and Repository say how and where the fingerprint was taken; under
	// any other it cannot be compared.
	Scheme     string `json:"scheme"`
	Repository string `json:"repository,omitempty"`
}

// Origin says where in a Markdown source a node was imported from.
type Origin struct {
	Source   string   `json:"source"`
	Path     string   `json:"path"`
	Headings []string `json:"headings,omitempty"`
	// Occurrence tells apart equal heading paths in one file, counting from 0.
	Occurrence int `json:"occurrence,omitempty"`
	// Hash is that of the content last imported.
	Hash string `json:"hash"`
}

// weight estimates the bytes that a book spends on the node.
func (n *Node) weight() int {
	const fixed, perEntry = 520, 96
	bytes := fixed + len(n.Title) + len(n.Body) + len(n.Placeholder) + 2*perEntry*(len(n.Links)+len(n.Anchors))
	for key, value := range n.Properties {
		bytes += perEntry + len(key) + len(value)
	}
	if n.Proposal != nil && n.Proposal.Body != nil {
		bytes += len(*n.Proposal.Body)
	}
	return bytes
}
