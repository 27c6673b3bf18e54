package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/search"
)

func searchTool() Tool {
	return define("search", reads|Daily,
		"Find notes by topic, best first, with snippets. Searches all books if none is selected. Read a hit with node_get.", searchNodes)
}

type searchArgs struct {
	Query *string `arg:"query,required" doc:"Words or a whole question; \"quote\" an exact phrase"`
	inBook
	AllBooks        bool              `arg:"all_books"`
	SubtreeRoot     string            `arg:"subtree_root"`
	Filter          map[string]string `arg:"filter" doc:"Exact property values"`
	IncludeArchived bool              `arg:"include_archived"`
	IncludeBody     bool              `arg:"include_body"`
	formatArg
	paging
}

func (searchArgs) Docs() map[string]string { return map[string]string{"limit": "Default 10"} }

func searchNodes(c *call, a searchArgs) error {
	b, err := a.chosenBook(c)
	if err != nil {
		return err
	}
	// No more hits are made than the reply could hold of the shortest.
	const shortestHit = 30
	limit := min(cmp.Or(a.Limit, search.DefaultLimit), c.out.Bound()/shortestHit+1)
	q := search.Query{Text: *a.Query, Filter: a.Filter, IncludeRetired: a.IncludeArchived, Offset: a.Offset, Limit: limit}
	found := searchResult{call: c, searchArgs: a, in: b}
	if b == nil {
		found.Results, err = c.Service.SearchShelf(c.ctx, q)
	} else if q.Root, err = c.resolveOrRoot(b, a.SubtreeRoot); err == nil {
		found.Results = c.Service.Search(b, q)
	}
	if err != nil {
		return err
	}
	if a.json() {
		return found.writeJSON()
	}
	found.writeText()
	return nil
}

// chosenBook returns the book to search, or nil for all.
func (a searchArgs) chosenBook(c *call) (*book.Book, error) {
	switch {
	case a.AllBooks && a.SubtreeRoot != "":
		return nil, fault.Invalid.Errorf("subtree_root names a node of one book: leave out either it or all_books")
	case a.AllBooks:
		return nil, nil
	case a.Book != "" || a.SubtreeRoot != "":
		return c.open(a.Book, a.SubtreeRoot)
	}
	slug, err := c.impliedSlug()
	if slug == "" || err != nil {
		return nil, err
	}
	return c.Service.Open(c.ctx, slug)
}

type searchResult struct {
	*call
	searchArgs
	search.Results
	in *book.Book // nil for all books
}

func (r searchResult) writeText() {
	where := "all books"
	if r.in != nil {
		where = "book " + r.in.Slug()
	}
	switch r.Matches {
	case 0:
		r.out.Printf("No matching nodes found in %s. %s", where, r.advice())
		return
	case 1:
		r.out.Printf("# Search Results (1 match in %s)\n", where)
	default:
		r.out.Printf("# Search Results (%d matches in %s)\n", r.Matches, where)
	}
	for _, correction := range r.Corrections {
		const most = 3
		tried := strings.Join(correction.Tried[:min(most, len(correction.Tried))], ", ")
		if len(correction.Tried) > most {
			tried += ", …"
		}
		r.out.Printf("No node has %q; searched for %s.\n", correction.Word, tried)
	}
	if r.Unquoted {
		r.out.Print("No node has the quoted text; searched for its words.\n")
	}
	if len(r.Hits) == 0 {
		r.out.Printf("Offset %d is past the last match.\n", r.Offset)
	}
	next := r.Offset
	for _, hit := range r.Hits {
		if !r.out.Item(r.entry(next+1, hit)) {
			break
		}
		next++
	}
	r.out.More("matches", next, r.Matches)
}

// advice names no argument, as the command line prints it too.
func (r searchResult) advice() string {
	ways := []string{"other words"}
	if r.in != nil {
		ways = append(ways, "all books")
	}
	if !r.IncludeArchived {
		ways = append(ways, "archived nodes too")
	}
	return "Try " + strings.Join(ways, ", or ") + "."
}

func (r searchResult) entry(place int, hit search.Hit) string {
	v := r.view(hit)
	var text strings.Builder
	line := func(label, value string) {
		if value != "" {
			text.WriteString("   " + label + ": " + value + "\n")
		}
	}
	fmt.Fprintf(&text, "\n%d. [%s] %s\n", place, v.ID.Short(), book.OneLine(v.Title))
	if r.in == nil {
		line("Book", v.Book)
	}
	line("Toc", v.TocID)
	line("Path", strings.Join(v.Path, " > "))
	if v.Status != string(book.Active) {
		line("Status", v.Status)
	}
	if v.SupersededBy != nil {
		line("Warning", "superseded by "+identified(hit.Book, hit.Book.Node(*v.SupersededBy)))
	}
	if v.Drifted {
		line("Warning", "drifted: the code that this note is anchored to has changed")
	}
	if !r.IncludeBody || hit.Snippet != hit.Node.Body {
		line("Snippet", hit.Snippet)
	}
	if r.IncludeBody {
		text.WriteString(r.bodyField(hit.Node, text.String(), place == r.Offset+1))
	}
	return text.String()
}
