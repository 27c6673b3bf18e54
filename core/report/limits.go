package report

import (
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// OverLimit names the nodes to which an import, restore or undo gave values that
// no edit could set. It has no final newline, and is "" if there are none.
func OverLimit(changes []book.Change) string {
	const most = 10
	var listed []string
	for _, c := range changes {
		if c.After == nil {
			continue
		}
		if err := c.After.CheckLimits(c.Before); err != nil {
			listed = append(listed, fmt.Sprintf("- %s — %v (id: %s)", book.OneLine(c.After.Title), err, c.Node))
		}
	}
	if len(listed) == 0 {
		return ""
	}
	heading := Count(len(listed), "node") + " kept whole, though over a limit that binds new values\n"
	if len(listed) > most {
		listed = append(listed[:most], fmt.Sprintf("… %d more", len(listed)-most))
	}
	return heading + strings.Join(listed, "\n")
}
