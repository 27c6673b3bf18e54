package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/health"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
)

func bookStatsTool() call.Tool {
	return call.Define("book_stats", call.Reads, "Count a book's nodes by type, depth, status and age.", bookStats)
}

// healthArgs are what book_stats and book_lint share.
type healthArgs struct {
	call.InBook
	Slug string `arg:"slug" doc:"Same as book"`
	call.FormatArg
}

func (a healthArgs) open(c *call.Call) (*book.Book, error) {
	if a.Slug != "" && a.Book != "" && a.Slug != a.Book {
		return nil, fault.Invalid.Errorf("slug %s and book %s differ: give one of them", book.Quote(a.Slug), book.Quote(a.Book))
	}
	return c.Open(cmp.Or(a.Book, a.Slug))
}

func bookStats(c *call.Call, a healthArgs) error {
	b, err := a.open(c)
	if err != nil {
		return err
	}
	s := health.StatsOf(b, c.Service.Now())
	if a.JSON() {
		return c.Out.JSON(struct {
			Book  string `json:"book"`
			Title string `json:"title"`
			health.Stats
		}{b.Slug(), b.Title(), s})
	}
	var buckets []string
	for _, bucket := range s.Children.Histogram {
		buckets = append(buckets, fmt.Sprintf("%s: %d", bucket.Children, bucket.Sections))
	}
	c.Out.Printf("# Stats for \"%s\" (%s)\n", book.OneLine(b.Title()), b.Slug())
	c.Out.Printf("Nodes: %d (%d sections, %d content)\n", s.Nodes, s.Sections, s.Contents)
	c.Out.Printf("Depth: max %d, mean %v\n", s.MaxDepth, s.MeanDepth)
	c.Out.Printf("Children per section: max %d, mean %v; sections by child count — %s\n", s.Children.Max, s.Children.Mean, strings.Join(buckets, ", "))
	c.Out.Printf("Status: active %d, archived %d, draft %d\n", s.ByStatus.Active, s.ByStatus.Archived, s.ByStatus.Draft)
	c.Out.Printf("Injected (inject=true): %d\n", s.Injected)
	c.Out.Printf("Updated: ≤7d %d, 7–30d %d, 30–90d %d, >90d %d, unknown %d\n",
		s.Updated.Last7Days, s.Updated.Last30Days, s.Updated.Last90Days, s.Updated.Older, s.Updated.Unknown)
	c.Out.Printf("Distinct property keys: %d\nLinks: %d\nPending revisions: %d\n", s.PropertyKeys, s.Links, s.PendingProposals)
	return nil
}
