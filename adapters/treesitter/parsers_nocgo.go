//go:build !cgo

package treesitter

// Available says whether this build has parsers, which need cgo.
const Available = false

func parserFor(string) (_ parser, scheme string) { return nil, "" }

func familyOf(string) string { return "" }
