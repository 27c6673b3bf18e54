package exchange

import (
	"bufio"
	"bytes"
	"io"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/outlinemcp/outline-mcp/core/book"
)

const writeBufferBytes = 64 << 10

// jsonWriter keeps its first error and ignores what follows.
type jsonWriter struct {
	part
	encoder *jsontext.Encoder
	err     error
}

func writeJSON(out io.Writer, p part) error {
	buffered := bufio.NewWriterSize(out, writeBufferBytes)
	w := &jsonWriter{part: p}
	w.encoder = jsontext.NewEncoder(unterminated{buffered}, jsontext.WithIndent("  "), jsontext.AllowDuplicateNames(true))
	w.token(jsontext.BeginObject)
	w.member("title", p.title())
	w.token(jsontext.String("max_depth"), jsontext.Int(int64(p.book.Head().MaxDepth)))
	if p.Root != book.Root {
		w.token(jsontext.String("subtree_root"), jsontext.BeginObject)
		w.member("id", p.Root.String())
		w.member("title", p.title())
		w.token(jsontext.EndObject)
	}
	w.token(jsontext.String("nodes"), jsontext.BeginArray)
	for n := range p.children(p.Root) {
		w.node(n)
	}
	w.token(jsontext.EndArray, jsontext.EndObject)
	if w.err != nil {
		return w.err
	}
	return buffered.Flush()
}

// unterminated drops the newline after the document. The encoder flushes only
// after a token, so no other write ends in one.
type unterminated struct{ io.Writer }

func (u unterminated) Write(p []byte) (int, error) {
	if n, err := u.Writer.Write(bytes.TrimSuffix(p, []byte("\n"))); err != nil {
		return n, err
	}
	return len(p), nil
}

func (w *jsonWriter) token(tokens ...jsontext.Token) {
	for _, token := range tokens {
		if w.err == nil {
			w.err = w.encoder.WriteToken(token)
		}
	}
}

func (w *jsonWriter) member(key, value string) { w.token(jsontext.String(key), jsontext.String(value)) }

func (w *jsonWriter) optional(key, value string) {
	if value != "" {
		w.member(key, value)
	}
}

func (w *jsonWriter) stamp(key string, at book.Time) {
	if at != 0 {
		w.member(key, at.String())
	}
}

func (w *jsonWriter) properties(key string, properties map[string]string) {
	w.token(jsontext.String(key), jsontext.BeginObject)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		w.member(name, properties[name])
	}
	w.token(jsontext.EndObject)
}

// writeList writes a member that is left out when it has no items.
func writeList[T any](w *jsonWriter, key string, items []T, write func(T)) {
	if len(items) == 0 {
		return
	}
	w.token(jsontext.String(key), jsontext.BeginArray)
	for _, item := range items {
		write(item)
	}
	w.token(jsontext.EndArray)
}

func (w *jsonWriter) node(n *book.Node) {
	if w.err != nil {
		return
	}
	w.token(jsontext.BeginObject)
	w.member("id", n.ID.String())
	w.member("title", n.Title)
	w.member("node_type", string(n.Type))
	w.optional("body", n.Body)
	w.optional("placeholder", n.Placeholder)
	writeList(w, "children", slices.Collect(w.children(n.ID)), w.node)
	if len(n.Properties) > 0 {
		w.properties("properties", n.Properties)
	}
	if n.Status != book.Active {
		w.member("status", string(n.Status))
	}
	w.stamp("updated_at", n.UpdatedAt)
	w.stamp("verified_at", n.VerifiedAt)
	w.optional("verified_by", n.VerifiedBy)
	writeList(w, "links", w.linksOf(n), w.link)
	if n.Proposal != nil {
		w.proposal(n.Proposal)
	}
	writeList(w, "anchors", n.Anchors, w.anchor)
	if n.Origin != nil {
		w.origin(n.Origin)
	}
	w.token(jsontext.EndObject)
}

func (w *jsonWriter) linksOf(n *book.Node) []book.Link {
	if !w.OmitRetired {
		return n.Links
	}
	return slices.DeleteFunc(slices.Clone(n.Links), func(l book.Link) bool { return w.book.Retired(l.Target) })
}

func (w *jsonWriter) link(l book.Link) {
	w.token(jsontext.BeginObject)
	w.member("rel", l.Rel)
	w.member("target", l.Target.String())
	w.token(jsontext.EndObject)
}

func (w *jsonWriter) proposal(p *book.Proposal) {
	w.token(jsontext.String("proposal"), jsontext.BeginObject)
	if p.Title != nil {
		w.member("title", *p.Title)
	}
	switch {
	case p.Body == nil:
	case *p.Body == "":
		w.member("body", "clear")
	default:
		w.token(jsontext.String("body"), jsontext.BeginObject)
		w.member("set", *p.Body)
		w.token(jsontext.EndObject)
	}
	if p.Properties != nil {
		w.properties("properties", p.Properties)
	}
	if p.PropertiesPatch != nil {
		w.properties("properties_patch", p.PropertiesPatch)
	}
	w.member("base", p.Base)
	w.optional("by", p.By)
	w.optional("note", p.Note)
	w.member("at", p.At.String())
	w.token(jsontext.EndObject)
}

func (w *jsonWriter) anchor(a book.Anchor) {
	w.token(jsontext.BeginObject)
	w.member("target", a.Target)
	w.member("fingerprint", a.Fingerprint)
	w.member("scheme", a.Scheme)
	w.optional("repository", a.Repository)
	w.token(jsontext.EndObject)
}

func (w *jsonWriter) origin(o *book.Origin) {
	w.token(jsontext.String("origin"), jsontext.BeginObject)
	w.member("source", o.Source)
	w.member("path", o.Path)
	writeList(w, "headings", o.Headings, func(heading string) { w.token(jsontext.String(heading)) })
	if o.Occurrence != 0 {
		w.token(jsontext.String("occurrence"), jsontext.Int(int64(o.Occurrence)))
	}
	w.member("hash", o.Hash)
	w.token(jsontext.EndObject)
}
