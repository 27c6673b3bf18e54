package settingsfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlDocument is edited as text, a line at a time. It sets strings and lists of
// strings in a table that has a header, and refuses a table written in another way.
type tomlDocument struct {
	layout
	text   string
	values map[string]any
}

func parseTOML(text string, l layout) (Document, error) {
	d := &tomlDocument{layout: l}
	if err := d.load(text); err != nil {
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			return nil, fmt.Errorf("it is not valid TOML: line %d: %s", line, strings.TrimPrefix(err.Error(), "toml: "))
		}
		return nil, fmt.Errorf("it is not valid TOML: %w", err)
	}
	return d, nil
}

func (d *tomlDocument) load(text string) error {
	values := map[string]any{}
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		return err
	}
	d.text, d.values = text, values
	return nil
}

func (d *tomlDocument) Bytes() []byte { return []byte(d.mark + d.text) }

func (d *tomlDocument) Get(into any, path ...string) bool {
	var value any = d.values
	for _, key := range path {
		table, _ := value.(map[string]any)
		if value = table[key]; value == nil {
			return false
		}
	}
	encoded, err := json.Marshal(value)
	return err == nil && json.Unmarshal(encoded, into) == nil
}

// statement is a table's header or a key with its value.
type statement struct {
	// path is the full path of the table or the key, and table that of the header that it is under.
	path, table []string
	// start and end bound a key with its value, or a header's name.
	start, end int
}

func (d *tomlDocument) statements() (all []statement) {
	var parser unstable.Parser
	parser.Reset([]byte(d.text))
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		s := statement{start: -1}
		for keys := node.Key(); keys.Next(); {
			key := keys.Node()
			s.path = append(s.path, string(key.Data))
			s.end = int(key.Raw.Offset + key.Raw.Length)
			if s.start < 0 {
				s.start = int(key.Raw.Offset)
			}
		}
		if node.Kind == unstable.KeyValue {
			s.path = slices.Concat(table, s.path)
			s.end = int(node.Raw.Offset + node.Raw.Length)
		} else {
			table = s.path
		}
		s.table = table
		all = append(all, s)
	}
	return all
}

func (d *tomlDocument) lineStart(at int) int { return strings.LastIndexByte(d.text[:at], '\n') + 1 }

// lineEnd returns the place after the line end that follows at.
func (d *tomlDocument) lineEnd(at int) int {
	if length := strings.IndexByte(d.text[at:], '\n'); length >= 0 {
		return at + length + 1
	}
	return len(d.text)
}

// Set relies on JSON's strings and lists being TOML's too. The keys of path must need no quotes.
func (d *tomlDocument) Set(value any, path ...string) error {
	if holds(d, value, path) {
		return nil
	}
	encoded, err := encode(value, "", "")
	if err != nil {
		return err
	}
	table := path[:len(path)-1]
	line := path[len(path)-1] + " = " + encoded
	text := d.withLine(table, path, line)
	if d.load(text) != nil || !holds(d, value, path) {
		return inlineError(table)
	}
	return nil
}

// withLine returns the text with line in place of the key at path, or else at the end of its table.
func (d *tomlDocument) withLine(table, path []string, line string) string {
	tableEnd := -1
	for _, s := range d.statements() {
		if !slices.Equal(s.table, table) {
			continue
		}
		if slices.Equal(s.path, path) {
			return d.text[:s.start] + line + d.text[s.end:]
		}
		tableEnd = d.lineEnd(s.end)
	}
	if tableEnd >= 0 {
		return d.wholeLines(d.text[:tableEnd]) + line + d.newline + d.text[tableEnd:]
	}
	text := d.wholeLines(d.text)
	if text != "" {
		text += d.newline
	}
	return text + "[" + strings.Join(table, ".") + "]" + d.newline + line + d.newline
}

func (d *tomlDocument) wholeLines(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + d.newline
}

func (d *tomlDocument) Delete(path ...string) error {
	text := d.text
	for _, s := range slices.Backward(d.statements()) {
		if len(s.path) < len(path) || !slices.Equal(s.path[:len(path)], path) {
			continue
		}
		before := text[:d.lineStart(s.start)]
		if slices.Equal(s.path, s.table) && strings.HasSuffix(before, "\n"+d.newline) {
			before = strings.TrimSuffix(before, d.newline) // the empty line above a header
		}
		text = before + text[d.lineEnd(s.end):]
	}
	if d.load(text) != nil || d.Get(new(any), path...) {
		return inlineError(path)
	}
	return nil
}

func inlineError(table []string) error {
	name := strings.Join(table, ".")
	return fmt.Errorf("%s, or a table around it, is written inline: give it a header of its own, as in [%s]", name, name)
}
