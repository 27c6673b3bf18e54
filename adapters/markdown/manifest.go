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
	Sum  string  `json:"sum"`
	// Earlier is the file's lineage.
	Earlier []mdimport.State `json:"earlier,omitempty"`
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
	export := &mdimport.Export{Title: m.Title, MaxDepth: m.MaxDepth, Sums: make(map[book.ID]string, len(m.files)), Lineages: m.lineages()}
	for _, file := range m.files {
		export.Sums[file.ID] = file.Sum
	}
	return export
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

// lineages returns the earlier states of the files that have any. m may be nil.
func (m *manifest) lineages() map[book.ID][]mdimport.State {
	lineages := map[book.ID][]mdimport.State{}
	if m != nil {
		for _, file := range m.files {
			if len(file.Earlier) > 0 {
				lineages[file.ID] = file.Earlier
			}
		}
	}
	return lineages
}
