package markdown

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// yamlScanner reads back the lines of a yamlWriter. It takes a line only if it is
// spelled as the writer would, so anything else is left over at the end.
type yamlScanner struct{ rest string }

// scanMetadata reads an outline entry that is just as formatNode wrote it.
func scanMetadata(entry string) (*metadata, bool) {
	s, m := &yamlScanner{entry}, &metadata{}
	if !s.line("outline:") {
		return nil, false
	}
	m.ID = s.id("  id: ")
	m.Title, m.Name = s.optional("  title: "), s.text("  name: ")
	m.Type = word(s, "  type: ", book.Section, book.Content)
	m.Status = word(s, "  status: ", book.Active, book.Draft, book.Archived)
	m.Parent, m.Order, m.Folder = s.id("  parent: "), s.text("  order: "), s.line("  folder: true")
	m.Placeholder, m.Properties = s.text("  placeholder: "), s.pairs("  ", "properties")
	m.Links, m.Anchors, m.Proposal, m.Origin = s.links(), s.anchors(), s.proposal(), s.origin()
	m.UpdatedAt, m.VerifiedAt, m.VerifiedBy = s.text("  updated_at: "), s.text("  verified_at: "), s.text("  verified_by: ")
	m.Sum = s.text("  sum: ")
	return m, s.rest == ""
}

// take passes over the next line if it starts with prefix and read accepts the rest.
func (s *yamlScanner) take(prefix string, read func(value string) bool) bool {
	after, found := strings.CutPrefix(s.rest, prefix)
	if !found {
		return false
	}
	value, rest, _ := strings.Cut(after, "\n")
	if !read(value) {
		return false
	}
	s.rest = rest
	return true
}

func (s *yamlScanner) line(whole string) bool {
	return s.take(whole, func(rest string) bool { return rest == "" })
}

// open takes the line that starts a block, if the block's first line follows.
func (s *yamlScanner) open(line, first string) bool {
	return strings.HasPrefix(s.rest, line+"\n"+first) && s.line(line)
}

// unquoteOwn reads a string as strconv.Quote spells it. Go and YAML differ on
// other spellings, such as \xe9.
func unquoteOwn(spelled string) (string, bool) {
	text, err := strconv.Unquote(spelled)
	return strings.Clone(text), err == nil && utf8.ValidString(text) && strconv.Quote(text) == spelled
}

func (s *yamlScanner) optional(prefix string) (found *string) {
	s.take(prefix, func(value string) bool {
		if text, ok := unquoteOwn(value); ok {
			found = &text
		}
		return found != nil
	})
	return found
}

func (s *yamlScanner) text(prefix string) string {
	if text := s.optional(prefix); text != nil {
		return *text
	}
	return ""
}

func (s *yamlScanner) id(prefix string) (id book.ID) {
	s.take(prefix, func(value string) bool {
		id, _ = book.ParseID(value)
		return id != book.Root && id.String() == value
	})
	return id
}

func (s *yamlScanner) number(prefix string) (n int) {
	s.take(prefix, func(value string) bool {
		n, _ = strconv.Atoi(value)
		return strconv.Itoa(n) == value
	})
	return n
}

func word[T ~string](s *yamlScanner, prefix string, choices ...T) T {
	for _, choice := range choices {
		if s.line(prefix + string(choice)) {
			return choice
		}
	}
	return ""
}

func (s *yamlScanner) pairs(indent, key string) map[string]string {
	if s.line(indent + key + ": {}") {
		return map[string]string{}
	}
	if !s.open(indent+key+":", indent+`  "`) {
		return nil
	}
	pairs := map[string]string{}
	add := func(pair string) bool {
		spelledName, _ := strconv.QuotedPrefix(pair)
		spelledValue, parted := strings.CutPrefix(pair[len(spelledName):], ": ")
		name, nameOK := unquoteOwn(spelledName)
		value, valueOK := unquoteOwn(spelledValue)
		_, repeated := pairs[name]
		pairs[name] = value
		return parted && nameOK && valueOK && !repeated
	}
	for s.take(indent+"  ", add) {
	}
	return pairs
}

// items reads a list whose items start with prefix and a string.
func items[T any](s *yamlScanner, line, prefix string, item func(first string) T) (list []T) {
	if !s.open(line, prefix) {
		return nil
	}
	for first := s.optional(prefix); first != nil; first = s.optional(prefix) {
		list = append(list, item(*first))
	}
	return list
}

func (s *yamlScanner) links() []book.Link {
	return items(s, "  links:", "    - rel: ", func(rel string) book.Link {
		return book.Link{Rel: rel, Target: s.id("      target: ")}
	})
}

func (s *yamlScanner) anchors() []book.Anchor {
	return items(s, "  anchors:", "    - target: ", func(target string) book.Anchor {
		return book.Anchor{
			Target: target, Fingerprint: s.text("      fingerprint: "), Scheme: s.text("      scheme: "), Repository: s.text("      repository: "),
		}
	})
}

func (s *yamlScanner) proposal() *book.Proposal {
	if !s.open("  proposal:", "    ") {
		return nil
	}
	return &book.Proposal{
		Title: s.optional("    title: "), Body: s.optional("    body: "),
		Properties: s.pairs("    ", "properties"), PropertiesPatch: s.pairs("    ", "properties_patch"),
		Base: s.text("    base: "), By: s.text("    by: "), Note: s.text("    note: "), At: book.Time(s.number("    at: ")),
	}
}

func (s *yamlScanner) origin() *book.Origin {
	if !s.open("  origin:", "    ") {
		return nil
	}
	return &book.Origin{
		Source: s.text("    source: "), Path: s.text("    path: "),
		Headings:   items(s, "    headings:", "      - ", func(heading string) string { return heading }),
		Occurrence: s.number("    occurrence: "), Hash: s.text("    hash: "),
	}
}
