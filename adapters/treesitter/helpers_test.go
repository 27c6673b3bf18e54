package treesitter

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
)

// project is a folder of source files, with a Source confined to it.
type project struct {
	t      testing.TB
	dir    string
	source *Source
}

func newProject(t testing.TB, files map[string]string) *project {
	t.Helper()
	p := &project{t: t, dir: t.TempDir()}
	for name, text := range files {
		p.write(name, text)
	}
	p.source = confined(t, p.dir)
	return p
}

func confined(t testing.TB, dir string) *Source {
	t.Helper()
	source, err := Confined(dir)
	must(t, err)
	t.Cleanup(func() { must(t, source.Close()) })
	return source
}

func unconfined(t testing.TB, dir string) *Source {
	t.Helper()
	source, err := Unconfined(dir)
	must(t, err)
	return source
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) write(name, text string) {
	p.t.Helper()
	must(p.t, os.MkdirAll(filepath.Dir(p.path(name)), 0o750))
	must(p.t, os.WriteFile(p.path(name), []byte(text), 0o600))
}

func (p *project) outline(request code.Request) string {
	p.t.Helper()
	result, err := code.Outline(p.t.Context(), p.source, request)
	must(p.t, err)
	return result.Text + result.Failures
}

func (p *project) signatures(patterns ...string) string {
	p.t.Helper()
	return p.outline(code.Request{Patterns: patterns, Format: code.Signatures})
}

func (p *project) anchor(target string) book.Anchor {
	p.t.Helper()
	anchors, err := code.NewAnchors(p.source).Resolve(p.t.Context(), []string{target})
	must(p.t, err)
	return anchors[0]
}

func (p *project) state(anchor book.Anchor) code.State {
	return code.NewAnchors(p.source).State(p.t.Context(), anchor)
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%.3000s", part, text)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("unwanted %q in:\n%.3000s", part, text)
		}
	}
}
