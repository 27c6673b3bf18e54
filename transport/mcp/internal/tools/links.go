package tools

import (
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func linkTools() []call.Tool {
	return []call.Tool{
		call.Define("link_add", call.ChangesBook|call.Idempotent, "Add a typed link from one node to another in the same book.", addLink),
		call.Define("link_remove", call.ChangesBook|call.Idempotent, "Remove links from one node to another.", removeLink),
		call.Define("links", call.Reads, "List a node's outgoing and incoming links.", listLinks),
	}
}

type linkAddArgs struct {
	From string `arg:"from,required"`
	To   string `arg:"to,required"`
	Rel  string `arg:"rel,required" doc:"Such as see_also, supersedes, depends_on"`
	call.NodeWriteArgs
}

func addLink(c *call.Call, a linkAddArgs) error {
	rel, err := book.ParseRel(a.Rel)
	if err != nil {
		return err
	}
	var from, to *book.Node
	var added bool
	written, err := c.Write(a.At(a.From, a.To), func(tx *service.Tx) (err error) {
		if from, err = tx.Target(a.From); err != nil {
			return err
		}
		if to, err = tx.Resolve(a.To); err != nil {
			return err
		}
		added, err = tx.Link(from.ID, to.ID, rel)
		return err
	})
	if err != nil {
		return err
	}
	outcome := "Linked"
	if !added {
		outcome = "Already linked (nothing changed)"
	}
	c.Out.Printf("%s: %s\n  —%s→ %s", outcome, report.Endpoint(written.After, from.ID), rel, report.Endpoint(written.After, to.ID))
	return nil
}

type linkRemoveArgs struct {
	From string `arg:"from,required"`
	To   string `arg:"to,required" doc:"May be the id of a node that is gone"`
	Rel  string `arg:"rel" doc:"Default: every type"`
	call.NodeWriteArgs
}

func removeLink(c *call.Call, a linkRemoveArgs) error {
	rel, err := optionalRel(a.Rel)
	if err != nil {
		return err
	}
	var from *book.Node
	var to book.ID
	var removed int
	written, err := c.Write(a.At(a.From, a.To), func(tx *service.Tx) (err error) {
		if from, err = tx.Target(a.From); err != nil {
			return err
		}
		if to, err = tx.ResolveOrGone(a.To); err != nil {
			return err
		}
		removed, err = tx.Unlink(from.ID, to, rel)
		return err
	})
	if err != nil {
		return err
	}
	links, source, target := "link(s)", report.Endpoint(written.After, from.ID), report.Endpoint(written.After, to)
	if rel != "" {
		links = rel + " " + links
	}
	if removed == 0 {
		c.Out.Printf("No %s from %s to %s (nothing changed).", links, source, target)
	} else {
		c.Out.Printf("Removed %d %s: %s\n  → %s", removed, links, source, target)
	}
	return nil
}

func optionalRel(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	return book.ParseRel(text)
}

type linksArgs struct {
	call.InBook
	NodeID    string `arg:"node_id,required"`
	Direction string `arg:"direction" enum:"out|in|both"`
	Rel       string `arg:"rel" doc:"Only this type"`
	call.Paging
}

// linkSection is the links of a node in one direction, each with its far end as Target.
type linkSection struct {
	heading, arrow string
	links          []book.Link
}

func (a linksArgs) sections(b *book.Book, n *book.Node, rel string) (sections []linkSection) {
	if a.Direction != "in" {
		s := linkSection{heading: "Outgoing", arrow: "→"}
		for _, link := range n.Links {
			if rel == "" || link.Rel == rel {
				s.links = append(s.links, link)
			}
		}
		sections = append(sections, s)
	}
	if a.Direction != "out" {
		s := linkSection{heading: "Incoming", arrow: "←"}
		for _, link := range b.Backlinks(n.ID) {
			if rel == "" || link.Rel == rel {
				s.links = append(s.links, book.Link{Rel: link.Rel, Target: link.Source.ID})
			}
		}
		sections = append(sections, s)
	}
	return sections
}

// listLinks pages through both directions as one listing, outgoing links first.
func listLinks(c *call.Call, a linksArgs) error {
	rel, err := optionalRel(a.Rel)
	if err != nil {
		return err
	}
	b, err := c.Open(a.Book, a.NodeID)
	if err != nil {
		return err
	}
	n, err := c.Resolve(b, a.NodeID)
	if err != nil {
		return err
	}
	c.Out.Printf("# Links of %s\n", report.Endpoint(b, n.ID))
	next, total, full := a.Offset, 0, false
	for _, s := range a.sections(b, n, rel) {
		c.Out.Printf("\n## %s (%d)\n", s.heading, len(s.links))
		for !full && next-total < len(s.links) {
			link := s.links[next-total]
			full = a.Limit > 0 && next-a.Offset == a.Limit ||
				!c.Out.Item(fmt.Sprintf("- %s %s %s\n", link.Rel, s.arrow, report.Endpoint(b, link.Target)))
			if !full {
				next++
			}
		}
		total += len(s.links)
	}
	render.EndPage(c, "links", a.Offset, next, total)
	return nil
}
