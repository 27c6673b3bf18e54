package book

import (
	"maps"
	"reflect"
	"slices"
)

// Fields is a set of a node's fields.
type Fields uint16

// The fields that an edit can change.
const (
	FieldTitle Fields = 1 << iota
	FieldBody
	FieldProperties
	FieldType
	FieldStatus
	FieldPlaceholder
	FieldPosition // Parent and Order
	FieldLinks
	FieldProposal
	FieldAnchors
	FieldOrigin
	FieldVerified // VerifiedAt and VerifiedBy
	FieldUpdatedAt
)

// contentFields are those that a revision can change.
const contentFields = FieldTitle | FieldBody | FieldProperties

var fieldTable = []struct {
	field Fields
	name  string
	same  func(a, b *Node) bool
	copy  func(to, from *Node)
}{
	{FieldTitle, "title", func(a, b *Node) bool { return a.Title == b.Title }, func(to, from *Node) { to.Title = from.Title }},
	{FieldBody, "body", func(a, b *Node) bool { return a.Body == b.Body }, func(to, from *Node) { to.Body = from.Body }},
	{FieldProperties, "properties", func(a, b *Node) bool { return maps.Equal(a.Properties, b.Properties) }, func(to, from *Node) { to.Properties = from.Properties }},
	{FieldType, "node_type", func(a, b *Node) bool { return a.Type == b.Type }, func(to, from *Node) { to.Type = from.Type }},
	{FieldStatus, "status", func(a, b *Node) bool { return a.Status == b.Status }, func(to, from *Node) { to.Status = from.Status }},
	{FieldPlaceholder, "placeholder", func(a, b *Node) bool { return a.Placeholder == b.Placeholder }, func(to, from *Node) { to.Placeholder = from.Placeholder }},
	{FieldPosition, "position", func(a, b *Node) bool { return a.Parent == b.Parent && a.Order == b.Order }, func(to, from *Node) { to.Parent, to.Order = from.Parent, from.Order }},
	{FieldLinks, "links", func(a, b *Node) bool { return slices.Equal(a.Links, b.Links) }, func(to, from *Node) { to.Links = from.Links }},
	{FieldProposal, "proposal", func(a, b *Node) bool { return reflect.DeepEqual(a.Proposal, b.Proposal) }, func(to, from *Node) { to.Proposal = from.Proposal }},
	{FieldAnchors, "anchors", func(a, b *Node) bool { return slices.Equal(a.Anchors, b.Anchors) }, func(to, from *Node) { to.Anchors = from.Anchors }},
	{FieldOrigin, "origin", func(a, b *Node) bool { return sameOrigin(a.Origin, b.Origin) }, func(to, from *Node) { to.Origin = from.Origin }},
	{FieldVerified, "verified", func(a, b *Node) bool { return a.VerifiedAt == b.VerifiedAt && a.VerifiedBy == b.VerifiedBy }, func(to, from *Node) { to.VerifiedAt, to.VerifiedBy = from.VerifiedAt, from.VerifiedBy }},
	{FieldUpdatedAt, "updated_at", func(a, b *Node) bool { return a.UpdatedAt == b.UpdatedAt }, func(to, from *Node) { to.UpdatedAt = from.UpdatedAt }},
}

func sameOrigin(a, b *Origin) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Source == b.Source && a.Path == b.Path && a.Occurrence == b.Occurrence && a.Hash == b.Hash &&
		slices.Equal(a.Headings, b.Headings)
}

// Differing returns the fields in which two states of a node differ. Version is not one.
func Differing(a, b *Node) (fields Fields) {
	for _, row := range fieldTable {
		if !row.same(a, b) {
			fields |= row.field
		}
	}
	return fields
}

// Has reports whether the set holds any of the given fields.
func (f Fields) Has(fields Fields) bool { return f&fields != 0 }

// Names lists the fields as the tools spell them.
func (f Fields) Names() (names []string) {
	for _, row := range fieldTable {
		if f.Has(row.field) {
			names = append(names, row.name)
		}
	}
	return names
}

func (n *Node) take(fields Fields, from *Node) {
	for _, row := range fieldTable {
		if fields.Has(row.field) {
			row.copy(n, from)
		}
	}
}
