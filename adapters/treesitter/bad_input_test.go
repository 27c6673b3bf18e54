//go:build cgo

package treesitter

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/core/code"
)

func TestEveryBadFileGetsAProblemLine(t *testing.T) {
	const deep = 20_000
	nested := func(open, inner, end string) string {
		return strings.Repeat(open, deep) + inner + strings.Repeat(end, deep)
	}
	cases := map[string][2]string{
		"binary.js":   {"\x7fELF\x00\x01", "binary"},
		"huge.js":     {strings.Repeat(" ", maxParsedBytes+1), "too large"},
		"minified.js": {strings.Repeat("function f(a){return a};", 5000), "minified"},
		"array.js":    {"const a = " + nested("[\n", "", "]\n"), "deeply nested"},
		"blocks.ts":   {nested("{\n", "let a", "}\n"), "deeply nested"},
		"classes.cs":  {strings.Repeat("class A {\n", 150) + strings.Repeat("}\n", 150), "deeply nested"},
		"parens.py":   {"a = " + nested("(\n", "1", ")\n"), "deeply nested"},
		"open.go":     {"package a\nvar a = " + nested("(\n", "", ""), "syntax error"},
		"broken.go":   {"package a\n\nfunc ok() {}\n\nfunc bad( {\n", "syntax error at line 5"},
		"notes.txt":   {"text", `unsupported file type ".txt"`},
	}
	p := newProject(t, map[string]string{"good.go": "package a\nfunc Good() {}"})
	for name, c := range cases {
		p.write(name, c[0])
	}
	must(t, os.Symlink(".", p.path("loop")))
	must(t, os.Symlink("self.js", p.path("self.js")))
	must(t, os.Symlink("gone", p.path("dangling.js")))
	cases["loop"], cases["self.js"], cases["dangling.js"] = [2]string{1: "symlink loop"}, [2]string{1: "unreadable"}, [2]string{1: "unreadable"}
	for _, format := range []code.Format{code.LLMText, code.ASCII, code.Signatures} {
		text := p.outline(code.Request{Patterns: []string{"**/*"}, Format: format})
		contains(t, text, "Good")
		for name, c := range cases {
			_, line, _ := strings.Cut(text, "# problem: "+name+": ")
			if line, _, _ = strings.Cut(line, "\n"); !strings.Contains(line, c[1]) {
				t.Errorf("%s in %s: the problem is %q, want %q", name, format, line, c[1])
			}
		}
	}
	for name, c := range cases {
		if c[0] != "" && p.state(p.anchor(name)) != code.Fresh {
			t.Errorf("%s cannot be anchored as a file", name)
		}
	}
	contains(t, p.signatures("broken.go"), "func ok()")
}

func TestRubySurvivesLongAndManyHeredocs(t *testing.T) {
	name := strings.Repeat("A", 300)
	p := newProject(t, map[string]string{"a.rb": "def before; end\na = <<" + name + "\ntext\n" + name + "\n"})
	contains(t, p.signatures("a.rb"), "def before")
	for last := range 12 {
		p.write("a.rb", "f("+strings.Repeat("<<A, ", 203)+"<<B"+strings.Repeat("B", last)+")\n")
		contains(t, p.signatures("a.rb"), "a.rb")
	}
}

func TestALongAmbiguousExpressionDoesNotOverflowTheStack(t *testing.T) {
	p := newProject(t, map[string]string{"casts.c": "int a = " + strings.Repeat("(a)*", 100_000) + "1;"})
	contains(t, p.signatures("casts.c"), "# problem: casts.c: ")
}

// A file that is half written or badly merged still must not stop the server.
func TestEveryLanguageSurvivesDamagedFiles(t *testing.T) {
	samples, files := samples(t)
	p := newProject(t, nil)
	for _, file := range files {
		text, err := os.ReadFile(samples.path(file.Path))
		must(t, err)
		for cut := 0; cut+9 < len(text); cut += 61 {
			for _, damaged := range []string{string(text[:cut]), string(text[:cut]) + "\xff" + string(text[cut+9:])} {
				p.write(file.Path, damaged)
				lacks(t, p.outline(code.Request{Patterns: []string{file.Path}, Format: code.JSON})+p.signatures(file.Path), "skipped")
				if p.anchor(file.Path).Scheme != p.source.Scheme(file.Path) {
					t.Errorf("not parsed:\n%s", damaged)
				}
			}
		}
	}
}

func TestAPatternThatFindsNothingLeavesTheOthersToAnswer(t *testing.T) {
	p := newProject(t, map[string]string{"a.go": "package a\nfunc A() {}"})
	contains(t, p.signatures("*.zig", "a.go"), "func A()", "--- stderr for *.zig ---\nNo files found matching pattern: *.zig\n")
}

// endsOnceAsked returns a context that passes the first check and ends with it.
func endsOnceAsked(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	return askedContext{ctx, cancel}
}

type askedContext struct {
	context.Context
	cancel context.CancelFunc
}

func (c askedContext) Err() error {
	defer c.cancel()
	return c.Context.Err()
}

func TestCancellingStopsAParseAndSpoilsNothing(t *testing.T) {
	source := strings.Repeat("f(a, [1, 2]);\n", 40_000) + "function last() {}"
	p := newProject(t, map[string]string{"long.js": source})
	// The parser gives an error only if it stopped early, whereas Read also looks at the context afterwards.
	language, _ := parserFor("long.js")
	if _, _, err := language.Outline(endsOnceAsked(t), source, code.WithDeclarations); !errors.Is(err, context.Canceled) {
		t.Fatalf("the parser went on to the end: %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
	defer cancel()
	if _, err := p.source.Read(ctx, "", []string{"long.js"}, code.WithDeclarations); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
	contains(t, p.signatures("long.js"), "function last()")
}

func TestAFileNameCannotForgeALine(t *testing.T) {
	p := newProject(t, map[string]string{filepath.Join("src", "a\n# problem: b.go"): "package a"})
	contains(t, p.signatures("src"), `"src/a\n# problem: b.go" (1L)`)
}
