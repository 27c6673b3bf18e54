package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/briefing"
)

func selectBookTool() Tool {
	return define("select_book", Idempotent|Daily,
		"Start here. Selects a book and returns its table of contents and its injected rules (nodes with inject=true). Follow those rules.", selectBook)
}

type selectBookArgs struct {
	Book   string `arg:"book,required" doc:"Slug or shelf number"`
	Quiet  bool   `arg:"quiet" doc:"Leave out the table of contents"`
	Budget int    `arg:"budget" min:"1" doc:"Most characters to return"`
}

func selectBook(c *call, a selectBookArgs) error {
	b, err := c.open(a.Book)
	if err != nil {
		return err
	}
	opening := "Book: " + briefing.Name(b)
	if !c.caller.Browsing {
		opening = strings.TrimSuffix("Selected: "+briefing.Name(b)+"\n"+c.selectBook(b.Slug()), "\n")
	}
	c.out.Print(briefing.Compose(c.ctx, b, briefing.Options{
		Opening: opening, Budget: min(cmp.Or(a.Budget, c.out.Bound()), c.out.Bound()), SkipToc: a.Quiet, Anchors: c.Anchors,
	}))
	return nil
}

// selectBook selects a book, or returns what a caller without a session must do instead.
func (c *call) selectBook(slug string) (advice string) {
	if c.caller.Selection == nil {
		return fmt.Sprintf("This connection keeps no selection: pass book: %q with each call.", slug)
	}
	c.caller.Selection.Set(slug)
	return ""
}
