package markdown

import (
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"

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

var entryStart = lazyPattern(`^("[^"]+"|'[^']+'|[^\s#"'-](?:[^:]|:\S)*?)[ \t]*:(?:[ \t]+|$)`)

func parseFrontMatter(front string) (matter frontMatter) {
	matter.found = strings.TrimSpace(front) == ""
	var rest strings.Builder
	for _, entry := range entries(front) {
		first, more, _ := strings.Cut(entry, "\n")
		head := entryStart().FindStringSubmatch(first)
		if head == nil {
			rest.WriteString(entry)
			continue
		}
		matter.found = true
		if !matter.add(unquote(head[1]), strings.TrimSpace(first[len(head[0]):]), more) {
			rest.WriteString(entry)
		}
	}
	if always := strings.Fields(matter.properties["alwaysApply"]); len(always) > 0 && strings.EqualFold(always[0], "true") {
		if _, set := matter.properties[book.PropertyInject]; !set {
			matter.properties[book.PropertyInject] = "true"
		}
	}
	if lines := trimBlankLines(rest.String()); lines != "" {
		matter.rest = fence + "\n" + lines + "\n" + fence
	}
	return matter
}

// entries cuts front matter before each line that does not continue the one above.
func entries(front string) (all []string) {
	start, at := 0, 0
	for line := range strings.Lines(front) {
		continues := strings.ContainsAny(line[:1], " \t\r\n]}") || strings.HasPrefix(line, "- ") || strings.TrimSpace(line) == "-"
		if !continues && at > 0 {
			all, start = append(all, front[start:at]), at
		}
		at += len(line)
	}
	if at > 0 {
		all = append(all, front[start:])
	}
	return all
}

// add makes a property of an entry, unless it is a repeat or over a limit.
func (m *frontMatter) add(key, inline, more string) bool {
	value, items := valueOf(inline, trimBlankLines(more))
	_, repeated := m.properties[key]
	const reserved = 1 // for inject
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
				m.aliases = append(m.aliases, titleOfName(unquote(alias)))
			}
		}
	}
	return true
}

var (
	blockScalar = lazyPattern(`^[|>][+-]?$`)
	nestedItem  = lazyPattern(`^[^"'].*:( |$)|^- `)
)

// valueOf returns a value as it was typed, less its quotes and indentation. A
// list of plain items is joined with commas, and also returned.
func valueOf(inline, more string) (value string, items []string) {
	if more == "" {
		return unquote(inline), nil
	}
	lines := dedent(strings.Split(more, "\n"))
	switch {
	case blockScalar().MatchString(inline):
		return strings.Join(lines, "\n"), nil
	case inline != "":
		return inline + "\n" + strings.Join(lines, "\n"), nil
	}
	for _, line := range lines {
		item, isItem := strings.CutPrefix(line, "- ")
		if item = strings.TrimSpace(item); !isItem || nestedItem().MatchString(item) {
			return strings.Join(lines, "\n"), nil
		}
		items = append(items, unquote(item))
	}
	return strings.Join(items, ", "), items
}

func dedent(lines []string) []string {
	indent := len(lines[0])
	for _, line := range lines {
		if text := strings.TrimLeft(line, " \t"); text != "" {
			indent = min(indent, len(line)-len(text))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(indent, len(line)):]
	}
	return lines
}

var quoted = lazyPattern(`^("([^"\\]|\\.)*"|'([^']|'')*')$`)

// unquote reads a quoted YAML string, and returns any other text as it is.
func unquote(text string) string {
	if !quoted().MatchString(text) {
		return text
	}
	value := text[1 : len(text)-1]
	if text[0] == '\'' {
		return strings.ReplaceAll(value, "''", "'")
	}
	var decoded string
	if strings.Contains(value, `\`) && yaml.Unmarshal([]byte(text), &decoded) == nil && book.CheckText("", decoded) == nil {
		return decoded
	}
	return value
}
