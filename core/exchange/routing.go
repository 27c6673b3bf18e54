package exchange

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// The properties that route a scene to a node.
const (
	propertyRouting    = "routing"
	propertyRoutingRef = "routing_ref"
)

// RoutingHeader is the head of the Markdown table whose rows are Routes.
const RoutingHeader = "| Scene | Book | Node |\n|---|---|---|\n"

// Route says which nodes of a book to read in a scene.
type Route struct {
	Scene, Slug string
	References  []string
}

// Routes returns the routes of a book's nodes that are not retired, sorted
// bytewise by scene, with references in book order.
func Routes(b *book.Book) []Route {
	references := map[string][]string{}
	for v := range b.Walk(book.Scope{}) {
		scenes := scenesOf(v.Node)
		if len(scenes) == 0 {
			continue
		}
		reference := cmp.Or(strings.TrimSpace(v.Properties[propertyRoutingRef]), "§"+b.Number(v.ID)+" "+book.OneLine(v.Title))
		for _, scene := range scenes {
			references[scene] = append(references[scene], reference)
		}
	}
	routes := make([]Route, 0, len(references))
	for _, scene := range slices.Sorted(maps.Keys(references)) {
		routes = append(routes, Route{scene, b.Slug(), references[scene]})
	}
	return routes
}

func scenesOf(n *book.Node) (scenes []string) {
	for piece := range strings.SplitSeq(n.Properties[propertyRouting], "|") {
		if scene := strings.TrimSpace(piece); scene != "" {
			scenes = append(scenes, scene)
		}
	}
	slices.Sort(scenes)
	return slices.Compact(scenes)
}

var cellEscapes = strings.NewReplacer(`\`, `\\`, "|", `\|`, "\r\n", " ", "\n", " ", "\r", " ")

// String gives the route as a row of the table, without a line end.
func (r Route) String() string {
	return fmt.Sprintf("| %s | %s | %s |", cellEscapes.Replace(r.Scene), r.Slug, cellEscapes.Replace(strings.Join(r.References, ", ")))
}
