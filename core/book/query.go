package book

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Query selects nodes. Every condition that is set must hold.
type Query struct {
	Scope
	Filter map[string]string
	Type   Type
	// Status is the node's own. Archived implies IncludeRetired.
	Status Status
	// Text is one literal substring of the title or body, in any letter case.
	Text string
	// VerifiedBefore also matches nodes that were never verified.
	VerifiedBefore Time
	// LinkedTo and LinkRel are the target and the type of one outgoing link.
	LinkedTo ID
	LinkRel  string
	// AnchoredTo is a file, a folder or a declaration ("path#Name") of an anchor.
	AnchoredTo string
}

// Query yields the matching nodes in book order.
func (b *Book) Query(q Query) iter.Seq[Visit] {
	q.IncludeRetired = q.IncludeRetired || q.Status == Archived
	q.Text = foldText(q.Text)
	return func(yield func(Visit) bool) {
		for v := range b.Walk(q.Scope) {
			if q.matches(v.Node) && !yield(v) {
				return
			}
		}
	}
}

func (q *Query) matches(n *Node) bool {
	linked := func(l Link) bool {
		return (q.LinkedTo == Root || l.Target == q.LinkedTo) && (q.LinkRel == "" || l.Rel == q.LinkRel)
	}
	anchored := func(a Anchor) bool { return a.Lies(q.AnchoredTo) }
	contains := func(text string) bool { return strings.Contains(foldText(text), q.Text) }
	return (q.Type == "" || n.Type == q.Type) &&
		(q.Status == "" || n.Status == q.Status) &&
		(q.VerifiedBefore == 0 || n.VerifiedAt == 0 || n.VerifiedAt < q.VerifiedBefore) &&
		(q.LinkedTo == Root && q.LinkRel == "" || slices.ContainsFunc(n.Links, linked)) &&
		(q.AnchoredTo == "" || slices.ContainsFunc(n.Anchors, anchored)) &&
		n.HasProperties(q.Filter) &&
		(q.Text == "" || contains(n.Title) || contains(n.Body))
}

// Lies reports whether the anchor is at or inside a folder, file or declaration.
func (a Anchor) Lies(within string) bool {
	within = path.Clean(within)
	rest, found := strings.CutPrefix(a.Target, within)
	separators := "/#"
	if strings.Contains(within, "#") {
		separators += "."
	}
	return within == "." || found && (rest == "" || strings.Contains(separators, rest[:1]))
}

// Snippet returns about width characters of body, on one line, around the first
// match of text in any letter case. It returns "" if there is no match.
func Snippet(body, text string, width int) string {
	body, text = norm.NFC.String(body), norm.NFC.String(text)
	lower := strings.ToLower(body)
	at := strings.Index(lower, strings.ToLower(text))
	if at < 0 || text == "" {
		return ""
	}
	chars := []rune(body)
	start, end := 0, len(chars)
	if len(chars) > width {
		// Lowering keeps the count of characters, though not that of bytes.
		match, length := utf8.RuneCountInString(lower[:at]), utf8.RuneCountInString(text)
		window := max(width-2, length)
		start = max(0, min(match-(window-length)/3, len(chars)-window))
		end = start + window
	}
	snippet := strings.NewReplacer("\r", " ", "\n", " ").Replace(string(chars[start:end]))
	if start > 0 {
		snippet = "…" + snippet
	}
	if end < len(chars) {
		snippet += "…"
	}
	return snippet
}
