package markdown

import (
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

const (
	// mostRuleBytes fit one reply of a hook, beside its heading and the escapes of JSON.
	mostRuleBytes = 8000
	openingTitle  = "Introduction"
)

// splitLongRule splits a rule that is too long for one reply at its headings, and returns
// the line of each part in the file's text. It leaves the rule no body, so that the parts come with it.
func splitLongRule(document *mdimport.Note, text string) (lines []int, wasSplit bool) {
	inject := document.Properties[book.PropertyInject]
	isRule := inject == "true" || inject == book.InjectAll || document.Properties[propertyAppliesTo] != ""
	if !isRule || len(document.Children) > 0 || len(document.Body) <= mostRuleBytes {
		return nil, false
	}
	parts := &mdimport.Note{Path: document.Path}
	if !split(parts, document.Body) || len(parts.Children) == 0 {
		return nil, false
	}
	lines = headingLines(parts, text)
	document.Body, document.References, document.Children = "", nil, parts.Children
	if parts.Body == "" {
		return lines, true
	}
	opening := &mdimport.Note{Path: document.Path, Title: openingTitle, Headings: []string{openingTitle}, Body: parts.Body, References: parts.References}
	for _, part := range parts.Children {
		if slices.Equal(part.Headings, opening.Headings) {
			opening.Occurrence++
		}
	}
	document.Children = slices.Insert(document.Children, 0, opening)
	return slices.Insert(lines, 0, 1), true
}
