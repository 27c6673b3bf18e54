package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/outlinemcp/outline-mcp/core/book"
)

const quotedPattern = `"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'`

var (
	quoted      = regexp.MustCompile(`^(?:` + quotedPattern + `)$`)
	quotedFirst = regexp.MustCompile(`^(?:` + quotedPattern + `)`)
	blockScalar = regexp.MustCompile(`^[|>][+-]?[1-9]?[+-]?$`)
	nestedItem  = regexp.MustCompile(`^[^"'].*:( |$)|^- `)
	// commented is a line that ends in a comment. A # with no space after it, as in "#fff", is part of the value.
	commented = regexp.MustCompile(`^((?:- +)?(?:` + quotedPattern + `),?|\[.*\]|[|>][+-]?|(?:[^"'#]|\S#)*?)(?:^|[ \t]+)(# .*)$`)
)

// value is that of one front-matter entry.
type value struct {
	text string
	// items are set for a list of plain items, which text joins with commas.
	items    []string
	comments []string
}

// valueOf returns a value as it was typed, less its quotes and indentation.
func valueOf(inline, more string) value {
	var lines []string
	if more != "" {
		lines = dedent(strings.Split(more, "\n"))
	}
	bare, comments := cutComments([]string{inline})
	switch {
	case lines != nil && blockScalar.MatchString(bare[0]) && inline[0] == '>':
		return value{text: fold(lines), comments: comments}
	case lines != nil && blockScalar.MatchString(bare[0]):
		return value{text: strings.Join(lines, "\n"), comments: comments}
	}
	bare, comments = cutComments(append([]string{inline}, lines...))
	if items, ok := listItems(bare); ok {
		return value{strings.Join(items, ", "), items, comments}
	}
	if joined := strings.TrimSpace(strings.Join(bare, " ")); quoted.MatchString(joined) {
		return value{text: unquote(joined), comments: comments}
	}
	if inline != "" {
		lines = append([]string{inline}, lines...)
	}
	if inline != "" && !slices.ContainsFunc(lines[1:], nestedItem.MatchString) && !strings.ContainsAny(inline[:1], "[{") {
		return value{text: fold(lines)} // a long value that was wrapped
	}
	return value{text: strings.Join(lines, "\n")}
}

func cutComments(lines []string) (bare, comments []string) {
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if match := commented.FindStringSubmatch(line); match != nil {
			line, comments = match[1], append(comments, match[2])
		}
		bare = append(bare, line)
	}
	return bare, comments
}

// listItems reads [a, b], or a dash and an item to a line. The first line is the key's.
func listItems(lines []string) (items []string, ok bool) {
	joined := strings.TrimSpace(strings.Join(lines, " "))
	if strings.HasPrefix(joined, "[") && strings.HasSuffix(joined, "]") {
		items = splitItems(joined[1 : len(joined)-1])
		for i, item := range items {
			if item[0] == '[' || nestedItem.MatchString(item) || !quoted.MatchString(item) && strings.Contains(item, "](") {
				return nil, false // a wikilink, or something nested
			}
			items[i] = unquote(item)
		}
		return items, true
	}
	for _, line := range lines[1:] {
		if line == "" || line == "-" { // a template leaves items empty
			continue
		}
		item, isItem := strings.CutPrefix(line, "- ")
		item = strings.TrimSpace(item)
		if !isItem || nestedItem.MatchString(item) {
			return nil, false
		}
		items = append(items, unquote(item))
	}
	return items, lines[0] == "" && (items != nil || slices.Contains(lines, "-"))
}

// splitItems cuts text at the commas outside quotes and braces, and drops empty items.
func splitItems(text string) (items []string) {
	for text != "" {
		text = strings.TrimLeft(text, ", \t")
		end, depth := len(quotedFirst.FindString(text)), 0
		for ; end < len(text) && (text[end] != ',' || depth > 0); end++ {
			switch text[end] {
			case '{':
				depth++
			case '}':
				depth--
			}
		}
		if item := strings.TrimSpace(text[:end]); item != "" {
			items = append(items, item)
		}
		text = text[end:]
	}
	return items
}

// fold joins the lines of a paragraph, as YAML's > does. Indented lines stay apart.
func fold(lines []string) string {
	plain := func(line string) bool { return line != "" && line[0] != ' ' && line[0] != '\t' }
	var text strings.Builder
	for i, line := range lines {
		switch {
		case i == 0, line == "" && plain(lines[i-1]):
		case plain(line) && plain(lines[i-1]):
			text.WriteByte(' ')
		default:
			text.WriteByte('\n')
		}
		text.WriteString(line)
	}
	return text.String()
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

// unquote reads a quoted YAML string, and returns any other text as it is.
func unquote(text string) string {
	if !quoted.MatchString(text) {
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
