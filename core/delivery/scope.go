package delivery

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func isScoped(n *book.Node) bool {
	return strings.TrimSpace(n.Properties[book.PropertyAppliesTo]) != ""
}

// globsOf returns the patterns of a node's applies_to. A comma within braces parts none.
func globsOf(n *book.Node) (globs []string) {
	depth := 0
	parts := func(char rune) bool {
		switch char {
		case '{':
			depth++
		case '}':
			depth = max(0, depth-1)
		}
		return char == '\n' || char == ',' && depth == 0
	}
	for glob := range strings.FieldsFuncSeq(n.Properties[book.PropertyAppliesTo], parts) {
		glob = strings.Trim(strings.TrimSpace(glob), `"'`)
		if glob != "" {
			globs = append(globs, glob)
		}
	}
	return globs
}

// Mistakes has a line for each value of a node's inject or applies_to that can have no effect.
func Mistakes(n *book.Node) (lines []string) {
	inject := n.Properties[book.PropertyInject]
	if !slices.Contains([]string{"", "false", "true", book.InjectAll}, inject) {
		lines = append(lines, fmt.Sprintf("inject is %s, which injects nothing: use true or all", book.Quote(inject)))
	}
	for _, glob := range globsOf(n) {
		switch {
		case !doublestar.ValidatePattern(glob):
			lines = append(lines, fmt.Sprintf("the glob %s of applies_to is malformed", book.Quote(glob)))
		case hasTooManyChoices(glob):
			lines = append(lines, fmt.Sprintf("the braces of the glob %s give over %d choices, so it is ignored", book.Quote(glob), mostChoices))
		}
	}
	return lines
}

const mostChoices = 1000

// hasTooManyChoices bounds the cost of matching, which tries each combination of braces.
func hasTooManyChoices(glob string) bool {
	choices := 1
	for _, fromBrace := range strings.Split(glob, "{")[1:] {
		choices *= 1 + strings.Count(fromBrace, ",")
		if choices > mostChoices {
			return true
		}
	}
	return false
}

// applies reports whether globs take in a path. The last that matches decides, and one that starts with ! excludes.
func applies(globs []string, path string) (included bool) {
	if path == "" {
		return false
	}
	for _, glob := range globs {
		glob, excludes := strings.CutPrefix(glob, "!")
		if !hasTooManyChoices(glob) && matches(glob, path) {
			included = !excludes
		}
	}
	return included
}

var literalBrackets = strings.NewReplacer("[", `\[`, "]", `\]`)

// matches reads a glob as .gitignore does: without a slash it matches at any
// depth, and a folder stands for all that is in it.
func matches(glob, path string) bool {
	glob = strings.TrimSuffix(glob, "/")
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	// Web frameworks have folders called [id].
	for _, spelling := range []string{glob, literalBrackets.Replace(glob)} {
		if match(spelling, path) || !strings.HasSuffix(spelling, "/*") && match(spelling+"/**", path) {
			return true
		}
	}
	return false
}

func match(glob, path string) bool {
	matched, err := doublestar.Match(glob, path)
	return matched && err == nil
}
