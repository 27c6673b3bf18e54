package service

import (
	"context"
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
)

// BrokenFileWarnings has a line for each file that is left out of books that were
// just opened. It names only a few, so that a bad merge does not crowd out the rules.
func (s *Service) BrokenFileWarnings(ctx context.Context, books ...*book.Book) (lines []string) {
	const mostNamed = 5
	var broken []BrokenFile
	for _, b := range books {
		broken = append(broken, s.FolderOf(ctx, b.Slug()).Broken...)
	}
	for _, file := range broken[:min(len(broken), mostNamed)] {
		lines = append(lines, fmt.Sprintf("Warning: a file's notes are missing until it is mended: %.300s", book.OneLine(file.String())))
	}
	if others := len(broken) - mostNamed; others > 0 {
		lines = append(lines, fmt.Sprintf("Warning: so are those of %s.", report.Count(others, "more broken file")))
	}
	return lines
}

// mentionBrokenFiles keeps a caller from taking a note for removed, and writing it anew, in the middle of a merge.
func (s *Service) mentionBrokenFiles(ctx context.Context, slug string, err error) error {
	broken := s.FolderOf(ctx, slug).Broken
	if len(broken) == 0 {
		return err
	}
	files := book.OneLine(broken[0].Path)
	if len(broken) > 1 {
		files += fmt.Sprintf(" and %d more", len(broken)-1)
	}
	return fmt.Errorf("%w It may be in a broken file, which is left out until it is mended: %s.", err, files)
}
