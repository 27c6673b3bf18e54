package health

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/core/secrets"
)

// secrets also looks at retired nodes, which anyone who reads the book can open.
func (l *linter) secrets() {
	for v := range l.book.All() {
		findings := secrets.In(v.Node)
		if len(findings) == 0 || !l.count() {
			continue
		}
		var parts []string
		for _, finding := range findings {
			parts = append(parts, finding.String())
		}
		l.keep(quoted(v.Node)+" has what looks like "+strings.Join(parts, ", "), v.Node)
	}
	if l.result.Total > 0 {
		l.result.Note = secrets.Advice
	}
}
