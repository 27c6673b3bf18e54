package command

import "github.com/outlinemcp/outline-mcp/core/fault"

// steps words each next step for a person at a terminal.
var steps = map[fault.Step]string{
	fault.NameBook:       "Pass --book SLUG, or put the slug in a file named .outline-book.",
	fault.CreateBook:     "Create a book with `outline-mcp import PATH --book SLUG`.",
	fault.ChangeBook:     "`outline-mcp call book_update` does that.",
	fault.SeeContents:    "`outline-mcp toc` shows the book as it is now.",
	fault.FindNode:       "Find it with `outline-mcp search` or `outline-mcp toc`.",
	fault.ListIDs:        "`outline-mcp toc --json` shows ids.",
	fault.ReadNode:       "Read it again with `outline-mcp show`, then retry.",
	fault.SeeNodePast:    "If it was removed, `outline-mcp call node_history` with that id tells when.",
	fault.SeeHistory:     "`outline-mcp call book_history` lists the versions.",
	fault.SeeRevision:    "See it with `outline-mcp review show`.",
	fault.ListRevisions:  "`outline-mcp review` lists what awaits review.",
	fault.ListSnapshots:  "`outline-mcp call snapshot_list` lists them.",
	fault.SkipUnreadable: "Mend them, or pass --skip-unreadable to import the rest.",
	fault.GiveFormat:     "Pass --format markdown or --format json.",
	fault.AllowWrites:    "Leave out --" + flagReadOnly + " (" + envName(flagReadOnly) + ").",
}

func advise(advice fault.Advice) string {
	if advice.Step == fault.UseOtherBook {
		return "Pass --book " + advice.Book + "."
	}
	return steps[advice.Step]
}
