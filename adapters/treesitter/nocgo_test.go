//go:build !cgo

package treesitter

import (
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
)

func TestWithoutParsersOnlyFilesAreAnchored(t *testing.T) {
	p := newProject(t, map[string]string{"a.go": "package a\nfunc F() {}"})
	if state := p.state(p.anchor("a.go")); state != code.Fresh {
		t.Errorf("a file is %s", state)
	}
	if state := p.state(book.Anchor{Target: "a.go#F", Scheme: "go-1", Fingerprint: "0"}); state != code.Unknown {
		t.Errorf("a declaration is %s", state)
	}
	text := p.signatures("a.go")
	contains(t, text, "without cgo")
	lacks(t, text, "func F")
}
