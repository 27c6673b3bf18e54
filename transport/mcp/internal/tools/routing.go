package tools

import (
	"errors"

	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

func routingTool() Tool {
	return define("gen_routing", reads,
		`A Markdown table of which nodes to read in which scene, over all books. It lists nodes with the property routing ("review|deploy").`, genRouting)
}

func genRouting(c *call, a finePaging) error {
	shelf, err := c.Service.Shelf(c.ctx)
	if err != nil {
		return err
	}
	var routes []exchange.Route
	for _, info := range shelf {
		if info.Archived {
			continue
		}
		b, err := c.Service.Open(c.ctx, info.Slug)
		if errors.Is(err, fault.NotFound) {
			continue // deleted just now
		}
		if err != nil {
			return err
		}
		routes = append(routes, exchange.Routes(b)...)
	}
	if len(routes) == 0 {
		c.out.Print(`No nodes with a routing property found: set one with node_update, as in properties_patch: {"routing": "review|deploy"}.`)
		return nil
	}
	c.out.Print(exchange.RoutingHeader)
	c.out.ResumeAt(a.resume())
	list(c, a.paging, "rows", routes, func(_ int, route exchange.Route) string { return route.String() + "\n" })
	return nil
}
