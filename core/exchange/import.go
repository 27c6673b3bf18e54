package exchange

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Apply makes the edited book hold exactly the document: its nodes, title and
// depth limit. The export of a section needs force.
//
// What the book holds already is never dropped or refused, even a dangling link
// or a proposal on a retired node, so importing a book's own dump changes nothing.
func (d *Document) Apply(e *book.Editor, force bool) (Report, error) {
	run := &importer{Document: d, into: e.Book()}
	run.report = Report{title: d.title, nodes: len(d.entries), newIDs: d.newIDs, unknown: d.unknown}
	if section, found := run.sectionHeld(); found && !force {
		return Report{}, fault.Conflict.Errorf("this is a subtree export of the section %s, not a whole book: importing it would replace all of book '%s' with that section. Import it into another book, or import it with force",
			book.Quote(section), run.into.Slug())
	}
	maxDepth, err := run.depthLimit()
	if err != nil {
		return Report{}, err
	}
	if err := book.CheckLine("title", d.title); err != nil && d.title != run.into.Title() {
		run.report.notes = append(run.report.notes, "The book's title was kept as it is, though the "+err.Error())
	}
	nodes := make([]*book.Node, len(d.entries))
	var retired [maxNesting + 1]bool // by depth, along the path to the node
	for i, at := range d.entries {
		retired[at.depth] = retired[at.depth-1] || at.status == book.Archived
		if nodes[i], err = run.node(at, retired[at.depth]); err != nil {
			return Report{}, at.refuse(err)
		}
	}
	return run.report, e.Replace(d.title, maxDepth, nodes)
}

// importer fits a document to one version of a book.
type importer struct {
	*Document
	into   *book.Book
	report Report
}

// sectionHeld returns the title of the section that the file was exported from.
// Early exports do not say. They show by their title and top nodes, which are
// those of one section of the book. The stamp tells them from a full dump whose
// top nodes have been moved since, as a move renews it.
func (im *importer) sectionHeld() (title string, found bool) {
	if im.section != nil {
		if *im.section == "" {
			return im.title, true
		}
		return *im.section, true
	}
	return im.title, im.title != im.into.Title() && slices.ContainsFunc(im.entries, func(e *entry) bool {
		if e.parent != nil {
			return false
		}
		now := im.into.Node(e.id)
		return now != nil && now.Parent != book.Root && im.into.Node(now.Parent).Title == im.title &&
			(e.updatedAt == 0 || e.updatedAt == now.UpdatedAt)
	})
}

// depthLimit settles the book's max_depth, and refuses nodes that lie beyond it.
func (im *importer) depthLimit() (int, error) {
	height := 0
	for _, e := range im.entries {
		height = max(height, e.depth)
	}
	current := im.into.Head().MaxDepth
	var limit int
	advice := "flatten the tree"
	switch stated := im.maxDepth; {
	case stated != nil && (*stated == current || 1 <= *stated && *stated <= book.MaxDepth):
		if limit = *stated; height <= book.MaxDepth {
			advice = "raise max_depth in the file, or leave it out"
		}
	case stated != nil && *stated > book.MaxDepth:
		limit = book.MaxDepth
	default:
		limit = max(current, min(height, book.MaxDepth))
	}
	if im.maxDepth != nil && *im.maxDepth != limit {
		im.report.notes = append(im.report.notes, fmt.Sprintf("max_depth %d is outside 1 to %d, so it was set to %d", *im.maxDepth, book.MaxDepth, limit))
	}
	allowed := limit
	if limit == current {
		allowed = max(limit, im.into.Totals(book.Root).Height) // a book can be moved in over its limit
	}
	for _, e := range im.entries {
		if e.depth > allowed {
			return 0, e.refuse(fmt.Errorf("it is at depth %d, beyond the max_depth of %d: %s", e.depth, limit, advice))
		}
	}
	return limit, nil
}

// node returns the node as the book will hold it.
func (im *importer) node(e *entry, retired bool) (*book.Node, error) {
	n := e.node()
	if e.links == nil && n.Proposal == nil {
		return n, nil
	}
	old := im.into.Node(n.ID)
	if old == nil {
		old = &book.Node{}
	}
	if n.Proposal != nil && !reflect.DeepEqual(n.Proposal, old.Proposal) {
		if flaw := proposalFlaw(n, retired); flaw != "" {
			im.report.proposals.add(e, " — "+flaw)
			n.Proposal = nil
		}
	}
	var err error
	n.Links, err = im.links(e, old.Links)
	return n, err
}

func proposalFlaw(n *book.Node, retired bool) string {
	switch p := n.Proposal; {
	case retired:
		return "the node is archived, or lies under an archived node"
	case p.Check(n) == nil:
		return ""
	case p.Fields() == 0:
		return "it gives no field"
	case p.Properties != nil && p.PropertiesPatch != nil:
		return "it gives both properties and properties_patch"
	}
	return "it would change nothing"
}

// links resolves a node's links, given those that the book holds for it.
func (im *importer) links(e *entry, held []book.Link) (links []book.Link, err error) {
	unmatched := make(map[book.Link]int, len(held))
	for _, link := range held {
		unmatched[link]++
	}
	seen := make(map[book.Link]bool, len(e.links))
	for _, given := range e.links {
		link, target := book.Link{Rel: given.rel, Target: given.id.uuid}, given.target
		if target != nil {
			link.Target = target.id
		}
		switch {
		case unmatched[link] > 0 && (target != nil || im.into.Node(link.Target) == nil):
			unmatched[link]--
		case target == nil:
			im.report.links.add(e, fmt.Sprintf(" --%s--> %s", book.OneLine(given.rel), given.id))
			continue
		case target == e:
			return nil, errors.New("the node links to itself: remove that link")
		default:
			if link.Rel, err = book.ParseRel(link.Rel); err != nil {
				return nil, err
			}
			if seen[link] {
				continue
			}
		}
		links, seen[link] = append(links, link), true
	}
	return links, nil
}
