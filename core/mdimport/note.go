package mdimport

import (
	"maps"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
)

const relSeeAlso = "see_also"

// mergeNote brings in a plain folder, file or heading. Each side keeps what it
// changed since the baseline; where both changed, the book wins.
func (m *merge) mergeNote(it *item) error {
	old := m.node(it.id)
	fresh := old == nil
	if fresh {
		old = &book.Node{ID: it.id, Parent: it.parentOr(m.Parent), Status: book.Active}
	}
	if fresh && it.Instructions && it.Properties[book.PropertyInject] == "" && it.Properties["applies_to"] == "" {
		old.Properties = map[string]string{book.PropertyInject: "all"} // the book's own from now on
	}
	d := m.draft(old)
	before, base := d.Node, baselineOf(&d.Node)
	force := fresh || m.Force

	if base.gone != "" && d.Status == book.Archived {
		d.Status = base.gone
	}
	parent := digestID(it.parentOr(m.home))
	movedInSource, movedInBook := parent != base.parent || it.rank != base.rank || base.gone != "", digestID(d.Parent) != base.parent
	// Neither a whole import that was moved, nor one that returns under an archived node, holds a node back.
	if base.parent == digestID(m.home) && d.Parent == m.Parent || base.gone != "" && m.book.Retired(d.Parent) {
		movedInBook = false
	}
	it.seat = force || movedInSource && !movedInBook
	base.parent, base.rank, base.home, base.gone = parent, it.rank, m.home, ""

	switch {
	case force || base.hasText(d.Title, d.Body) || d.Title == it.Title && d.Body == it.Body:
		m.takeContent(it, d, &base, force)
	case base.hasText(it.Title, it.Body) && maps.Equal(base.properties, digestProperties(it.Properties)):
		m.report.keep(it.id, EditedInBook)
	default:
		m.report.keep(it.id, EditedInBoth)
	}
	d.Origin = &book.Origin{Source: m.name, Path: it.Path, Headings: it.Headings, Occurrence: it.Occurrence, Hash: base.String()}
	return d.CheckLimits(&before)
}

func (m *merge) takeContent(it *item, d *draft, base *baseline, force bool) {
	if m.source.Site != nil && !base.hasText(it.Title, it.Body) {
		base.site = m.source.Site.String()
	}
	d.Title, d.Body = it.Title, it.Body
	base.title, base.body = digest(it.Title), digest(it.Body)

	kind := book.Content
	if it.Folder || len(it.Children) > 0 {
		kind = book.Section
	}
	if force || d.Type == base.kind {
		d.Type = kind
	}
	base.kind = kind

	if why := mergeProperties(d, it.Properties, base, force); why != "" {
		m.report.keep(it.id, why)
	}
	mergeLinks(d, it.links, base, force)
}

// mergeProperties merges key by key, and tells why if it kept a value against the source.
func mergeProperties(d *draft, source map[string]string, base *baseline, force bool) (why Reason) {
	merged, next := map[string]string{}, digestProperties(source)
	digestIn := func(properties map[string]string, key string) string {
		if value, has := properties[key]; has {
			return digest(value)
		}
		return ""
	}
	for _, keys := range []map[string]string{d.Properties, source} {
		for key := range keys {
			was, ours, theirs := base.properties[digest(key)], digestIn(d.Properties, key), digestIn(source, key)
			winner := d.Properties
			switch {
			case ours == was || ours == theirs || force && theirs+was != "":
				winner = source
			case theirs != was:
				why = EditedInBoth
			case was != "" && why == "":
				why = EditedInBook
			}
			if value, has := winner[key]; has {
				merged[key] = value
			}
		}
	}
	if d.Properties, base.properties = merged, next; len(merged) == 0 {
		d.Properties = nil
	}
	return why
}

// mergeLinks adds the links that the source gained and drops those that it lost.
func mergeLinks(d *draft, targets []book.ID, base *baseline, force bool) {
	had, has := map[string]bool{}, map[book.ID]bool{}
	for _, link := range base.links {
		had[link] = true
	}
	base.links = nil
	var gained []book.ID
	for _, target := range targets {
		has[target], base.links = true, append(base.links, digestID(target))
		if force || !had[digestID(target)] {
			gained = append(gained, target)
		}
	}
	d.Links = slices.DeleteFunc(slices.Clone(d.Links), func(l book.Link) bool {
		return l.Rel == relSeeAlso && had[digestID(l.Target)] && !has[l.Target]
	})
	d.link(gained)
}

// link adds the see_also links that the draft lacks.
func (d *draft) link(targets []book.ID) {
	links := make([]book.Link, len(targets))
	for i, target := range targets {
		links[i] = book.Link{Rel: relSeeAlso, Target: target}
	}
	d.addLinks(links)
}

func (d *draft) addLinks(links []book.Link) {
	present := make(map[book.Link]bool, len(d.Links))
	for _, link := range d.Links {
		present[link] = true
	}
	d.Links = slices.Clip(d.Links)
	for _, link := range links {
		if !present[link] {
			d.Links = append(d.Links, link)
		}
	}
	if len(d.Links) == 0 {
		d.Links = nil
	}
}
