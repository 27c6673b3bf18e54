package markdown

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

const (
	manifestName   = ".outline-export.jsonl"
	manifestFormat = 1
)

// manifest lists what an export wrote. It is stored as JSON lines, which git can
// merge: the header, then a line a file in book order.
type manifest struct {
	manifestHeader
	files []manifestFile
}

type manifestHeader struct {
	Format int `json:"format"`
	book.Settings
}

type manifestFile struct {
	Path string  `json:"path"`
	ID   book.ID `json:"id"`
	mdimport.State
	Earlier mdimport.Lineage `json:"earlier,omitempty"`
}

func listedFile(name string, n *book.Node, lineage mdimport.Lineage) manifestFile {
	lineage = lineage.Then(n)
	last := len(lineage) - 1
	return manifestFile{name, n.ID, lineage[last], lineage[:last]}
}

// readManifest returns nil for a folder that has none.
func readManifest(fsys fs.FS, folder string) (*manifest, error) {
	name := path.Join(folder, manifestName)
	info, err := fs.Stat(fsys, name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, nil
	}
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	m, err := parseManifest(data)
	if err != nil {
		return nil, fault.Invalid.Errorf("cannot read %s: %w. Restore it from git. Or delete it, and then import with --force to let the files win, or export with --force to let the book", name, err)
	}
	if m.Format != manifestFormat {
		return nil, fault.Invalid.Errorf("cannot read %s: it has format %d, and this outline-mcp reads %d. Upgrade it", name, m.Format, manifestFormat)
	}
	return m, nil
}

// parseManifest also reads one with git's conflict markers, as the union of both sides.
func parseManifest(data []byte) (*manifest, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	m, at := &manifest{}, map[book.ID]int{}
	lines := json.NewDecoder(strings.NewReader(bothSides(text)))
	if err := lines.Decode(&m.manifestHeader); err != nil {
		return nil, err
	}
	for lines.More() {
		var file manifestFile
		if err := lines.Decode(&file); err != nil {
			return nil, err
		}
		switch i, repeated := at[file.ID]; {
		case file.ID == book.Root: // the other side's header
		case repeated:
			m.files[i] = m.files[i].joined(file)
		default:
			at[file.ID], m.files = len(m.files), append(m.files, file)
		}
	}
	return m, nil
}

// bothSides drops conflict markers, and the common ancestor that git may show between them.
func bothSides(text string) string {
	var kept strings.Builder
	inAncestor := false
	for line := range strings.Lines(text) {
		switch {
		case isMarker(line, "|||||||"):
			inAncestor = true
		case isMarker(line, "======="):
			inAncestor = false
		case !inAncestor && !isMarker(line, "<<<<<<<") && !isMarker(line, ">>>>>>>"):
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// joined returns the later of two entries for one node, with the states of both.
func (f manifestFile) joined(other manifestFile) manifestFile {
	if other.UpdatedAt > f.UpdatedAt {
		f, other = other, f
	}
	for _, state := range append(other.Earlier, other.State) {
		if state != f.State && !slices.Contains(f.Earlier, state) {
			f.Earlier = append(f.Earlier, state)
		}
	}
	return f
}

func (m *manifest) encode() (string, error) {
	var text bytes.Buffer
	lines := json.NewEncoder(&text)
	lines.SetEscapeHTML(false)
	err := lines.Encode(m.manifestHeader)
	for i := 0; err == nil && i < len(m.files); i++ {
		err = lines.Encode(m.files[i])
	}
	if err != nil {
		return "", fmt.Errorf("encode %s: %w", manifestName, err)
	}
	return text.String(), nil
}

func (m *manifest) export() *mdimport.Export {
	return &mdimport.Export{Title: m.Title, MaxDepth: m.MaxDepth, Lineages: m.lineages()}
}

// paths returns where each node was written. m may be nil.
func (m *manifest) paths() map[book.ID]string {
	paths := map[book.ID]string{}
	if m != nil {
		for _, file := range m.files {
			paths[file.ID] = file.Path
		}
	}
	return paths
}

// lineages returns the states that each file has had. m may be nil.
func (m *manifest) lineages() map[book.ID]mdimport.Lineage {
	lineages := map[book.ID]mdimport.Lineage{}
	if m != nil {
		for _, file := range m.files {
			lineages[file.ID] = append(file.Earlier, file.State)
		}
	}
	return lineages
}
