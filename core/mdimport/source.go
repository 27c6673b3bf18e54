// Package mdimport merges Markdown into a book. A Reader turns files into a
// Source, and Merge adds it to a book or brings an earlier import up to date,
// without undoing what was done in the book since.
package mdimport

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Reader is the port to a Markdown parser. Its errors name the file and the cause.
type Reader interface {
	// ReadPath reads the file or folder called name in fsys.
	ReadPath(ctx context.Context, fsys fs.FS, name string, options ReadOptions) (*Source, error)
	// ReadText reads text as the content of a file called name or, if that is "",
	// as its first heading is.
	ReadText(name, text string) (*Source, error)
}

// ReadOptions tune one ReadPath.
type ReadOptions struct {
	// Name is the source's name, if not that of the file or folder.
	Name string
	// FullPath is the file or folder's absolute path, with slashes, if that is
	// known. A folder such as .claude/rules makes rules of the files in it.
	FullPath string
	// MaxBytes bounds the files' total size; 0 is no bound.
	MaxBytes int64
	// SkipUnreadable lets the rest of a folder in when some of its files cannot be read.
	SkipUnreadable bool
	// Progress, if set, is called after each file.
	Progress func(done, total int)
}

// IsMarkdown reports whether a file's name marks it as Markdown.
func IsMarkdown(name string) bool {
	return IsBareRuleFile(name) || slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown"}, strings.ToLower(path.Ext(name)))
}

// IsBareRuleFile reports whether a file is a client's rules, in Markdown but without an extension.
func IsBareRuleFile(name string) bool {
	return slices.Contains([]string{".cursorrules", ".windsurfrules", ".clinerules"}, strings.ToLower(path.Base(name)))
}

// IsInstructions reports whether a path within a source is that of a project's
// standing instructions, which a client reads whole at every start.
func IsInstructions(name string) bool {
	return slices.Contains([]string{"agents.md", "claude.md", "claude.local.md", "gemini.md", "copilot-instructions.md"}, strings.ToLower(name))
}

// PackageRules splits a path that is, or is in, a folder of rules which clients also read
// below the top of a project: "web/.cursor/rules/a.mdc" gives "web" and ".cursor/rules".
func PackageRules(name string) (pkg, rules string, found bool) {
	for _, rules := range []string{".cursor/rules", ".claude/rules"} {
		if pkg, _, found := strings.Cut(name+"/", "/"+rules+"/"); found {
			return pkg, rules, true
		}
	}
	return "", "", false
}

// Source is a file or a folder, parsed. Merge does not change it.
type Source struct {
	// Name is what a later import knows the source by: by default, the name of
	// the file or folder.
	Name  string
	Notes []*Note
	// Site, if set, keeps the source apart from others of its name.
	Site *Site
	// Files counts the Markdown files read, Skipped the other files and folders.
	Files, Skipped int
	// Attachments are the paths of the files that are not Markdown, and Dangling
	// those of the symbolic links that lead nowhere.
	Attachments, Dangling []string
	// Unread were left out. Merge leaves their nodes as they are.
	Unread []Unread
	// Export is set for a folder that a book was exported to.
	Export *Export
}

// Unread is a file or folder that could not be read. Err names it.
type Unread struct {
	Path string
	Err  error
}

func (s *Source) leftOut(name string) bool {
	return slices.ContainsFunc(s.Unread, func(u Unread) bool { return name == u.Path || strings.HasPrefix(name, u.Path+"/") })
}

// Note is a folder, a file or a heading.
type Note struct {
	// Path is the file or folder within the source, with slashes.
	Path string
	// Headings lead from the file down to this note; Occurrence tells apart
	// equal ones in a file, counting from 0.
	Headings   []string
	Occurrence int
	Folder     bool
	// Whole is set for a rule file, which keeps its headings in its body.
	Whole bool
	// Instructions is set for an AGENTS.md or the like. Its node starts with inject=all.
	Instructions bool

	Title      string
	Body       string
	Properties map[string]string
	// Aliases are other names by which links reach a file or a heading.
	Aliases []string
	// OtherPaths are the symbolic links in the source that lead to this file.
	OtherPaths []string
	References []Reference
	Children   []*Note

	// Exported is set for a file that an export wrote, and stands in for Title,
	// Body and Properties. No two notes of a source have the same id.
	Exported *Exported
}

// Where names the note's file, and its heading if it is one.
func (n *Note) Where() string {
	if len(n.Headings) == 0 {
		return n.Path
	}
	return n.Path + ", heading " + book.Quote(n.Title)
}

// Exported is a node as an exported file has it now.
type Exported struct {
	// Node has the Parent and Order that it was exported with.
	Node *book.Node
	// Sum is the Sum that it was exported with.
	Sum string
	// Name is what the file was called, less its extension. If it has another
	// name now, that is the title.
	Name string
}

// Edited reports whether the file's content was changed after the export.
func (e *Exported) Edited() bool { return Sum(e.Node) != e.Sum }

// Export describes the book that a folder was exported from.
type Export struct {
	Title    string
	MaxDepth int
	// Lineages has one, never empty, for each node that was written.
	Lineages map[book.ID]Lineage
}
