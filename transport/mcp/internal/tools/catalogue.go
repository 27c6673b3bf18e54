package tools

import (
	"slices"
	"strings"
)

// Catalogue returns every tool, sorted by name.
func Catalogue() []Tool {
	all := slices.Concat(
		bookTools(),
		[]Tool{shelfTool(), selectBookTool(), tocTool()},
		[]Tool{importTool(), routingTool()},
		exportTools(),
		snapshotTools(),
		[]Tool{nodeGetTool(), nodeQueryTool(), searchTool()},
		createTools(),
		updateTools(),
		moveTools(),
		linkTools(),
		revisionTools(),
		historyTools(),
		codeTools(),
		[]Tool{nodeVerifyTool(), nodeLocateTool(), undoTool(), bookLintTool(), bookStatsTool()},
	)
	slices.SortFunc(all, func(a, b Tool) int { return strings.Compare(a.Name, b.Name) })
	return all
}
