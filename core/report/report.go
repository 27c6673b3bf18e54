// Package report words, as plain text, what the tools, the command line and the
// browser view all show: nodes, ages, revisions and changes.
package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Endpoint names a node in a line: "2-1. Title [archived] (id: UUID)", marked
// when it is retired, or "(not in the book) (id: UUID)".
func Endpoint(b *book.Book, id book.ID) string {
	n := b.Node(id)
	if n == nil {
		return fmt.Sprintf("(not in the book) (id: %s)", id)
	}
	mark := ""
	if b.Retired(id) {
		mark = " [archived]"
	}
	return fmt.Sprintf("%s. %s%s (id: %s)", b.Number(id), book.OneLine(n.Title), mark, id)
}

// Age says how long ago something was: "just now", "5m ago", "3h ago" or "2d ago".
func Age(then, now book.Time) string {
	const minute, hour, day = 60_000, 3_600_000, 86_400_000
	switch age := int64(now - then); {
	case age < minute:
		return "just now"
	case age < hour:
		return fmt.Sprintf("%dm ago", age/minute)
	case age < day:
		return fmt.Sprintf("%dh ago", age/hour)
	default:
		return fmt.Sprintf("%dd ago", age/day)
	}
}

// By returns " by NAME", or "" for no name.
func By(name string) string {
	if name = strings.TrimSpace(name); name == "" {
		return ""
	}
	return " by " + book.OneLine(name)
}

// FieldList returns "(title, body)".
func FieldList(fields book.Fields) string { return "(" + strings.Join(fields.Names(), ", ") + ")" }

// SettingsChange lists what differs, as in `title "A" → "B", max_depth 3 → 4, archived`.
// It is "" if nothing does.
func SettingsChange(before, after book.Settings) string {
	var parts []string
	if before.Title != after.Title {
		parts = append(parts, "title "+arrow(strconv.Quote(before.Title), strconv.Quote(after.Title)))
	}
	if before.MaxDepth != after.MaxDepth {
		parts = append(parts, "max_depth "+arrow(strconv.Itoa(before.MaxDepth), strconv.Itoa(after.MaxDepth)))
	}
	switch {
	case after.Archived && !before.Archived:
		parts = append(parts, "archived")
	case before.Archived && !after.Archived:
		parts = append(parts, "unarchived")
	}
	if before.ReviewRules != after.ReviewRules {
		parts = append(parts, "review_rules "+arrow(strconv.FormatBool(before.ReviewRules), strconv.FormatBool(after.ReviewRules)))
	}
	return strings.Join(parts, ", ")
}

func arrow(before, after string) string { return before + " → " + after }

// Count gives "1 node", "3 nodes" or "3 history entries".
func Count(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	if strings.HasSuffix(noun, "entry") {
		return fmt.Sprintf("%d %sies", count, strings.TrimSuffix(noun, "y"))
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
