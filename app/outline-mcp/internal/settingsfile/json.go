package settingsfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonDocument is JSON that may have comments and trailing commas.
type jsonDocument struct {
	layout
	root hujson.Value
	// indent is one level of indentation, or "" in a file written on one line.
	indent string
	// unterminated says that the file ends in a comment with no line end, which the parser wants.
	unterminated bool
}

func parseJSON(text string, l layout) (Document, error) {
	d := &jsonDocument{layout: l, indent: "  "}
	if strings.TrimSpace(text) == "" {
		text = "{}" + l.newline
	}
	var err error
	if d.root, err = hujson.Parse([]byte(text)); err != nil {
		if root, again := hujson.Parse([]byte(text + "\n")); again == nil {
			d.root, d.unterminated, err = root, true, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %s", withoutQuotedText(err))
	}
	object, isObject := d.root.Value.(*hujson.Object)
	if !isObject {
		return nil, errors.New("it must hold a JSON object, which starts with {")
	}
	if len(object.Members) > 0 {
		indent, onOwnLine := indentOf(object.Members[0].Name.BeforeExtra)
		if indent != "" || !onOwnLine {
			d.indent = indent
		}
	}
	return d, nil
}

// withoutQuotedText words a parser's error, less a bad value, which may be a secret.
func withoutQuotedText(err error) string {
	message, _, cut := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), "invalid literal")
	if cut {
		message += "a malformed string, number or word"
	}
	return message
}

func (d *jsonDocument) Bytes() []byte {
	text := d.mark + string(d.root.Pack())
	if d.unterminated {
		text = strings.TrimSuffix(text, "\n")
	}
	return []byte(text)
}

func (d *jsonDocument) Get(into any, path ...string) bool {
	value := d.find(path)
	if value == nil {
		return false
	}
	standard := value.Clone()
	standard.Minimize()
	return json.Unmarshal(standard.Pack(), into) == nil
}

func (d *jsonDocument) find(path []string) *hujson.Value {
	value := &d.root
	for _, key := range path {
		entries := entriesOf(value)
		at := indexOf(value, key)
		if at < 0 {
			return nil
		}
		value = entries[at].value
	}
	return value
}

// indexOf returns the place of a key in an object or list, or -1. Of two equal keys the last counts, as in the clients.
func indexOf(container *hujson.Value, key string) int {
	switch container := container.Value.(type) {
	case *hujson.Object:
		for at, member := range slices.Backward(container.Members) {
			if name, isLiteral := member.Name.Value.(hujson.Literal); isLiteral && name.String() == key {
				return at
			}
		}
	case *hujson.Array:
		if at, err := strconv.Atoi(key); err == nil && at >= 0 && at < len(container.Elements) {
			return at
		}
	}
	return -1
}

func (d *jsonDocument) Set(value any, path ...string) error {
	if holds(d, value, path) {
		return nil
	}
	if present := d.find(path); present != nil {
		replacement, err := d.format(value, strings.Repeat(d.indent, len(path)))
		present.Value = replacement.Value
		return err
	}
	parentPath, key := path[:len(path)-1], path[len(path)-1]
	_, err := strconv.Atoi(key)
	inList := err == nil
	parent := d.find(parentPath)
	switch {
	case (parent == nil || parent.Value.Kind() == 'n') && inList:
		return d.Set([]any{value}, parentPath...)
	case parent == nil || parent.Value.Kind() == 'n':
		return d.Set(map[string]any{key: value}, parentPath...)
	case inList && parent.Value.Kind() != '[':
		return fmt.Errorf("%s must be a list", strings.Join(parentPath, "."))
	case !inList && parent.Value.Kind() != '{':
		return fmt.Errorf("%s must be an object", strings.Join(parentPath, "."))
	}
	return d.appendEntry(parent, len(path), key, value)
}

func (d *jsonDocument) format(value any, prefix string) (hujson.Value, error) {
	text, err := encode(value, prefix, d.indent)
	if err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse([]byte(strings.ReplaceAll(text, "\n", d.newline)))
}

func (d *jsonDocument) Delete(path ...string) error {
	parentPath, key := path[:len(path)-1], path[len(path)-1]
	parent := d.find(parentPath)
	if parent == nil || indexOf(parent, key) < 0 {
		return nil
	}
	removeEntry(parent, indexOf(parent, key))
	if len(parentPath) > 0 && len(entriesOf(parent)) == 0 && len(*closingSpace(parent)) == 0 {
		return d.Delete(parentPath...)
	}
	return nil
}
