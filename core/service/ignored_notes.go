package service

import (
	"context"
	"fmt"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
)

// IgnoredPath is a note's file, or a folder of notes, that git leaves out of commits.
type IgnoredPath struct {
	// Path starts with the folder's Name. Rule is the pattern that ignores it, with its file and line.
	Path, Rule string
	// Exception is the line that takes it back in, once it is added to ExceptionFile.
	Exception, ExceptionFile string
}

func (p IgnoredPath) String() string {
	return book.OneLine(fmt.Sprintf("git ignores %s (%s), so no clone will have it. To share it, add the line `%s` to %s",
		p.Path, p.Rule, p.Exception, p.ExceptionFile))
}

// IgnoredNotesWarning returns a line if a write has put notes where git ignores them, and else "".
func (s *Service) IgnoredNotesWarning(ctx context.Context, written Written) string {
	b, placed := written.After, placedBy(written.Changes)
	dryRun := written.Version != b.Version().Number
	if dryRun || len(placed) == 0 {
		return ""
	}
	folder := s.FolderOf(ctx, b.Slug())
	if folder.Ignored == nil {
		return ""
	}
	isPlaced := func(n *book.Node) bool { return placed[n.ID] }
	ignored := folder.Ignored(ctx, func(id book.ID) bool {
		return placed[id] || b.Node(id) != nil && slices.ContainsFunc(b.Ancestors(id), isPlaced)
	})
	return warningOf(ignored)
}

func warningOf(ignored []IgnoredPath) string {
	const mostBytes = 300 // the reply needs room for its own result
	switch {
	case len(ignored) == 0:
		return ""
	case len(ignored) == 1 && len(ignored[0].String()) <= mostBytes:
		return fmt.Sprintf("Warning: %s.\n", ignored[0])
	}
	return fmt.Sprintf("Warning: git ignores %s of this write, so no clone will have those notes. `outline-mcp doctor` says how to share them.\n",
		report.Count(len(ignored), "path"))
}

// placedBy returns the nodes whose files may have a new path after the changes.
func placedBy(changes []book.Change) map[book.ID]bool {
	placed := map[book.ID]bool{}
	for _, c := range changes {
		if c.After == nil {
			continue
		}
		if c.Before == nil || c.Before.Parent != c.After.Parent || c.Before.Title != c.After.Title || c.Before.Type != c.After.Type {
			placed[c.Node] = true
		}
	}
	return placed
}
