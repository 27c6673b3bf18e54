package report

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// OverLimit names the nodes to which an import, restore or undo gave values that
// no edit could set. It has no final newline, and is "" if there are none.
func OverLimit(changes []book.Change) string {
	const most = 10
	var listed, out lines
	count := 0
	for _, c := range changes {
		if c.After == nil {
			continue
		}
		if err := c.After.CheckLimits(c.Before); err != nil {
			if count++; count <= most {
				listed.add("- %s — %v (id: %s)", book.OneLine(c.After.Title), err, c.Node)
			}
		}
	}
	if count == 0 {
		return ""
	}
	out.add("%d node(s) kept whole, though over a limit that binds new values", count)
	out.WriteString(listed.String())
	if count > most {
		out.add("… %d more", count-most)
	}
	return strings.TrimSuffix(out.String(), "\n")
}
