package markdown

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
	"github.com/outlinemcp/outline-mcp/core/mdlimit"
)

// metadata is what stands under the outline key of an exported file. It is a
// stored format: a key is never renamed or reused.
type metadata struct {
	ID book.ID `yaml:"id"`
	// Name is what the file was called, which shows a rename. Title is there if it differs.
	Title *string `yaml:"title"`
	Name  string  `yaml:"name"`

	Type        book.Type         `yaml:"type"`
	Status      book.Status       `yaml:"status"`
	Parent      book.ID           `yaml:"parent"`
	Order       string            `yaml:"order"`
	Folder      bool              `yaml:"folder"` // the file stands for the folder that it is in
	Placeholder string            `yaml:"placeholder"`
	Properties  map[string]string `yaml:"properties"`
	Links       []book.Link       `yaml:"links"`
	Anchors     []book.Anchor     `yaml:"anchors"`
	Proposal    *book.Proposal    `yaml:"proposal"`
	Origin      *book.Origin      `yaml:"origin"`
	UpdatedAt   string            `yaml:"updated_at"`
	VerifiedAt  string            `yaml:"verified_at"`
	VerifiedBy  string            `yaml:"verified_by"`
	Sum         string            `yaml:"sum"`
	// Markers counts the conflicts that the body quotes.
	Markers int `yaml:"quoted_conflicts"`
}

// exportedEntry tells our key from others of its name, such as VitePress's outline: deep.
var exportedEntry = regexp.MustCompile(`^outline:[ \t\r]*\n(?:.*\n)*?[ \t]+id:[ \t]*["']?[0-9a-fA-F-]{36}`)

func isExported(front string) bool {
	return slices.ContainsFunc(entries(front), exportedEntry.MatchString)
}

// parseExported reads a file that formatNode wrote, and that a person may have
// edited or renamed since. Front matter added beside our key becomes properties.
func parseExported(name, front, body string) (*mdimport.Note, error) {
	var ours string
	var theirs strings.Builder
	for _, entry := range entries(lineEnds.Replace(front)) {
		if ours == "" && exportedEntry.MatchString(entry) {
			ours = entry
		} else {
			theirs.WriteString(entry)
		}
	}
	meta, err := parseMetadata(ours)
	if err != nil {
		return nil, fault.Invalid.Errorf("cannot read %s: its outline front matter is damaged, or from a newer outline-mcp: %s", name, yaml.FormatError(err, false, false))
	}
	n, err := meta.node(stem(name))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: in its outline front matter, %w", name, err)
	}
	n.Body = strings.TrimSuffix(body, "\n")
	if strings.Contains(front, "\r\n") && mdimport.Sum(n) != meta.Sum {
		n.Body = undoCRLF(n, body, meta.Sum)
	}
	added := parseFrontMatter(theirs.String())
	if len(added.properties) > 0 {
		n.Properties = merged(n.Properties, added.properties)
	}
	n.Body = joinBlocks(added.rest, n.Body)

	note := &mdimport.Note{Path: name, Title: n.Title, Aliases: added.aliases, Folder: meta.Folder, Exported: &mdimport.Exported{Node: n, Sum: meta.Sum, Name: meta.Name}}
	if len(conflictsIn(n.Body)) > meta.Markers && note.Exported.Edited() {
		return nil, fault.Invalid.Errorf("cannot read %s: it has conflict markers. Resolve the conflict, or indent the markers if they are an example", name)
	}
	if note.Exported.Edited() && len(n.Body) <= book.MaxBodyBytes {
		source := mdlimit.Flatten(n.Body)
		note.References = append(wikilinksIn(theirs.String()), referencesIn(commonMark.Parse(source), source)...)
	}
	return note, nil
}

func parseMetadata(entry string) (*metadata, error) {
	var parsed struct {
		Outline metadata `yaml:"outline"`
	}
	err := decodeYAML(entry, &parsed)
	return &parsed.Outline, err
}

// decodeYAML survives the parser, which panics on some damaged input.
func decodeYAML(text string, into any) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is not valid YAML: %v", cause)
		}
	}()
	return yaml.UnmarshalWithOptions([]byte(text), into, yaml.DisallowUnknownField())
}

// undoCRLF returns the body of a file whose line ends git or an editor changed.
// We never write CRLF in front matter, so the change is not the writer's meaning.
func undoCRLF(n *book.Node, body, sum string) string {
	unix := *n
	if unix.Body = strings.TrimSuffix(strings.ReplaceAll(body, "\r\n", "\n"), "\n"); mdimport.Sum(&unix) == sum {
		return unix.Body
	}
	return strings.TrimSuffix(n.Body, "\r")
}

func merged(properties, added map[string]string) map[string]string {
	all := make(map[string]string, len(properties)+len(added))
	maps.Copy(all, properties)
	maps.Copy(all, added)
	return all
}

// node returns the node, but for its body, of a file that is now called name.
func (m *metadata) node(name string) (n *book.Node, err error) {
	n = &book.Node{
		ID: m.ID, Parent: m.Parent, Order: m.Order, Title: titleOfName(name), Placeholder: m.Placeholder,
		Properties: m.Properties, Links: m.Links, Anchors: m.Anchors, Proposal: m.Proposal, Origin: m.Origin, VerifiedBy: m.VerifiedBy,
	}
	if m.Title != nil && m.Name == name {
		n.Title = *m.Title
	}
	if n.Type, err = book.ParseType(string(cmp.Or(m.Type, book.Content))); err != nil {
		return nil, err
	}
	if n.Status, err = book.ParseStatus(string(cmp.Or(m.Status, book.Active))); err != nil {
		return nil, err
	}
	if n.UpdatedAt, err = parseStamp(m.UpdatedAt); err != nil {
		return nil, err
	}
	if n.VerifiedAt, err = parseStamp(m.VerifiedAt); err != nil {
		return nil, err
	}
	return n, n.CheckStorable()
}

func parseStamp(text string) (book.Time, error) {
	if text == "" {
		return 0, nil
	}
	return book.ParseTime(text)
}
