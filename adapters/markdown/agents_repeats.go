package markdown

import (
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
)

// withoutRepeats drops the rules, and the parts of rules, that a file's own text
// already gives, as it does when they were imported from it. One that heads a
// part which stays keeps its title.
func withoutRepeats(rules []delivery.Note, own string) (kept []delivery.Note) {
	own = bareLines(strings.TrimPrefix(own, byteOrderMark))
	for i, rule := range slices.Backward(rules) {
		hasParts := i+1 < len(rules) && rules[i+1].Level > rule.Level
		keepsParts := len(kept) > 0 && kept[len(kept)-1].Level > rule.Level
		switch {
		case !isRepeated(rule.Node, hasParts, own):
			kept = append(kept, rule)
		case keepsParts:
			rule.Node = &book.Node{Title: rule.Node.Title}
			kept = append(kept, rule)
		}
	}
	slices.Reverse(kept)
	return kept
}

func isRepeated(n *book.Node, hasParts bool, own string) bool {
	// A whole file is titled by its name, which is not in its text.
	isFile := n.Origin != nil && len(n.Origin.Headings) == 0 && strings.TrimSpace(n.Body) != ""
	titled := hasParts || isFile || strings.Contains(own, bareLines(n.Title))
	return titled && strings.Contains(own, bareLines(n.Body))
}

// bareLines puts a newline on each side of each line, and drops blank lines, outer spaces and the marks of headings.
func bareLines(text string) string {
	var bare strings.Builder
	bare.WriteByte('\n')
	for line := range strings.Lines(lineEnds.Replace(text)) {
		line = strings.Trim(line, "# \t\n")
		if line != "" {
			bare.WriteString(line + "\n")
		}
	}
	return bare.String()
}

func countTops(rules []delivery.Note) (count int) {
	for _, rule := range rules {
		if rule.Level == 0 {
			count++
		}
	}
	return count
}
