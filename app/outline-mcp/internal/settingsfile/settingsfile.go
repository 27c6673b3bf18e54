// Package settingsfile edits JSON and TOML files that belong to other programs.
// What an edit does not name stays byte for byte: order, spacing, comments and line ends.
package settingsfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"reflect"
	"strings"
	"unicode/utf8"
)

const byteOrderMark = "\uFEFF"

// Document is a parsed file. A path is a list of keys, in which a list's index is a number.
type Document interface {
	// Get decodes the value at path as encoding/json would, and reports whether it is there and fits.
	Get(into any, path ...string) bool
	// Set puts a value at path, unless an equal one is there. The index after a list's last appends to it.
	Set(value any, path ...string) error
	// Delete removes the value at path, and what is left empty by that.
	Delete(path ...string) error
	// Bytes returns the file's content.
	Bytes() []byte
}

// Parse reads a file's content, in the format that its name ends in. No content is an empty document.
func Parse(name string, content []byte) (Document, error) {
	if !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0 {
		return nil, errors.New("it is not UTF-8 text, which is all that its program reads: save it as UTF-8")
	}
	text, marked := strings.CutPrefix(string(content), byteOrderMark)
	l := layout{newline: "\n"}
	if marked {
		l.mark = byteOrderMark
	}
	if strings.Contains(text, "\r\n") {
		l.newline = "\r\n"
	}
	if filepath.Ext(name) == ".toml" {
		return parseTOML(text, l)
	}
	return parseJSON(text, l)
}

// layout is how a file was saved.
type layout struct{ mark, newline string }

// encode returns a value as JSON, on one line if indent is empty.
func encode(value any, prefix, indent string) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	err := encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n"), err
}

// holds reports whether a value equal to this one is at path.
func holds(d Document, value any, path []string) bool {
	var present, wanted any
	encoded, err := json.Marshal(value)
	return err == nil && json.Unmarshal(encoded, &wanted) == nil && d.Get(&present, path...) && reflect.DeepEqual(present, wanted)
}
