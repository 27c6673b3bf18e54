package args

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// value is one JSON value as it was sent, or none.
type value []byte

func newValue(raw []byte) value { return bytes.TrimSpace(raw) }

func (v value) null() bool   { return len(v) == 0 || string(v) == "null" }
func (v value) empty() bool  { return string(v) == `""` }
func (v value) quoted() bool { return len(v) > 0 && v[0] == '"' }

func (v value) shown() string {
	const most = 60
	if len(v) > most {
		return strings.ToValidUTF8(string(v[:most]), "") + "…"
	}
	return strings.ToValidUTF8(string(v), "?")
}

// unwrapped returns what a string holds, and any other value as it is.
func (v value) unwrapped() value {
	var inner string
	if v.quoted() && v.checkEncoding("") == nil && json.Unmarshal(v, &inner) == nil {
		return newValue([]byte(inner))
	}
	return v
}

func (v value) object(path string) (members map[string]json.RawMessage, err error) {
	inner := v.unwrapped()
	if inner.null() {
		return nil, nil
	}
	if err := inner.checkCount(cmp.Or(path, "the arguments object")); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(inner, &members); err != nil {
		if inner[0] == '{' {
			return nil, fault.Invalid.Errorf("%s is not valid JSON: %w", cmp.Or(path, "the arguments object"), err)
		}
		return nil, cmp.Or(v.checkEncoding(path), fault.Invalid.Errorf(`%s must be a JSON object such as {"key": "value"}, not %s`, cmp.Or(path, "the arguments"), v.shown()))
	}
	return members, nil
}

// list takes anything but an array for a list of one.
func (v value) list(path string) (items []json.RawMessage, err error) {
	inner := v.unwrapped()
	if err := inner.checkCount(path); err != nil {
		return nil, err
	}
	if json.Unmarshal(inner, &items) != nil {
		items = []json.RawMessage{json.RawMessage(v)}
	}
	return items, nil
}

func (v value) text(path string) (text string, err error) {
	if v.null() || v[0] == '{' || v[0] == '[' {
		return "", fault.Invalid.Errorf("%s must be a string, not %s", path, v.shown())
	}
	if !v.quoted() {
		return string(v), nil
	}
	if err := v.checkEncoding(path); err != nil {
		return "", err
	}
	if err := json.Unmarshal(v, &text); err != nil {
		return "", fault.Invalid.Errorf("%s is not a JSON string: %w", path, err)
	}
	return text, book.CheckText(path, text)
}

// property is text, or a list of texts joined as an import joins one in front matter.
func (v value) property(path string) (string, error) {
	if v[0] != '[' {
		return v.text(path)
	}
	list, err := v.list(path)
	if err != nil {
		return "", err
	}
	var items []string
	for _, raw := range list {
		item, err := newValue(raw).text("an item of " + path)
		if err != nil {
			return "", err
		}
		items = append(items, item)
	}
	return strings.Join(items, ", "), nil
}

// checkEncoding finds what encoding/json would silently turn into U+FFFD.
func (v value) checkEncoding(path string) error {
	if !utf8.Valid(v) {
		return fault.Invalid.Errorf("%s is not valid UTF-8: convert it first", path)
	}
	const escapeLength = len(`\u0000`)
	unit := func(text []byte) rune {
		if len(text) < escapeLength || text[0] != '\\' || text[1] != 'u' {
			return 0
		}
		code, _ := strconv.ParseUint(string(text[2:escapeLength]), 16, 16)
		return rune(code)
	}
	for rest := []byte(v); ; {
		at := bytes.IndexByte(rest, '\\')
		if at < 0 || at+2 > len(rest) {
			return nil
		}
		rest = rest[at:]
		first := unit(rest)
		switch {
		case !utf16.IsSurrogate(first):
			rest = rest[2:]
		case utf16.DecodeRune(first, unit(rest[escapeLength:])) != utf8.RuneError:
			rest = rest[2*escapeLength:]
		default:
			return fault.Invalid.Errorf("%s is not valid UTF-8: it has half of a surrogate pair, %s", path, rest[:escapeLength])
		}
	}
}

func (v value) boolean(path string) (bool, error) {
	flag, err := strconv.ParseBool(strings.ToLower(string(v.unwrapped())))
	if err != nil {
		return false, fault.Invalid.Errorf("%s must be true or false, not %s", path, v.shown())
	}
	return flag, nil
}

func (v value) number(path string) (float64, error) {
	number, err := strconv.ParseFloat(string(v.unwrapped()), 64)
	if err != nil || math.IsNaN(number) {
		return 0, fault.Invalid.Errorf("%s must be a number, not %s", path, v.shown())
	}
	return number, nil
}
