package code

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// dataFile is a file in the JSON and YAML formats. An item with Matches ends a page.
type dataFile struct {
	File         string     `json:"file,omitzero"`
	AbsolutePath string     `json:"absolutePath,omitzero"`
	Outline      *dataEntry `json:"outline,omitzero"`
	Problem      string     `json:"problem,omitzero"`
	Matches      int        `json:"matches,omitzero"`
	NextOffset   *int       `json:"next_offset,omitzero"`
}

type dataEntry struct {
	Type     string       `json:"type"`
	Start    dataPosition `json:"start"`
	End      dataPosition `json:"end"`
	Name     string       `json:"name,omitzero"`
	Children []*dataEntry `json:"children,omitzero"`
	File     string       `json:"file,omitzero"`
}

type dataPosition struct {
	Row    int `json:"row"`
	Column int `json:"column"`
}

func dataOf(files []*listed, more rest) (data []dataFile) {
	for _, file := range files {
		item := dataFile{File: file.Path, AbsolutePath: file.AbsolutePath, Problem: file.Problem}
		if file.Parsed != nil {
			item.Outline = dataEntryOf(entry{&file.Parsed.Syntax, file.entries}, file.Path)
		}
		data = append(data, item)
	}
	if more.total > 0 {
		data = append(data, dataFile{Problem: more.String(), Matches: more.total, NextOffset: &more.next})
	}
	return data
}

func dataEntryOf(e entry, path string) *dataEntry {
	data := &dataEntry{Type: e.Type, Start: dataPosition(e.Start), End: dataPosition(e.End), Name: e.Name}
	if e.Name != "" {
		data.File = path
	}
	for _, child := range e.children {
		data.Children = append(data.Children, dataEntryOf(child, path))
	}
	return data
}

func printJSON(files []*listed, more rest) []byte {
	// Strings and numbers always encode, and no outline is nested to the encoder's limit.
	text, _ := json.Marshal(dataOf(files, more), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return append(text, '\n')
}
