// Package mdlimit finds the Markdown that no parser should be given.
package mdlimit

import "strings"

// MaxNesting is how many quotes and list items one line may open.
const MaxNesting = 100

// maxExtraBlocks bounds the quotes and items that lines open beyond their first
// few. Many lines just under MaxNesting cost as much as one far over it.
const maxExtraBlocks, usualNesting = 50_000, 4

// TooDeep reports whether a text nests its blocks so deeply that parsing would
// take hundreds of times its size in memory. Such a text is treated as plain text.
func TooDeep(text string) bool {
	extra := 0
	for line := range strings.Lines(text) {
		depth := nesting(line)
		extra += max(0, depth-usualNesting)
		if depth > MaxNesting || extra > maxExtraBlocks {
			return true
		}
	}
	return false
}

// Flatten returns what to parse in place of a text, to learn where its parts lie.
// In one that is TooDeep, each unusually deep line starts with a letter instead.
func Flatten(text string) []byte {
	source := []byte(text)
	if !TooDeep(text) {
		return source
	}
	start := 0
	for line := range strings.Lines(text) {
		if nesting(line) > usualNesting {
			source[start] = 'x'
		}
		start += len(line)
	}
	return source
}

// MaxMarkup is the most Markup that one file may have. Parsing takes up to 300 bytes for each.
const MaxMarkup = 1_200_000

// Markup counts a text's line breaks and markup characters. A link, a quote and a list
// item count for more. What Flatten hides from the parser does not count.
func Markup(text string) (count int) {
	parsed := string(Flatten(text))
	for _, mark := range "\n#*_[]<>`" {
		count += strings.Count(parsed, string(mark))
	}
	count += strings.Count(parsed, "[")
	for line := range strings.Lines(parsed) {
		count += 2 * nesting(line)
	}
	return count
}

// nesting counts the quote and list markers at the start of a line. A rule of spaced dashes has none.
func nesting(line string) (depth int) {
	if isRule(line) {
		return 0
	}
	for ; depth <= MaxNesting; depth++ {
		line = strings.TrimLeft(line, " \t")
		afterDigits := strings.TrimLeft(line, "0123456789")
		switch {
		case strings.HasPrefix(line, ">"):
			line = line[1:]
		case startsItem(line, "-+*"):
			line = line[2:]
		case len(afterDigits) < len(line) && startsItem(afterDigits, ".)"):
			line = afterDigits[2:]
		default:
			return depth
		}
	}
	return depth
}

func isRule(line string) bool {
	return strings.Trim(line, "- \t\r\n") == "" || strings.Trim(line, "* \t\r\n") == ""
}

func startsItem(line, markers string) bool {
	return len(line) > 1 && strings.IndexByte(markers, line[0]) >= 0 && (line[1] == ' ' || line[1] == '\t')
}
