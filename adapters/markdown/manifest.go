package markdown

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"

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
	Format   int    `json:"format"`
	Title    string `json:"title"`
	MaxDepth int    `json:"max_depth"`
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
	file, err := fsys.Open(name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	defer file.Close()
	m, lines := &manifest{}, json.NewDecoder(textfile.NewReader(file))
	err = lines.Decode(&m.manifestHeader)
	for err == nil && lines.More() {
		m.files = append(m.files, manifestFile{})
		err = lines.Decode(&m.files[len(m.files)-1])
	}
	if err != nil {
		return nil, fault.Invalid.Errorf("cannot read %s: %w. Restore it, or delete it: the notes import without it", name, err)
	}
	if m.Format != manifestFormat {
		return nil, fault.Invalid.Errorf("cannot read %s: it has format %d, and this outline-mcp reads %d. Upgrade it", name, m.Format, manifestFormat)
	}
	return m, nil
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
