package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/search"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func searchTool() call.Tool {
	return call.Define("search", call.Reads|call.Daily,
		"Find notes by topic, best first, with snippets. Covers the project's books, or all if it has none. Read a hit with node_get.", searchNodes)
}

type searchArgs struct {
	Query *string `arg:"query,required" doc:"Words or a whole question; \"quote\" an exact phrase"`
	call.InBook
	AllBooks        bool              `arg:"all_books"`
	SubtreeRoot     string            `arg:"subtree_root"`
	Filter          map[string]string `arg:"filter" doc:"Exact property values"`
	IncludeArchived bool              `arg:"include_archived"`
	IncludeBody     bool              `arg:"include_body"`
	call.FormatArg
	call.Paging
}

func (searchArgs) Docs() map[string]string { return map[string]string{"limit": "Default 10"} }

func searchNodes(c *call.Call, a searchArgs) error {
	layers, err := a.chosenLayers(c)
	if err != nil {
		return err
	}
	// No more hits are made than the reply could hold of the shortest.
	const shortestHit = 30
	limit := min(cmp.Or(a.Limit, search.DefaultLimit), c.Out.Bound()/shortestHit+1)
	q := search.Query{Text: *a.Query, Filter: a.Filter, IncludeRetired: a.IncludeArchived, Offset: a.Offset, Limit: limit}
	found := searchResult{Call: c, searchArgs: a, in: layers}
	if len(layers.Books) == 0 {
		found.Results, err = c.Service.SearchShelf(c.Ctx, q)
	} else if q.Root, err = c.ResolveOrRoot(layers.Books[0], a.SubtreeRoot); err == nil {
		found.Results = c.Service.SearchLayers(c.Ctx, layers, q)
	}
	if err != nil {
		return err
	}
	if a.JSON() {
		return found.writeJSON()
	}
	found.writeText()
	return nil
}

// chosenLayers returns the books to search, or none for all.
func (a searchArgs) chosenLayers(c *call.Call) (service.Layers, error) {
	switch {
	case a.AllBooks && a.SubtreeRoot != "":
		return service.Layers{}, fault.Invalid.Errorf("subtree_root names a node of one book: leave out either it or all_books")
	case a.AllBooks:
		return service.Layers{}, nil
	case a.Book != "" || a.SubtreeRoot != "":
		b, err := c.Open(a.Book, a.SubtreeRoot)
		return service.Layers{Books: []*book.Book{b}}, err
	}
	name, err := c.Choice("").Name()
	if name == "" || err != nil {
		return service.Layers{}, err
	}
	return c.Service.NeedLayers(c.Ctx, c.Choice(""))
}

type searchResult struct {
	*call.Call
	searchArgs
	search.Results
	in service.Layers // with no book for all books
}

func (r searchResult) writeText() {
	where := "all books"
	switch slugs := r.in.Slugs(); {
	case len(slugs) == 1:
		where = "book " + slugs[0]
	case len(slugs) > 1:
		where = "books " + strings.Join(slugs, ", ")
	}
	r.Out.Warn(r.in.Warnings)
	if r.Notice != "" {
		r.Out.Printf("%s\n", r.Notice)
	}
	for _, b := range r.in.Books {
		r.Out.Print(r.TwinsNotice(b))
	}
	switch r.Matches {
	case 0:
		r.Out.Printf("No matching nodes found in %s. %s", where, r.advice())
		return
	case 1:
		r.Out.Printf("# Search Results (1 match in %s)\n", where)
	default:
		r.Out.Printf("# Search Results (%d matches in %s)\n", r.Matches, where)
	}
	for _, correction := range r.Corrections {
		const most = 3
		tried := strings.Join(correction.Tried[:min(most, len(correction.Tried))], ", ")
		if len(correction.Tried) > most {
			tried += ", …"
		}
		r.Out.Printf("No node has %q; searched for %s.\n", correction.Word, tried)
	}
	if r.Unquoted {
		r.Out.Print("No node has the quoted text; searched for its words.\n")
	}
	if len(r.Hits) == 0 {
		r.Out.Printf("Offset %d is past the last match.\n", r.Offset)
	}
	next := r.Offset
	for _, hit := range r.Hits {
		if !r.Out.Item(r.entry(next+1, hit)) {
			break
		}
		next++
	}
	r.Out.More("matches", next, r.Matches)
}

// advice names no argument, as the command line prints it too.
func (r searchResult) advice() string {
	ways := []string{"other words"}
	if len(r.in.Books) > 0 {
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
	if len(r.in.Books) != 1 || r.in.NoDefault {
		line("Book", v.Book)
	}
	line("Toc", v.TocID)
	line("Path", strings.Join(v.Path, " > "))
	if v.Status != string(book.Active) {
		line("Status", v.Status)
	}
	if v.ByMeaning {
		line("Found", "by meaning; it shares no word with the query")
	}
	if v.SupersededBy != nil {
		line("Warning", "superseded by "+render.Identified(hit.Book, hit.Book.Node(*v.SupersededBy)))
	}
	if v.Drifted {
		line("Warning", "drifted: the code that this note is anchored to has changed")
	}
	if !r.IncludeBody || hit.Snippet != hit.Node.Body {
		line("Snippet", hit.Snippet)
	}
	if r.IncludeBody {
		text.WriteString(render.BodyField(r.Call, hit.Node, text.String(), place == r.Offset+1))
	}
	return text.String()
}
