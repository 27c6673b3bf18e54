package movein

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// nilStandIn replaces the nil UUID, which the original allowed as an id and
// which here means the book itself. It is fixed, so that the tree, links,
// history and snapshots all agree on it.
var nilStandIn = book.ID{0x9b, 0x1f, 0x6e, 0x52, 0xc4, 0x0d, 0x4a, 0x37, 0x8e, 0x61, 0x25, 0xd8, 0x73, 0xaa, 0x0c, 0xf9}

func idOf(id book.ID) book.ID { return cmp.Or(id, nilStandIn) }

// idOrRoot reads an optional id.
func idOrRoot(id *book.ID) book.ID {
	if id == nil {
		return book.Root
	}
	return idOf(*id)
}

// scrubber replaces NUL, which no store can hold, and keeps the names of the
// fields that had one.
type scrubber struct{ fields []string }

const nul, replacement = "\x00", "\uFFFD"

func (s *scrubber) text(field, text string) string {
	if !strings.Contains(text, nul) {
		return text
	}
	if !slices.Contains(s.fields, field) {
		s.fields = append(s.fields, field)
	}
	return strings.ReplaceAll(text, nul, replacement)
}

func (s *scrubber) properties(field string, properties map[string]string) map[string]string {
	clean := maps.Clone(properties)
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		cleanKey := s.text(field, key)
		if cleanKey != key {
			delete(clean, key)
			for _, taken := clean[cleanKey]; taken; _, taken = clean[cleanKey] {
				cleanKey += replacement
			}
		}
		clean[cleanKey] = s.text(field, properties[key])
	}
	return clean
}

// node converts a stored node, without an order key.
func (s *scrubber) node(stored StoredNode) (*book.Node, error) {
	kind, typeErr := book.ParseType(stored.Type)
	status, statusErr := book.ParseStatus(cmp.Or(stored.Status, string(book.Active)))
	if err := cmp.Or(typeErr, statusErr); err != nil {
		return nil, fmt.Errorf("node %s (id: %s): %w", book.Quote(stored.Title), stored.ID, err)
	}
	n := &book.Node{
		ID: idOf(stored.ID), Parent: idOrRoot(stored.Parent), Type: kind, Status: status, Version: 1,
		Title: s.text("title", stored.Title), Body: s.text("body", stored.Body), Placeholder: s.text("placeholder", stored.Placeholder),
		UpdatedAt: book.Time(stored.UpdatedAt), VerifiedAt: book.Time(stored.VerifiedAt), VerifiedBy: s.text("verified_by", stored.VerifiedBy),
	}
	if len(stored.Properties) > 0 {
		n.Properties = s.properties("properties", stored.Properties)
	}
	for _, link := range stored.Links {
		n.Links = append(n.Links, book.Link{Rel: s.text("links", link.Rel), Target: idOf(link.Target)})
	}
	if stored.Proposal != nil {
		n.Proposal = s.proposal(stored.Proposal)
		// A revision that was current stays so, though NUL was replaced under it.
		if was := (book.Node{Title: stored.Title, Body: stored.Body, Properties: stored.Properties}); was.Fingerprint() == n.Proposal.Base {
			n.Proposal.Base = n.Fingerprint()
		}
	}
	return n, nil
}

func (s *scrubber) proposal(stored *StoredProposal) *book.Proposal {
	const field = "proposal"
	p := &book.Proposal{
		Properties: s.properties(field, stored.Properties), PropertiesPatch: s.properties(field, stored.PropertiesPatch),
		Base: s.text(field, stored.Base), By: s.text(field, stored.By), Note: s.text(field, stored.Note), At: book.Time(stored.At),
	}
	if stored.Title != nil {
		p.Title = new(s.text(field, *stored.Title))
	}
	if stored.Body != nil {
		p.Body = new(s.text(field, string(*stored.Body)))
	}
	return p
}
