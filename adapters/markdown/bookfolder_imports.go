package markdown

import (
	"context"
	"path"
	"strings"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/folderbook"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// maxImportDepth is how far clients follow one @import to the next.
const maxImportDepth = 5

// importer returns the name of the book's one file if the files that it imports
// are part of the book too, and else "". That takes a project to keep them in.
func (f *BookFolder) importer() string {
	if f.Project == "" || !isInstructions(f.only) {
		return ""
	}
	return f.only
}

// listWithImports reads the book's one file, and those that it pulls in with @path.
func (f *BookFolder) listWithImports(ctx context.Context) (all []examined, err error) {
	now, site := time.Now(), f.site()
	listed := map[string]bool{}
	due := []string{f.only}
	for range 1 + maxImportDepth {
		var next []string
		for _, name := range due {
			if listed[name] || ctx.Err() != nil {
				continue
			}
			listed[name] = true
			s, info := f.stat(name)
			if _, err := f.confined(f.full(name), name); err != nil && name != f.only {
				all = append(all, examined{entry: entry{Path: name, Stamp: s}}) // watched, but as if it were missing
				continue
			}
			e := f.examine(name, s, info, now)
			all = append(all, e)
			if document := site.parse(e).Document; document != nil {
				next = append(next, site.importsOf(document, path.Dir(name))...)
			}
		}
		due = next
	}
	return all, ctx.Err()
}

// importsOf returns the Markdown files that a document in a folder imports, under any of its headings.
func (s site) importsOf(note *mdimport.Note, folder string) (names []string) {
	for _, ref := range note.References {
		isRelative := !path.IsAbs(ref.Path) && !strings.HasPrefix(ref.Path, "~")
		name := path.Join(folder, ref.Path)
		if ref.Include && isRelative && mdimport.IsMarkdown(name) && !s.appliesAlready(name) {
			names = append(names, name)
		}
	}
	for _, child := range note.Children {
		names = append(names, s.importsOf(child, folder)...)
	}
	return names
}

// appliesAlready reports whether a file is an AGENTS.md or the like which, as a layer
// of its own, applies wherever the importer does.
func (s site) appliesAlready(name string) bool {
	scope := s.scopeOf(name)
	return isInstructions(name) && (scope == "." || strings.HasPrefix(s.scopeOf(s.Importer)+"/", scope+"/"))
}

// fillImported makes a document of an imported file, even of a note, whose id is
// another book's. It applies where its importer does, unless it has globs of its own.
func (s site) fillImported(file *folderbook.File, text string) error {
	whole := lineEnds.Replace(text)
	text = whole
	if note, err := cutNote(text); err == nil {
		text = note.body
	}
	document, err := parseFileIn(s.Folder, file.Path, text)
	if err != nil {
		return err
	}
	if document.Exported != nil {
		return errBrokenExport
	}
	if !document.Whole {
		joinHeadings(document, text)
	}
	s.scopeToPackage(document, text)
	if document.Properties[propertyAppliesTo] == "" {
		delete(document.Properties, book.PropertyInject)
		applyWithin(document, s.scopeOf(s.Importer))
	}
	setDocument(file, document, whole)
	return nil
}
