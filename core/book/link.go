package book

import (
	"regexp"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// RelSupersedes is the one link type with a meaning: search warns that its target is out of date.
const RelSupersedes = "supersedes"

var relPattern = regexp.MustCompile(`^[a-z0-9_-]{1,40}$`)

// ParseRel trims and lowercases a link type, and refuses an invalid one.
func ParseRel(text string) (string, error) {
	rel := strings.ToLower(strings.TrimSpace(text))
	if !relPattern.MatchString(rel) {
		return "", fault.Invalid.Errorf("invalid link type %s: rel is 1 to 40 of a-z, 0-9, _ and -, such as see_also", Quote(text))
	}
	return rel, nil
}

// Backlink is a link seen from its target.
type Backlink struct {
	Rel    string
	Source *Node
}

// Backlinks returns the links to a node, in book order of their sources.
func (b *Book) Backlinks(target ID) []Backlink {
	return b.linksFrom(slices.Collect(b.related(b.backlinks, target)), target)
}

// SomeBacklinks returns the first so many of Backlinks, and counts them all. Its cost
// is bounded: where over a thousand nodes link to the target and too few of them lie
// near the start of the book, it takes those with the lowest ids instead. A source
// that it did not look at counts as one link.
func (b *Book) SomeBacklinks(target ID, most int) (backlinks []Backlink, total int) {
	const mostSorted = 1000
	count := countRelated(b.backlinks, target)
	var sources []*Node
	if count > mostSorted {
		sources = b.earlySources(target, most)
	}
	if len(sources) < min(most, count) {
		sources = nil
		for source := range b.related(b.backlinks, target) {
			if sources = append(sources, source); len(sources) >= max(most, mostSorted) {
				break
			}
		}
	}
	backlinks = b.linksFrom(sources, target)
	total = len(backlinks) + count - len(sources)
	return backlinks[:min(most, len(backlinks))], total
}

// earlySources finds at most so many nodes that link to a target, among the first of the book.
func (b *Book) earlySources(target ID, most int) (sources []*Node) {
	const mostPassed = 5000
	passed := 0
	for v := range b.All() {
		if passed++; passed > mostPassed || len(sources) == most {
			break
		}
		if _, _, links := b.backlinks.Find(relation{target, v.ID}); links {
			sources = append(sources, v.Node)
		}
	}
	return sources
}

func (b *Book) linksFrom(sources []*Node, target ID) (backlinks []Backlink) {
	b.Sort(sources)
	for _, source := range sources {
		for _, link := range source.Links {
			if link.Target == target {
				backlinks = append(backlinks, Backlink{link.Rel, source})
			}
		}
	}
	return backlinks
}

// SupersededBy returns the first node, not retired, that has a supersedes link to target, or nil.
// An active one comes before a draft.
func (b *Book) SupersededBy(target ID) *Node {
	live := slices.DeleteFunc(slices.Collect(b.related(b.successors, target)), func(n *Node) bool { return b.Retired(n.ID) })
	if len(live) == 0 {
		return nil
	}
	b.Sort(live)
	return live[max(0, slices.IndexFunc(live, func(n *Node) bool { return n.Status == Active }))]
}

// Link adds a link, and reports whether it is new.
func (e *Editor) Link(from, to ID, rel string) (added bool, err error) {
	if rel, err = ParseRel(rel); err != nil {
		return false, err
	}
	if _, err = e.draft(to); err != nil {
		return false, err
	}
	n, err := e.draft(from)
	if err != nil {
		return false, err
	}
	if from == to {
		return false, fault.Invalid.Errorf("a node cannot link to itself: from and to are both %s", e.current.label(n))
	}
	if slices.Contains(n.Links, Link{rel, to}) {
		return false, nil
	}
	if err := checkCount("links", len(n.Links), len(n.Links)+1, MaxLinks); err != nil {
		return false, err
	}
	n.Links = append(slices.Clip(n.Links), Link{rel, to})
	_, err = e.put(ActionLink, n)
	return err == nil, err
}

// Unlink removes the links of one type, or of all if rel is "", and counts
// them. Their target need not exist.
func (e *Editor) Unlink(from, to ID, rel string) (removed int, err error) {
	if rel != "" {
		if rel, err = ParseRel(rel); err != nil {
			return 0, err
		}
	}
	n, err := e.draft(from)
	if err != nil {
		return 0, err
	}
	removed = n.dropLinks(func(l Link) bool { return l.Target == to && (rel == "" || l.Rel == rel) })
	_, err = e.put(ActionUnlink, n)
	return removed, err
}

func (n *Node) dropLinks(drop func(Link) bool) (dropped int) {
	had := len(n.Links)
	if n.Links = slices.DeleteFunc(slices.Clone(n.Links), drop); len(n.Links) == 0 {
		n.Links = nil
	}
	return had - len(n.Links)
}
