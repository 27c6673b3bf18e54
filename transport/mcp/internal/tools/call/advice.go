package call

import (
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// steps words each next step for a model, with the tool that it needs.
var steps = map[fault.Step]struct{ tool, text string }{
	fault.CreateBook:     {"init", "Create a book with init."},
	fault.ChangeBook:     {"book_update", "book_update does that."},
	fault.SeeContents:    {"toc", "Run toc to see the book as it is now."},
	fault.FindNode:       {"search", "Use search or toc to find it."},
	fault.ListIDs:        {"node_query", "node_query shows ids."},
	fault.ReadNode:       {"node_get", "Read it again with node_get, then retry."},
	fault.SeeNodePast:    {"node_history", "If it was removed, node_history with that id tells when."},
	fault.SeeHistory:     {"book_history", "book_history lists the versions."},
	fault.SeeRevision:    {"revision_show", "See it with revision_show."},
	fault.ListRevisions:  {"revisions_pending", "revisions_pending lists those there are."},
	fault.SkipUnreadable: {"import", "Mend them, or pass skip_unreadable: true to import the rest."},
	fault.GiveFormat:     {"import", `For Markdown, pass format: "markdown"; for an export, format: "json".`},
	fault.ListSnapshots:  {"snapshot_list", "snapshot_list lists them, and snapshot_create takes one."},
}

// advise words a next step, or returns "" if this server offers no way to take it.
func (c *Call) advise(advice fault.Advice) string {
	if advice.Step == fault.CreateBook && c.DescribeStore != nil && c.Connection.Local {
		return c.wordStep(advice) + "\n" + c.DescribeStore(c.Ctx) // the books may be elsewhere
	}
	return c.wordStep(advice)
}

func (c *Call) wordStep(advice fault.Advice) string {
	if c.Advise != nil {
		return c.Advise(advice)
	}
	selects := c.Selects()
	switch step := steps[advice.Step]; {
	case advice.Step == fault.NameBook && selects:
		return "Pass book, or call select_book."
	case advice.Step == fault.NameBook:
		return "Pass book with each call."
	case advice.Step == fault.UseOtherBook && selects:
		return fmt.Sprintf("Pass book: %q, or call select_book with it.", advice.Book)
	case advice.Step == fault.UseOtherBook:
		return fmt.Sprintf("Pass book: %q.", advice.Book)
	case c.Offers == nil || c.Offers(step.tool):
		return step.text
	}
	return ""
}
