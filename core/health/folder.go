package health

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
)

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

// lostChildren finds the rules that count on children and have none, beside a folder
// that no note stands for. That is what renaming a note's file without its folder leaves.
func (l *linter) lostChildren() {
	if l.Folder.Files == nil {
		return
	}
	bare := map[book.ID][]*book.Node{} // by parent
	for _, n := range l.live {
		if n.Origin == nil && l.Folder.Files(n.ID) == "" {
			bare[n.Parent] = append(bare[n.Parent], n)
		}
	}
	for _, n := range delivery.ChildlessRules(l.book) {
		// A document's parts are headings, and a section's file is inside its folder.
		hasFolderBeside := n.Origin == nil && n.Type == book.Content
		folders := bare[n.Parent]
		if hasFolderBeside && len(folders) > 0 && l.count() {
			name := filepath.Base(l.Folder.Files(n.ID))
			l.keep(fmt.Sprintf("rule %s has no children to deliver, and no note stands for the folder %s beside it. If the note was renamed, rename its folder to %s too",
				quoted(n), someTitles(folders), book.Quote(strings.TrimSuffix(name, filepath.Ext(name)))), append([]*book.Node{n}, folders...)...)
		}
	}
}

func someTitles(nodes []*book.Node) string {
	const most = 3
	var titles []string
	for _, n := range nodes[:min(len(nodes), most)] {
		titles = append(titles, quoted(n))
	}
	if len(nodes) > most {
		titles = append(titles, "another")
	}
	return strings.Join(titles, " or ")
}
