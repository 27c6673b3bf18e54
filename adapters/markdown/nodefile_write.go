package markdown

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// yamlWriter writes block YAML with every text in double quotes, the one style
// that holds any string exactly. Go's escapes are all YAML's too.
type yamlWriter struct{ strings.Builder }

func (w *yamlWriter) bare(key string, value any) { fmt.Fprintf(w, "%s: %v\n", key, value) }

func (w *yamlWriter) text(key, value string) {
	if value != "" {
		w.bare(key, strconv.Quote(value))
	}
}

func (w *yamlWriter) optional(key string, value *string) {
	if value != nil {
		w.bare(key, strconv.Quote(*value))
	}
}

func (w *yamlWriter) stamp(key string, at book.Time) {
	if at != 0 {
		w.text(key, at.String())
	}
}

func (w *yamlWriter) open(key string) { w.WriteString(key + ":\n") }

func (w *yamlWriter) pairs(indent, key string, pairs map[string]string) {
	switch {
	case pairs == nil:
	case len(pairs) == 0:
		w.bare(indent+key, "{}")
	default:
		w.open(indent + key)
		for _, name := range slices.Sorted(maps.Keys(pairs)) {
			w.bare(indent+"  "+strconv.Quote(name), strconv.Quote(pairs[name]))
		}
	}
}

// formatNode returns the file of a node, to be saved under name. A line end
// follows the body, as editors would add one.
func formatNode(n *book.Node, name string, folder bool) string {
	var w yamlWriter
	w.WriteString(fence + "\noutline:\n")
	w.bare("  id", n.ID)
	if name != n.Title {
		w.optional("  title", &n.Title)
	}
	w.text("  name", name)
	w.bare("  type", n.Type)
	w.bare("  status", n.Status)
	if n.Parent != book.Root {
		w.bare("  parent", n.Parent)
	}
	w.text("  order", n.Order)
	if folder {
		w.bare("  folder", true)
	}
	w.text("  placeholder", n.Placeholder)
	if len(n.Properties) > 0 {
		w.pairs("  ", "properties", n.Properties)
	}
	w.relations(n)
	w.proposal(n.Proposal)
	w.origin(n.Origin)
	w.stamp("  updated_at", n.UpdatedAt)
	w.stamp("  verified_at", n.VerifiedAt)
	w.text("  verified_by", n.VerifiedBy)
	w.markers(n.Body)
	w.text("  sum", mdimport.Sum(n))
	w.WriteString(fence + "\n")
	if n.Body != "" {
		w.WriteString(n.Body + "\n")
	}
	return w.String()
}

func (w *yamlWriter) relations(n *book.Node) {
	if len(n.Links) > 0 {
		w.open("  links")
	}
	for _, link := range n.Links {
		w.optional("    - rel", &link.Rel)
		w.bare("      target", link.Target)
	}
	if len(n.Anchors) > 0 {
		w.open("  anchors")
	}
	for _, anchor := range n.Anchors {
		w.optional("    - target", &anchor.Target)
		w.text("      fingerprint", anchor.Fingerprint)
		w.text("      scheme", anchor.Scheme)
		w.text("      repository", anchor.Repository)
	}
}

func (w *yamlWriter) proposal(p *book.Proposal) {
	if p == nil {
		return
	}
	w.open("  proposal")
	w.optional("    title", p.Title)
	w.optional("    body", p.Body)
	w.pairs("    ", "properties", p.Properties)
	w.pairs("    ", "properties_patch", p.PropertiesPatch)
	w.text("    base", p.Base)
	w.text("    by", p.By)
	if p.Person {
		w.bare("    person", true)
	}
	w.text("    note", p.Note)
	w.bare("    at", int64(p.At))
}

func (w *yamlWriter) origin(o *book.Origin) {
	if o == nil {
		return
	}
	w.open("  origin")
	w.optional("    source", &o.Source)
	w.text("    path", o.Path)
	if len(o.Headings) > 0 {
		w.open("    headings")
	}
	for _, heading := range o.Headings {
		w.WriteString("      - " + strconv.Quote(heading) + "\n")
	}
	if o.Occurrence != 0 {
		w.bare("    occurrence", o.Occurrence)
	}
	w.text("    hash", o.Hash)
}
