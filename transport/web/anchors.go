package web

import (
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
)

// anchorRow is an anchor with what became of its code.
type anchorRow struct {
	code.Explanation
	Target string
	// Note is set in a list of several notes' anchors.
	Note  *item
	Lines []diffLine
}

func anchorRowOf(anchor book.Anchor, e code.Explanation) anchorRow {
	return anchorRow{Explanation: e, Target: anchor.Target, Lines: diffLines(e.DiffLines(code.DiffChars))}
}

func (v *visit) anchorRows(n *book.Node) (rows []anchorRow) {
	for _, anchor := range n.Anchors {
		rows = append(rows, anchorRowOf(anchor, v.Anchors.Explain(v.ctx, n, anchor)))
	}
	return rows
}

func (v *visit) driftRows(drifts []code.Drift) (rows []anchorRow) {
	for _, d := range drifts {
		row := anchorRowOf(d.Anchor, d.Explanation)
		row.Note = new(v.plainItem(d.Book, d.Node))
		rows = append(rows, row)
	}
	return rows
}
