package markdown_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
)

// The scanner must take all that we write, and whatever else it takes it must read as YAML does.
func TestScannerAgreesWithTheYAMLParser(t *testing.T) {
	agree := func(t *rapid.T, entry string) bool {
		scanned, ok := markdown.ScanMetadata(entry)
		if !ok {
			return false
		}
		parsed, err := markdown.ParseMetadata(entry)
		if err != nil || !reflect.DeepEqual(scanned, parsed) {
			t.Fatalf("%s\nscanned %#v\nparsed  %#v, %v", entry, scanned, parsed, err)
		}
		return true
	}
	rapid.Check(t, func(t *rapid.T) {
		n := awkwardNode(t, []*book.Node{{ID: book.NewID()}})
		n.Order = book.OrderAt(0)
		file := markdown.FormatNode(n, "name", rapid.Bool().Draw(t, "folder"))
		entry, _, _ := strings.Cut(strings.TrimPrefix(file, "---\n"), "\n---\n")
		if entry += "\n"; !agree(t, entry) {
			t.Fatalf("the scanner refuses:\n%s", entry)
		}

		lines := slices.Collect(strings.Lines(entry))
		at := rapid.IntRange(2, len(lines)-1).Draw(t, "line")
		line := lines[at]
		lines[at] = rapid.SampledFrom([]string{
			"", line + line, " " + line, line[1:], line + "  # note\n", line + "  unknown: 1\n",
			strings.ReplaceAll(line, `"`, ""), strings.Replace(line, `"`, `"\xc3\xa9`, 1), strings.Replace(line, "\n", " x\n", 1),
		}).Draw(t, "edit")
		agree(t, strings.Join(lines, ""))
	})
}
