package settingsfile

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// entry is a member of an object or an element of a list.
type entry struct {
	// before is the space and the comments between it and the comma or bracket before it.
	before *hujson.Extra
	value  *hujson.Value
}

func entriesOf(container *hujson.Value) (entries []entry) {
	switch container := container.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			entries = append(entries, entry{&container.Members[i].Name.BeforeExtra, &container.Members[i].Value})
		}
	case *hujson.Array:
		for i := range container.Elements {
			entries = append(entries, entry{&container.Elements[i].BeforeExtra, &container.Elements[i]})
		}
	}
	return entries
}

// closingSpace returns the space and the comments before the closing bracket of an object or list.
func closingSpace(container *hujson.Value) *hujson.Extra {
	if object, isObject := container.Value.(*hujson.Object); isObject {
		return &object.AfterExtra
	}
	return &container.Value.(*hujson.Array).AfterExtra
}

// indentOf returns the indentation that space ends in, if it starts a line.
func indentOf(space hujson.Extra) (indent string, startsLine bool) {
	at := strings.LastIndexByte(string(space), '\n')
	if at < 0 {
		return "", false
	}
	last := string(space[at+1:])
	return last[:len(last)-len(strings.TrimLeft(last, " \t"))], true
}

// splitSpace parts space into its comments and the blanks after them.
func splitSpace(space hujson.Extra) (comments, blanks string) {
	text := string(space)
	comments = strings.TrimRight(text, " \t\r\n")
	// Blanks at the end of a comment's line stay with it.
	if at := strings.IndexAny(text[len(comments):], "\r\n"); at > 0 && comments != "" {
		comments = text[:len(comments)+at]
	}
	return comments, text[len(comments):]
}

// appendEntry adds a last entry, laid out like the one before it. A comment after that one stays on its line.
func (d *jsonDocument) appendEntry(container *hujson.Value, depth int, key string, value any) error {
	entries := entriesOf(container)
	comments, closing := splitSpace(*closingSpace(container))
	indent, onOwnLine := strings.Repeat(d.indent, depth), d.indent != ""
	if len(entries) > 0 {
		if own, startsLine := indentOf(*entries[len(entries)-1].before); startsLine {
			indent = own
		}
	}
	added, err := d.format(value, indent)
	if err != nil {
		return err
	}
	before := comments
	if onOwnLine || comments != "" {
		before += d.newline + indent
	}
	if onOwnLine && len(entries) == 0 && !strings.Contains(closing, "\n") {
		closing = d.newline + strings.Repeat(d.indent, depth-1)
	}
	if len(entries) > 0 && entries[len(entries)-1].value.AfterExtra != nil {
		added.AfterExtra = hujson.Extra{} // the file has trailing commas
	}
	*closingSpace(container) = hujson.Extra(closing)

	switch container := container.Value.(type) {
	case *hujson.Object:
		if onOwnLine {
			added.BeforeExtra = hujson.Extra(" ")
		}
		name := hujson.Value{BeforeExtra: hujson.Extra(before), Value: hujson.String(key)}
		container.Members = append(container.Members, hujson.ObjectMember{Name: name, Value: added})
	case *hujson.Array:
		added.BeforeExtra = hujson.Extra(before)
		container.Elements = append(container.Elements, added)
	}
	return nil
}

// removeEntry removes an entry and keeps the comments before it.
func removeEntry(container *hujson.Value, at int) {
	entries := entriesOf(container)
	isLast := at == len(entries)-1
	next := closingSpace(container)
	if !isLast {
		next = entries[at+1].before
	}
	comments, blanks := splitSpace(*entries[at].before)
	if comments != "" && !strings.HasPrefix(strings.TrimPrefix(string(*next), "\r"), "\n") {
		comments += blanks // a line comment needs its line end
	}
	*next = hujson.Extra(comments + string(*next))

	switch {
	case isLast && at > 0:
		previous := entries[at-1].value
		if entries[at].value.AfterExtra == nil {
			*next = slices.Concat(previous.AfterExtra, *next)
			previous.AfterExtra = nil
		} else if previous.AfterExtra == nil {
			previous.AfterExtra = hujson.Extra{} // the file has trailing commas
		}
	case isLast && strings.TrimSpace(string(*next)) == "":
		*next = nil
	}
	switch container := container.Value.(type) {
	case *hujson.Object:
		container.Members = slices.Delete(container.Members, at, at+1)
	case *hujson.Array:
		container.Elements = slices.Delete(container.Elements, at, at+1)
	}
}
