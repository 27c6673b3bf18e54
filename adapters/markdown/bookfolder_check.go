package markdown

import (
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/folderbook"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// check refuses a plan unless the files that it leaves would read back as the book that is meant.
func (p *plan) check() error {
	files := slices.DeleteFunc(slices.Clone(p.contents.files), func(file *folderbook.File) bool { return p.steps[file.Path] != nil })
	for _, s := range p.steps {
		if err := p.checkPath(s); err != nil {
			return err
		}
		if s.removes() || !mdimport.IsMarkdown(s.Path) {
			continue
		}
		file := p.contents.site.parse(examined{entry: entry{Path: s.Path}, data: s.content.data})
		if file.Problem != "" {
			return fault.Invalid.Errorf("%s would not read back, so nothing was written: %s.", p.shown(s.Path), file.Problem)
		}
		files = append(files, file)
	}
	slices.SortFunc(files, func(a, b *folderbook.File) int { return comparePaths(a.Path, b.Path) })

	holders := map[book.ID]string{}
	for id, place := range p.layout.Places {
		if place.File != nil {
			holders[id] = place.File.Path
		}
	}
	layout := folderbook.Assemble(p.contents.site.Name, files, holders)
	_, surprises, err := layout.Follow(p.after, p.after.Head().Settings, 0)
	if err != nil {
		return err
	}
	for _, c := range surprises {
		// A document's links follow the names of the notes.
		if p.layout.Places[c.Node].Fixed() && c.Before != nil && c.After != nil && book.Differing(c.Before, c.After) == book.FieldLinks {
			continue
		}
		return fault.Conflict.Errorf("%s would not read back from %s as it is meant, so nothing was written. Look there for files and folders whose names clash with it.",
			book.Quote(c.Latest().Title), p.Name)
	}
	return nil
}

func (p *plan) checkPath(s *step) error {
	if p.only != "" && (s.Path != p.only || s.removes()) {
		return fault.Forbidden.Errorf("book '%s' is the one file %s, so it takes no new nodes, moves or settings. Write to another book.", p.Slug, p.Name)
	}
	longest := 1000
	if runtime.GOOS == "linux" {
		longest = 4000
	}
	if !s.removes() && len(p.full(s.Path)) > longest {
		return fault.Invalid.Errorf("the path of %s would be over %d bytes: place it higher, or shorten the titles above it", path.Base(s.Path), longest)
	}
	return nil
}

// comparePaths gives the order in which list visits files.
func comparePaths(a, b string) int {
	return strings.Compare(strings.ReplaceAll(a, "/", "\x00"), strings.ReplaceAll(b, "/", "\x00"))
}
