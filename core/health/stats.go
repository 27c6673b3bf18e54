package health

import (
	"math"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Stats counts a book's nodes, retired ones included. Means have two decimals.
// The JSON form is that of the book_stats tool.
type Stats struct {
	Nodes    int `json:"nodes"`
	Sections int `json:"sections"`
	Contents int `json:"contents"`
	// MaxDepth is that of the deepest node.
	MaxDepth  int      `json:"max_depth"`
	MeanDepth float64  `json:"mean_depth"`
	Children  Children `json:"children"`
	ByStatus  Statuses `json:"by_status"`
	// Injected leaves out drafts and retired nodes, as injection does.
	Injected         int  `json:"injected"`
	Updated          Ages `json:"updated"`
	PropertyKeys     int  `json:"property_keys"`
	Links            int  `json:"links"`
	PendingProposals int  `json:"pending_proposals"`
}

// Children describes how many children the sections have.
type Children struct {
	Max       int      `json:"max"`
	Mean      float64  `json:"mean"`
	Histogram []Bucket `json:"histogram"`
}

// Bucket counts the sections whose number of children lies in a range, such as "2-5".
type Bucket struct {
	Children string `json:"children"`
	Sections int    `json:"sections"`
}

// Statuses counts nodes by their own status.
type Statuses struct {
	Active   int `json:"active"`
	Archived int `json:"archived"`
	Draft    int `json:"draft"`
}

// Ages counts each node once, in the first span that holds its last update.
type Ages struct {
	Last7Days  int `json:"last_7d"`
	Last30Days int `json:"last_30d"`
	Last90Days int `json:"last_90d"`
	Older      int `json:"older"`
	Unknown    int `json:"unknown"`
}

var childRanges = []struct {
	name string
	most int
}{{"0", 0}, {"1", 1}, {"2-5", 5}, {"6-10", 10}, {"11-50", 50}, {">50", math.MaxInt}}

// StatsOf counts a book.
func StatsOf(b *book.Book, now book.Time) Stats {
	totals := b.Totals(book.Root)
	s := Stats{Nodes: totals.Nodes, MaxDepth: totals.Height, Injected: totals.Injected, PendingProposals: totals.Proposals}
	for _, r := range childRanges {
		s.Children.Histogram = append(s.Children.Histogram, Bucket{Children: r.name})
	}
	keys := map[string]bool{}
	depths, children := 0, 0
	for v := range b.All() {
		depths += v.Depth
		s.Links += len(v.Links)
		s.ByStatus.count(v.Status)
		s.Updated.count(v.UpdatedAt, now)
		for key := range v.Properties {
			keys[key] = true
		}
		if v.Type == book.Section {
			count := b.ChildCount(v.ID)
			s.Sections++
			s.Children.count(count)
			children += count
		}
	}
	s.Contents, s.PropertyKeys = s.Nodes-s.Sections, len(keys)
	s.MeanDepth, s.Children.Mean = mean(depths, s.Nodes), mean(children, s.Sections)
	return s
}

func (c *Children) count(children int) {
	c.Max = max(c.Max, children)
	for i, r := range childRanges {
		if children <= r.most {
			c.Histogram[i].Sections++
			return
		}
	}
}

func (s *Statuses) count(status book.Status) {
	switch status {
	case book.Active:
		s.Active++
	case book.Archived:
		s.Archived++
	case book.Draft:
		s.Draft++
	}
}

func (a *Ages) count(updated, now book.Time) {
	switch age := now - updated; {
	case updated == 0:
		a.Unknown++
	case age <= 7*day:
		a.Last7Days++
	case age <= 30*day:
		a.Last30Days++
	case age <= 90*day:
		a.Last90Days++
	default:
		a.Older++
	}
}

func mean(sum, count int) float64 { return rounded(float64(sum) / float64(max(1, count))) }

func rounded(value float64) float64 { return math.Round(value*100) / 100 }
