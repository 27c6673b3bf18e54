package markdown

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/folderbook"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

var errBrokenExport = errors.New("its outline front matter is broken")

// fill gives a file its note or its document.
func (s site) fill(file *folderbook.File, data []byte) error {
	if err := book.CheckText("its name", file.Path); err != nil {
		return err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return err
	}
	if file.Imported {
		return s.fillImported(file, text)
	}
	file.Note, err = parseNote(file.Path, text)
	if !errors.Is(err, errNotANote) {
		if err != nil {
			file.Note = salvageNote(file.Path, text)
		}
		return err
	}
	document, err := parseBytesIn(s.Folder, file.Path, data)
	if err != nil {
		return err
	}
	if document.Exported != nil {
		return errBrokenExport
	}
	text = lineEnds.Replace(text)
	s.markInstructions(document, text)
	s.scopeToPackage(document, text)
	setDocument(file, document, text)
	return nil
}

func setDocument(file *folderbook.File, document *mdimport.Note, text string) {
	lines, wasSplit := splitLongRule(document, text)
	if !wasSplit {
		lines = headingLines(document, text)
	}
	file.Document, file.Lines = document, lines
}

// markInstructions makes a rule of an AGENTS.md or the like, as its own client
// applies it: always at the top of a project, and else to the files beside and below it.
func (s site) markInstructions(document *mdimport.Note, text string) {
	_, injected := document.Properties[book.PropertyInject]
	if !isInstructions(document.Path) || injected || document.Whole {
		return
	}
	scope := s.scopeOf(document.Path)
	if scope != "." {
		joinHeadings(document, text)
	}
	applyWithin(document, scope)
}

func isInstructions(file string) bool {
	name := path.Base(file)
	// A page that is called agents.md is about agents.
	return mdimport.IsInstructions(name) && (name != strings.ToLower(name) || strings.HasPrefix(name, "copilot"))
}

// scopeOf returns the folder of the project that a file of instructions is for.
func (s site) scopeOf(file string) string {
	folder := path.Join(s.InProject, path.Dir(file))
	if slices.Contains([]string{".claude", ".github", ".gemini", ".codex"}, path.Base(folder)) {
		return path.Dir(folder)
	}
	return folder
}

// applyWithin makes a document a rule for a folder of the project.
func applyWithin(document *mdimport.Note, folder string) {
	if folder == "." {
		setDefault(document, book.PropertyInject, book.InjectAll)
		return
	}
	setDefault(document, propertyAppliesTo, globEscaper.Replace(folder)+"/**")
}

// joinHeadings makes one node of a document that was split.
func joinHeadings(document *mdimport.Note, text string) {
	if _, body, found := cutFrontMatter(strings.TrimLeft(text, "\n")); found && len(document.Properties) > 0 {
		text = body
	}
	document.Children, document.References = nil, nil
	keepWhole(document, withoutRuleBlocks(text))
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, ",", "?")

// headingLines finds the line of each of a document's headings, in their order.
func headingLines(document *mdimport.Note, text string) (found []int) {
	lines := strings.Split(text, "\n")
	at := 0
	var visit func(note *mdimport.Note)
	visit = func(note *mdimport.Note) {
		if note != document {
			at = findHeading(lines, at, note.Title)
			found = append(found, at+1)
			at += 1 + strings.Count(note.Body, "\n")
		}
		for _, child := range note.Children {
			visit(child)
		}
	}
	visit(document)
	return found
}

// findHeading returns the index of the next heading with a title, or from if none is near.
func findHeading(lines []string, from int, title string) int {
	const farthest = 2000
	for i := from; i < min(len(lines), from+farthest); i++ {
		underlined := i+1 < len(lines) && mayEndHeading.MatchString(lines[i+1]) && !strings.Contains(lines[i+1], "#")
		if strings.Contains(lines[i], title) && (underlined || mayEndHeading.MatchString(lines[i])) {
			return i
		}
	}
	return min(from, len(lines)-1)
}
