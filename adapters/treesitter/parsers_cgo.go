//go:build cgo

package treesitter

import "github.com/outlinemcp/outline-mcp/adapters/treesitter/internal/language"

// Available says whether this build has parsers, which need cgo.
const Available = true

func parserFor(path string) (_ parser, scheme string) {
	if l := language.ForPath(path); l != nil {
		return l, l.Scheme
	}
	return nil, ""
}
