package health

import (
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func (l *linter) similarNotes() {
	if l.Meaning == nil {
		l.result.Note = "not checked: search by meaning is off"
		return
	}
	pairs, notice := l.Meaning(l.ctx, l.book)
	if pairs.Compared < pairs.Notes && !pairs.Full {
		notice += fmt.Sprintf("; only the %d notes edited last were compared with the others", pairs.Compared)
	}
	l.result.AtLeast, l.result.Note = pairs.Full, strings.TrimPrefix(notice, "; ")
	for _, p := range pairs.Found {
		if supersedes(l.book, p.First, p.Second) || !l.count() {
			continue
		}
		nodes, score := []*book.Node{p.First, p.Second}, rounded(float64(p.Similarity))
		l.book.Sort(nodes)
		l.result.Findings = append(l.result.Findings, Finding{
			Nodes: nodes, Score: score,
			Detail: fmt.Sprintf("%s ~ %s (similarity %.2f)", quoted(nodes[0]), quoted(nodes[1]), score),
		})
	}
}

// supersedes reports whether one of two notes is the declared successor of the other.
func supersedes(b *book.Book, x, y *book.Node) bool {
	return b.SupersededBy(x.ID) == y || b.SupersededBy(y.ID) == x
}
