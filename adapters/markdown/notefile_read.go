package markdown

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"golang.org/x/text/unicode/norm"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/folderbook"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

const (
	ourKey = "outline:"
	// spareName is what a folder's own file is called when another has the folder's name.
	spareName = "_folder"
)

var (
	ourField = regexp.MustCompile(`[\s{,]["']?(id|order|type|status|folder|properties|links|anchors)["']?\s*:`)
	// These find what they can in front matter that does not parse.
	looseID     = regexp.MustCompile(`(?m)^[ \t]+id:[ \t]*["']?([0-9a-fA-F-]{36})`)
	looseOrder  = regexp.MustCompile(`(?m)^[ \t]+order:[ \t]*["']?(\w+)`)
	looseFlag   = regexp.MustCompile(`(?m)^[ \t]*"?(folder|protected|status)"?:[ \t]*["']?(true|archived)`)
	errNotANote = errors.New("not a note")
)

// noteText is a note's file, cut into its parts.
type noteText struct {
	// entries are those of the front matter, with \n line ends. ours is the index of our own.
	entries []string
	ours    int
	body    string
	crlf    bool
}

// cutNote fails with errNotANote for a document.
func cutNote(text string) (*noteText, error) {
	if !strings.Contains(text, "\n") {
		text = lineEnds.Replace(text)
	}
	text = strings.TrimLeft(text, " \t\r\n")
	front, body, found := cutFrontMatter(text)
	if !found {
		return nil, missingFence(text)
	}
	t := &noteText{entries: entries(lineEnds.Replace(front)), body: body, crlf: strings.Contains(front, "\r\n")}
	t.ours = slices.IndexFunc(t.entries, isOurEntry)
	if t.ours < 0 {
		return nil, errNotANote
	}
	if slices.ContainsFunc(t.entries[t.ours+1:], isOurEntry) {
		return nil, errors.New("its front matter has the key outline twice. Keep one")
	}
	for _, entry := range t.entries {
		if line, _, _ := strings.Cut(entry, "\n"); !isEntry(entry) {
			return nil, fmt.Errorf("its front matter is broken at %s. Make that a whole key: value, or end the front matter above it with ---", book.Quote(line))
		}
	}
	return t, nil
}

// missingFence tells front matter that has lost a fence from text that never had any.
func missingFence(text string) error {
	first, rest, _ := strings.Cut(text, "\n")
	second, _, _ := strings.Cut(rest, "\n")
	switch first = strings.TrimSpace(first); {
	case first == fence && entryStart.MatchString(strings.TrimSpace(second)):
		return errors.New("its front matter has no end. Add a line of --- after it")
	case first == ourKey && looseID.MatchString(second):
		return errors.New("its front matter has no start. Add a line of --- before it")
	}
	return errNotANote
}

// isOurEntry tells our key from others of its name, such as VitePress's outline: deep.
func isOurEntry(entry string) bool {
	value, found := strings.CutPrefix(entry, ourKey)
	if !found {
		return false
	}
	if bare := strings.TrimSpace(value); bare == "" || bare == "{}" || ourField.MatchString(value) {
		return true
	}
	if _, err := parseMetadata(entry); err == nil {
		return true
	}
	var anything any
	return decodeYAML(entry, &anything) != nil
}

// isEntry accepts a comment, and a key whose value closes the bracket that it opens.
func isEntry(entry string) bool {
	first, _, _ := strings.Cut(entry, "\n")
	head := entryStart.FindString(first)
	if head == "" {
		return strings.TrimSpace(entry) == "" || strings.HasPrefix(strings.TrimSpace(entry), "#")
	}
	value := entry[len(head):]
	return !strings.HasPrefix(value, "[") || strings.Contains(value, "]")
}

func (t *noteText) theirs() frontMatter {
	return parseFrontMatter(strings.Join(slices.Delete(slices.Clone(t.entries), t.ours, t.ours+1), ""))
}

// parseNote reads the note in the file at a path. Keys beside ours are its properties.
func parseNote(file, text string) (*folderbook.Note, error) {
	t, err := cutNote(text)
	meta := &metadata{}
	if err == nil {
		if meta, err = parseMetadata(t.entries[t.ours]); err != nil {
			err = fmt.Errorf("its outline front matter is broken, or from a newer outline-mcp: %s", book.OneLine(yaml.FormatError(err, false, false)))
		}
	}
	if err != nil {
		return nil, cmp.Or(checkConflicts(text, 0), err)
	}

	name := norm.NFC.String(stem(file))
	if meta.Folder && name == spareName && meta.Name != "" {
		name = meta.Name
	}
	if meta.Name == "" {
		meta.Name = name
	}
	meta.Parent = book.Root // an export wrote it; here the folder is the parent
	givenID := meta.ID
	if givenID == book.Root {
		meta.ID = book.ID{1} // any will do for the checks
	}
	n, err := meta.node(name)
	if err != nil {
		return nil, fmt.Errorf("in its outline front matter, %w", err)
	}
	n.ID, n.Order = givenID, validOrder(n.Order)
	theirs := t.theirs()
	n.Properties = withTopLevel(n.Properties, theirs.properties)
	n.Body = strings.TrimSuffix(t.body, "\n")
	if t.crlf {
		n.Body = bodyOfCRLF(n, t.body, meta.Sum)
	}

	note := &folderbook.Note{Node: n, ForFolder: meta.Folder, Aliases: theirs.aliases, Stamped: meta.Sum != "" && meta.Sum == mdimport.Sum(n)}
	// An export of version 0.1 does not count the conflicts that it quotes.
	if err := checkConflicts(text, meta.Markers); err != nil && !note.Stamped {
		return nil, err
	}
	if meta.Folder && meta.Name == name {
		note.FolderName = name
	}
	return note, nil
}

func withTopLevel(nested, top map[string]string) map[string]string {
	if len(nested)+len(top) == 0 {
		return nil
	}
	for _, flag := range []string{book.PropertyInject, book.PropertyProtected} {
		if word := keyword(top[flag]); word == "true" || word == "all" {
			top[flag] = word
		}
	}
	return merged(nested, top)
}

// bodyOfCRLF undoes what git or an editor did to a file's line ends, unless the
// sum of an export shows that the body had them itself.
func bodyOfCRLF(n *book.Node, body, sum string) string {
	if sum != "" && mdimport.Sum(n) == sum {
		return n.Body
	}
	return strings.TrimSuffix(strings.ReplaceAll(body, "\r\n", "\n"), "\n")
}

// validOrder returns "" for what is no order key, so that the file sorts by name.
func validOrder(key string) string {
	probe := &book.Node{Order: key}
	book.Arrange([]*book.Node{probe})
	if probe.Order != key {
		return ""
	}
	return key
}

// checkConflicts refuses a text with more conflicts than it is known to quote.
func checkConflicts(text string, quoted int) error {
	conflicts := conflictsIn(text)
	if len(conflicts) <= quoted {
		return nil
	}
	return fmt.Errorf("it has conflict markers at line %d. Resolve the conflict, or indent the markers if they are an example", conflicts[0])
}

// conflictsIn returns the lines at which git's conflict markers open a conflict.
func conflictsIn(text string) (lines []int) {
	if !strings.Contains(text, "<<<<<<<") {
		return nil
	}
	number, opened := 0, 0
	for line := range strings.Lines(text) {
		number++
		switch {
		case isMarker(line, "<<<<<<<"):
			opened = number
		case opened > 0 && isMarker(line, ">>>>>>>"):
			lines, opened = append(lines, opened), 0
		}
	}
	return lines
}

func isMarker(line, marker string) bool {
	rest, found := strings.CutPrefix(line, marker)
	rest = strings.TrimRight(strings.TrimLeft(rest, marker[:1]), "\r\n")
	return found && (rest == "" || rest[0] == ' ')
}

// salvageNote returns what the nodes under a broken note need of it: its id and
// place, and whether it retires or protects them. It is nil if there is no id.
func salvageNote(file, text string) *folderbook.Note {
	match := looseID.FindStringSubmatch(text)
	if match == nil || !strings.Contains(text, ourKey) {
		return nil
	}
	id, err := book.ParseID(match[1])
	if err != nil {
		return nil
	}
	name := stem(file)
	if name == spareName {
		name = path.Base(path.Dir(file))
	}
	note := &folderbook.Note{Node: &book.Node{ID: id, Type: book.Section, Status: book.Active, Title: titleOfName(name)}}
	if order := looseOrder.FindStringSubmatch(text); order != nil {
		note.Node.Order = validOrder(order[1])
	}
	for _, flag := range looseFlag.FindAllStringSubmatch(text, -1) {
		switch flag[1] {
		case "folder":
			note.ForFolder = true
		case "protected":
			note.Node.Properties = map[string]string{book.PropertyProtected: "true"}
		default:
			note.Node.Status = book.Archived
		}
	}
	return note
}
