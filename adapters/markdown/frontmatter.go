package markdown

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
)

const fence = "---"

// cutFrontMatter returns the lines between the fences that text starts with, and what follows.
func cutFrontMatter(text string) (front, body string, ok bool) {
	start, at := 0, 0
	for line := range strings.Lines(text) {
		bare := strings.TrimRight(line, " \t\r\n")
		switch {
		case at == 0 && bare != fence:
			return "", "", false
		case at == 0:
			start = len(line)
		case bare == fence || bare == "...":
			return text[start:at], text[at+len(line):], true
		}
		at += len(line)
	}
	return "", "", false
}

// frontMatter is read entry by entry, because much of it is not valid YAML
// (globs: **/*.go), and a YAML parser would respell dates and numbers.
type frontMatter struct {
	// found is false for text that merely stands between two rules.
	found      bool
	properties map[string]string
	aliases    []string
	// rest has the lines that are no property, between fences of their own.
	rest string
}

var entryStart = regexp.MustCompile(`^("[^"]+"|'[^']+'|[^\s#"'-](?:[^:]|:\S)*?)[ \t]*:(?:[ \t]+|$)`)

func parseFrontMatter(front string) (matter frontMatter) {
	matter.found = strings.TrimSpace(front) == ""
	var rest strings.Builder
	for _, entry := range entries(front) {
		first, more, _ := strings.Cut(entry, "\n")
		head := entryStart.FindStringSubmatch(first)
		if head == nil {
			rest.WriteString(entry)
			continue
		}
		matter.found = true
		v := valueOf(strings.TrimSpace(first[len(head[0]):]), trimBlankLines(more))
		if !matter.add(unquote(head[1]), v) {
			rest.WriteString(entry)
			continue
		}
		for _, comment := range v.comments {
			rest.WriteString(comment + "\n")
		}
	}
	if lines := trimBlankLines(rest.String()); lines != "" {
		matter.rest = fence + "\n" + lines + "\n" + fence
	}
	return matter
}

// usualKeys leave no doubt that they are front matter.
var usualKeys = regexp.MustCompile(`(?m)^(title|description|date|tags|aliases|globs|paths|alwaysApply|applyTo|applies_to|inject|trigger|inclusion):`)

// isProse reports whether what stands between two opening rules reads as text
// that happens to have a colon: it is laid out as text, or headed as a diary's day is.
func isProse(front string) bool {
	if strings.TrimSpace(front) == "" || usualKeys.MatchString(front) {
		return false
	}
	keys, capitalised, others := 0, 0, 0
	for _, entry := range entries(strings.TrimLeft(front, "\n")) {
		first, _, _ := strings.Cut(entry, "\n")
		if !entryStart.MatchString(first) {
			others++
			continue
		}
		keys++
		if initial, _ := utf8.DecodeRuneInString(first); unicode.IsUpper(initial) {
			capitalised++
		}
	}
	spaced := strings.HasSuffix(front, "\n\n")
	headed := strings.HasPrefix(strings.TrimLeft(front, "\n"), "#")
	return headed && spaced || capitalised == keys && (others > 0 || spaced && front[0] == '\n')
}

// entries cuts front matter before each line that does not continue the one above.
func entries(front string) (all []string) {
	lines := slices.Collect(strings.Lines(front))
	end, continued := len(lines), false
	for i, line := range slices.Backward(lines) {
		// A comment belongs to the entry that goes on below it.
		if line[0] != '#' && strings.TrimSpace(line) != "" {
			continued = strings.ContainsAny(line[:1], " \t]}") || strings.HasPrefix(line, "- ") || strings.TrimSpace(line) == "-"
		}
		if i == 0 || !continued && strings.TrimSpace(line) != "" {
			all, end = append(all, strings.Join(lines[i:end], "")), i
		}
	}
	slices.Reverse(all)
	return all
}

// add makes a property of an entry, unless it is a repeat or over a limit.
func (m *frontMatter) add(key string, v value) bool {
	value, items := v.text, v.items
	_, repeated := m.properties[key]
	const reserved = 1 // for inject or applies_to
	if repeated || len(m.properties) >= book.MaxProperties-reserved || strings.TrimSpace(key) == "" ||
		max(utf8.RuneCountInString(key), utf8.RuneCountInString(value)) > book.MaxPropertyChars {
		return false
	}
	if m.properties == nil {
		m.properties = map[string]string{}
	}
	m.properties[key] = value
	if strings.EqualFold(key, "aliases") || strings.EqualFold(key, "alias") {
		if items == nil {
			items = strings.Split(strings.Trim(value, "[]"), ",")
		}
		for _, alias := range items {
			if alias = strings.TrimSpace(alias); alias != "" {
				m.aliases = append(m.aliases, titleOfName(strings.Trim(unquote(alias), "[]")))
			}
		}
	}
	return true
}
