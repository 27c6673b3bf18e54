package tools

import (
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func routingTool() call.Tool {
	return call.Define("gen_routing", call.Reads,
		`A Markdown table of which nodes to read in which scene, over all books. It lists nodes with the property routing ("review|deploy").`, genRouting)
}

func genRouting(c *call.Call, a call.FinePaging) error {
	var routes []exchange.Route
	for b, err := range c.Service.BooksToWorkOn(c.Ctx, service.BookChoice{}, false) {
		if err != nil {
			return err
		}
		routes = append(routes, exchange.Routes(b)...)
	}
	if len(routes) == 0 {
		c.Out.Print(`No nodes with a routing property found: set one with node_update, as in properties_patch: {"routing": "review|deploy"}.`)
		return nil
	}
	c.Out.Print(exchange.RoutingHeader)
	c.Out.ResumeAt(a.Resume())
	render.List(c, a.Paging, "rows", routes, func(_ int, route exchange.Route) string { return route.String() + "\n" })
	return nil
}
