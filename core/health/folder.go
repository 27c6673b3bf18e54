package health

import "github.com/outlinemcp/outline-mcp/core/book"

func (l *linter) ignoredNotes() {
	if l.Folder.Ignored == nil {
		return
	}
	for _, path := range l.Folder.Ignored(l.ctx, func(book.ID) bool { return true }) {
		if l.count() {
			l.keep(path.String())
		}
	}
}
