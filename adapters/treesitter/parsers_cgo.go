//go:build cgo

package treesitter

import (
	"cmp"

	"github.com/outlinemcp/outline-mcp/adapters/treesitter/internal/language"
)

// Available says whether this build has parsers, which need cgo.
const Available = true

func parserFor(path string) (_ parser, scheme string) {
	if l := language.ForPath(path); l != nil {
		return l, l.Scheme
	}
	return nil, ""
}

// familyOf is "" for a file with no grammar.
func familyOf(path string) string {
	if l := language.ForPath(path); l != nil {
		return cmp.Or(l.Family, l.Scheme)
	}
	return ""
}
