package movein

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// StoredBook is the original's JSON for a book, in shelf files and snapshots.
type StoredBook struct {
	Title    string                 `json:"title"`
	MaxDepth int                    `json:"max_depth"`
	Archived bool                   `json:"archived"`
	Nodes    map[book.ID]StoredNode `json:"nodes"`
	// RootNodes lists the top nodes in order.
	RootNodes []book.ID `json:"root_nodes"`
}

// StoredNode is the original's JSON for a node, in a book or a history entry.
type StoredNode struct {
	ID book.ID `json:"id"`
	// Parent is nil for a top node.
	Parent      *book.ID          `json:"parent"`
	Children    []book.ID         `json:"children"`
	Title       string            `json:"title"`
	Body        string            `json:"body"`
	Placeholder string            `json:"placeholder"`
	Type        string            `json:"node_type"`
	Status      string            `json:"status"`
	Properties  map[string]string `json:"properties"`
	UpdatedAt   ISOTime           `json:"updated_at"`
	VerifiedAt  ISOTime           `json:"verified_at"`
	VerifiedBy  string            `json:"verified_by"`
	Links       []book.Link       `json:"links"`
	Proposal    *StoredProposal   `json:"proposal"`
}

// StoredProposal is the original's JSON for a pending revision.
type StoredProposal struct {
	Title           *string           `json:"title"`
	Body            *ProposedBody     `json:"body"`
	Properties      map[string]string `json:"properties"`
	PropertiesPatch map[string]string `json:"properties_patch"`
	Base            string            `json:"base"`
	By              string            `json:"by"`
	Note            string            `json:"note"`
	At              ISOTime           `json:"at"`
}

// ProposedBody is the body that a revision proposes, "" to remove it.
type ProposedBody string

// UnmarshalJSON reads {"set": "text"} or "clear".
func (b *ProposedBody) UnmarshalJSON(data []byte) error {
	var change struct{ Set *string }
	switch {
	case string(data) == `"clear"`:
		*b = ""
	case json.Unmarshal(data, &change) == nil && change.Set != nil:
		*b = ProposedBody(*change.Set)
	default:
		return errors.New(`a proposal's body is neither {"set": text} nor "clear"`)
	}
	return nil
}

// ISOTime is a time that the original wrote as 2026-03-01T09:00:00.000Z.
type ISOTime book.Time

// UnmarshalText reads a time as the original did: an offset is ignored.
func (t *ISOTime) UnmarshalText(text []byte) error {
	const seconds = "2006-01-02T15:04:05"
	if len(text) > len(seconds) {
		zone := strings.TrimLeft(string(text[len(seconds):]), ".0123456789")
		if parsed, err := time.Parse(seconds, string(text[:len(text)-len(zone)])); err == nil {
			*t = ISOTime(book.TimeOf(parsed))
			return nil
		}
	}
	return fmt.Errorf("%s is not a time like 2026-03-01T09:00:00.000Z", book.Quote(string(text)))
}

// ParseBook reads the JSON of a stored book.
func ParseBook(data []byte) (StoredBook, error) {
	var b StoredBook
	if err := decode(data, &b); err != nil {
		return StoredBook{}, err
	}
	if b.Nodes == nil || b.RootNodes == nil {
		return StoredBook{}, fault.Invalid.Errorf("it is not a stored book: it lacks nodes or root_nodes")
	}
	return b, nil
}

// SetRows gives the book nodes that know only their parents, as the rows of a
// table do. Siblings must come in order.
func (b *StoredBook) SetRows(rows []StoredNode) {
	children := map[book.ID][]book.ID{}
	b.Nodes, b.RootNodes = make(map[book.ID]StoredNode, len(rows)), nil
	for _, n := range rows {
		if n.Parent == nil {
			b.RootNodes = append(b.RootNodes, n.ID)
		} else {
			children[*n.Parent] = append(children[*n.Parent], n.ID)
		}
	}
	for _, n := range rows {
		n.Children = children[n.ID]
		b.Nodes[n.ID] = n
	}
}

// decode is json.Unmarshal, except that it replaces no bytes unseen and says
// where a fault is.
func decode(data []byte, into any) error {
	if !utf8.Valid(data) {
		return fault.Invalid.Errorf("it is not valid UTF-8")
	}
	err := json.Unmarshal(data, into)
	if err == nil {
		return nil
	}
	lineAt := func(offset int64) int {
		return 1 + strings.Count(string(data[:min(max(offset, 0), int64(len(data)))]), "\n")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fault.Invalid.Errorf("line %d is not valid JSON: %w", lineAt(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fault.Invalid.Errorf("line %d: %s cannot be a JSON %s", lineAt(wrong.Offset), cmp.Or(wrong.Field, "the whole"), wrong.Value)
	}
	return fault.Invalid.Errorf("%w", err)
}
