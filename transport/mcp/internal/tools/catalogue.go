// Package tools is the catalogue and its handlers. Registration, read-only mode,
// `outline-mcp call`, the schema snapshot and the tool reference all derive from it.
package tools

import (
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
)

// Catalogue returns every tool, sorted by name.
func Catalogue() []call.Tool {
	all := slices.Concat(
		bookTools(),
		[]call.Tool{shelfTool(), selectBookTool(), tocTool()},
		[]call.Tool{importTool(), routingTool()},
		exportTools(),
		snapshotTools(),
		[]call.Tool{nodeGetTool(), nodeQueryTool(), searchTool(), recallTool()},
		createTools(),
		updateTools(),
		moveTools(),
		linkTools(),
		revisionTools(),
		historyTools(),
		codeTools(),
		[]call.Tool{driftTool(), nodeVerifyTool(), nodeLocateTool(), undoTool(), bookLintTool(), bookStatsTool()},
	)
	slices.SortFunc(all, func(a, b call.Tool) int { return strings.Compare(a.Name, b.Name) })
	return all
}
