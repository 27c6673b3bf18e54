package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/health"
)

func bookStatsTool() Tool {
	return define("book_stats", reads, "Count a book's nodes by type, depth, status and age.", bookStats)
}

// healthArgs are what book_stats and book_lint share.
type healthArgs struct {
	inBook
	Slug string `arg:"slug" doc:"Same as book"`
	formatArg
}

func (a healthArgs) open(c *call) (*book.Book, error) {
	if a.Slug != "" && a.Book != "" && a.Slug != a.Book {
		return nil, fault.Invalid.Errorf("slug %s and book %s differ: give one of them", book.Quote(a.Slug), book.Quote(a.Book))
	}
	return c.open(cmp.Or(a.Book, a.Slug))
}

func bookStats(c *call, a healthArgs) error {
	b, err := a.open(c)
	if err != nil {
		return err
	}
	s := health.StatsOf(b, c.Service.Now())
	if a.json() {
		return c.out.JSON(struct {
			Book  string `json:"book"`
			Title string `json:"title"`
			health.Stats
		}{b.Slug(), b.Title(), s})
	}
	var buckets []string
	for _, bucket := range s.Children.Histogram {
		buckets = append(buckets, fmt.Sprintf("%s: %d", bucket.Children, bucket.Sections))
	}
	c.out.Printf("# Stats for \"%s\" (%s)\n", book.OneLine(b.Title()), b.Slug())
	c.out.Printf("Nodes: %d (%d sections, %d content)\n", s.Nodes, s.Sections, s.Contents)
	c.out.Printf("Depth: max %d, mean %v\n", s.MaxDepth, s.MeanDepth)
	c.out.Printf("Children per section: max %d, mean %v; sections by child count — %s\n", s.Children.Max, s.Children.Mean, strings.Join(buckets, ", "))
	c.out.Printf("Status: active %d, archived %d, draft %d\n", s.ByStatus.Active, s.ByStatus.Archived, s.ByStatus.Draft)
	c.out.Printf("Injected (inject=true): %d\n", s.Injected)
	c.out.Printf("Updated: ≤7d %d, 7–30d %d, 30–90d %d, >90d %d, unknown %d\n",
		s.Updated.Last7Days, s.Updated.Last30Days, s.Updated.Last90Days, s.Updated.Older, s.Updated.Unknown)
	c.out.Printf("Distinct property keys: %d\nLinks: %d\nPending revisions: %d\n", s.PropertyKeys, s.Links, s.PendingProposals)
	return nil
}
