// Package redact replaces one literal text wherever a node can hold it.
package redact

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Mark stands where the text was.
const Mark = "[purged]"

// leastChars keeps a slip of the hand from wrecking every note for good.
const leastChars = 4

// Redactor replaces one text. It is not safe for concurrent use.
type Redactor struct {
	// spellings are the text with each kind of line end.
	spellings []string
	// bases maps the fingerprints that revisions were proposed on to those without the text.
	bases map[string]string
}

// New returns the redactor of a text, without the white space around it. No error repeats the text.
func New(text string) (*Redactor, error) {
	text = strings.TrimSpace(text)
	if err := book.CheckText("the text", text); err != nil {
		return nil, err
	}
	if utf8.RuneCountInString(text) < leastChars {
		return nil, fault.Invalid.Errorf("the text to purge needs at least %d characters", leastChars)
	}
	if strings.Contains(Mark, text) {
		return nil, fault.Invalid.Errorf("the text is part of the mark that would replace it")
	}
	unix := strings.ReplaceAll(text, "\r\n", "\n")
	spellings := []string{text, unix, strings.ReplaceAll(unix, "\n", "\r\n")}
	slices.Sort(spellings)
	return &Redactor{spellings: slices.Compact(spellings), bases: map[string]string{}}, nil
}

// Index returns where the text is in s, or -1.
func (r *Redactor) Index(s string) int {
	for _, spelling := range r.spellings {
		if at := strings.Index(s, spelling); at >= 0 {
			return at
		}
	}
	return -1
}

// Text returns s without the text.
func (r *Redactor) Text(s string) string {
	for _, spelling := range r.spellings {
		s = strings.ReplaceAll(s, spelling, Mark)
	}
	return s
}

// Settings returns s itself if it does not hold the text. s may be nil.
func (r *Redactor) Settings(s *book.Settings) *book.Settings {
	if s == nil || r.Index(s.Title) < 0 {
		return s
	}
	clean := *s
	clean.Title = r.Text(s.Title)
	return &clean
}

// Change returns c without the text.
func (r *Redactor) Change(c book.Change) book.Change {
	c.Before, c.After = r.Node(c.Before), r.Node(c.After)
	c.SettingsBefore, c.SettingsAfter = r.Settings(c.SettingsBefore), r.Settings(c.SettingsAfter)
	return c
}

// Node returns n itself if it does not hold the text, and else a copy. n may be nil.
func (r *Redactor) Node(n *book.Node) *book.Node {
	if n == nil {
		return nil
	}
	clean := *n
	r.replace(&clean.Title, &clean.Body, &clean.Placeholder, &clean.VerifiedBy)
	clean.Properties = r.properties(n.Properties)
	clean.Links = r.links(n.Links)
	clean.Anchors = slices.Clone(n.Anchors)
	for i := range clean.Anchors {
		r.replace(&clean.Anchors[i].Target, &clean.Anchors[i].Repository)
	}
	clean.Origin = r.origin(n.Origin)
	clean.Proposal = r.proposal(n.Proposal)
	if n.Proposal != nil {
		r.rebase(n, &clean)
	}
	if book.Differing(n, &clean) == 0 {
		return n
	}
	return &clean
}

func (r *Redactor) replace(texts ...*string) {
	for _, text := range texts {
		*text = r.Text(*text)
	}
}

func (r *Redactor) optional(text *string) *string {
	if text == nil {
		return nil
	}
	return new(r.Text(*text))
}

// properties keeps every value, also where two keys become the same.
func (r *Redactor) properties(properties map[string]string) map[string]string {
	clean := maps.Clone(properties)
	var renamed []string
	for key, value := range properties {
		clean[key] = r.Text(value)
		if r.Index(key) >= 0 {
			renamed = append(renamed, key)
		}
	}
	slices.Sort(renamed)
	for _, key := range renamed {
		free := r.Text(key)
		for _, taken := clean[free]; taken; _, taken = clean[free] {
			free += "_"
		}
		clean[free] = clean[key]
		delete(clean, key)
	}
	return clean
}

// links gives the mark without its brackets, which a link's type cannot have.
func (r *Redactor) links(links []book.Link) []book.Link {
	if !slices.ContainsFunc(links, func(l book.Link) bool { return r.Index(l.Rel) >= 0 }) {
		return links
	}
	var clean []book.Link
	seen := map[book.Link]bool{}
	for _, link := range links {
		if r.Index(link.Rel) >= 0 {
			link.Rel = strings.Trim(Mark, "[]")
		}
		if !seen[link] {
			clean = append(clean, link)
		}
		seen[link] = true
	}
	return clean
}

func (r *Redactor) origin(o *book.Origin) *book.Origin {
	if o == nil {
		return nil
	}
	clean := *o
	r.replace(&clean.Source, &clean.Path)
	clean.Headings = slices.Clone(o.Headings)
	for i := range clean.Headings {
		r.replace(&clean.Headings[i])
	}
	return &clean
}

func (r *Redactor) proposal(p *book.Proposal) *book.Proposal {
	if p == nil {
		return nil
	}
	clean := *p
	clean.Title, clean.Body = r.optional(p.Title), r.optional(p.Body)
	clean.Properties, clean.PropertiesPatch = r.properties(p.Properties), r.properties(p.PropertiesPatch)
	r.replace(&clean.By, &clean.Note)
	return &clean
}

// rebase keeps a revision as fresh or as stale as it was. A stale one follows too,
// if the state that it was proposed on has come by before.
func (r *Redactor) rebase(old, clean *book.Node) {
	edited := book.Differing(old, clean).Has(book.FieldTitle | book.FieldBody | book.FieldProperties)
	if edited && !old.ProposalStale() {
		r.bases[old.Proposal.Base] = clean.Fingerprint()
	}
	if base, known := r.bases[old.Proposal.Base]; known {
		clean.Proposal.Base = base
	}
}
