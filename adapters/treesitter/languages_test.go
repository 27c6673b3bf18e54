//go:build cgo

package treesitter

import (
	"flag"
	"fmt"
	"go/ast"
	goparser "go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/code"
)

var update = flag.Bool("update", false, "rewrite the expected signatures and fingerprints")

// samples returns a project on testdata/languages, and the files in it.
func samples(t *testing.T) (*project, []code.File) {
	t.Helper()
	p := &project{t: t, dir: "testdata/languages", source: confined(t, "testdata/languages")}
	matches, err := p.source.Read(t.Context(), "", []string{"*"}, code.WithDeclarations)
	must(t, err)
	if len(matches[0].Files) < 12 {
		t.Fatalf("only %d samples", len(matches[0].Files))
	}
	return p, matches[0].Files
}

func eachName(declarations []code.Declaration, visit func(name string, d code.Declaration)) {
	for _, d := range declarations {
		for _, name := range d.Names {
			visit(name, d)
		}
		eachName(d.Members, visit)
	}
}

// The expected output shows each declaration's names where notes would be.
func TestSignaturesOfEveryLanguage(t *testing.T) {
	p, files := samples(t)
	for _, file := range files {
		got := p.outline(code.Request{Patterns: []string{file.Path}, Format: code.Signatures, Notes: func(target string) []string {
			return []string{strings.TrimPrefix(target, file.Path+"#")}
		}})
		lacks(t, got, "# problem")
		matchGolden(t, filepath.Join("testdata/signatures", file.Path+".txt"), got)
	}
}

func matchGolden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		must(t, os.WriteFile(path, []byte(got), 0o600))
	}
	want, err := os.ReadFile(path)
	must(t, err)
	if got != string(want) {
		t.Errorf("%s: got:\n%s\nwant:\n%s", path, got, want)
	}
}

func TestEveryDeclarationCanBeReadAndAnchored(t *testing.T) {
	p, files := samples(t)
	for _, file := range files {
		text, err := os.ReadFile(p.path(file.Path))
		must(t, err)
		moved := newProject(t, map[string]string{file.Path: strings.ReplaceAll(strings.Replace(string(text), "\n", "\n\n\n", 1), "\n", "\r\n")})
		eachName(file.Parsed.Declarations, func(name string, d code.Declaration) {
			contains(t, p.outline(code.Request{Patterns: []string{file.Path}, Symbol: name}), d.Source)
			if state := moved.state(p.anchor(file.Path + "#" + name)); state != code.Fresh {
				t.Errorf("%s#%s is %s after moving down and changing line endings", file.Path, name, state)
			}
		})
	}
}

func TestOtherLanguagesHaveTheSyntaxFormatsToo(t *testing.T) {
	p := newProject(t, map[string]string{"a.py": "import os\n\nclass Tin:\n    def open(self): ...\n"})
	request := code.Request{Patterns: []string{"a.py"}, Format: code.ASCII}
	contains(t, p.outline(request), "a.py\n└─ class_definition: Tin [3:0] :3\n  └─ function_definition: open [4:4] :4\n")
	request.All, request.Depth = true, new(1)
	if got, want := p.outline(request), "\n📁 a.py\n├─ import_statement [1:0]\n└─ class_definition: Tin [3:0] :3\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSignaturesListAllThatGoParserFindsInNetHTTP(t *testing.T) {
	goroot, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	must(t, err)
	dir := filepath.Join(strings.TrimSpace(string(goroot)), "src", "net", "http")
	p := &project{t: t, source: unconfined(t, dir)}
	listed := map[string]bool{}
	file := ""
	for line := range strings.Lines(p.outline(code.Request{Patterns: []string{"."}, Format: code.Signatures, Notes: func(target string) []string { return []string{target} }})) {
		lines, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		if line[0] != ' ' {
			file = lines
		} else if _, name, named := strings.Cut(line[strings.LastIndex(line, "[notes: "):], "#"); named {
			listed[file+" "+strings.TrimSuffix(name, "]\n")+" "+lines] = true
		}
	}
	expected := 0
	must(t, filepath.WalkDir(dir, func(path string, _ os.DirEntry, err error) error {
		relative := filepath.ToSlash(strings.TrimPrefix(path, dir+string(filepath.Separator)))
		if err == nil && strings.HasSuffix(path, ".go") {
			for _, declaration := range goDeclarations(t, path) {
				if expected++; !listed[relative+" "+declaration] {
					t.Errorf("not listed: %s %s", relative, declaration)
				}
			}
		}
		return err
	}))
	if t.Logf("%d functions, methods and types", expected); expected < 2000 {
		t.Error("go/parser found too few")
	}
}

// goDeclarations returns "Type.Method FIRST-LAST" for each function, method and type.
func goDeclarations(t *testing.T, path string) (found []string) {
	t.Helper()
	positions := token.NewFileSet()
	file, err := goparser.ParseFile(positions, path, nil, goparser.SkipObjectResolution)
	must(t, err)
	add := func(name string, n ast.Node) {
		first, last := positions.PositionFor(n.Pos(), false).Line, positions.PositionFor(n.End(), false).Line
		found = append(found, strings.TrimSuffix(fmt.Sprintf("%s %d-%d", name, first, last), fmt.Sprintf("-%d", first)))
	}
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			add(receiverPrefix(d)+d.Name.Name, d)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				if typeSpec, ok := spec.(*ast.TypeSpec); ok && len(d.Specs) == 1 {
					add(typeSpec.Name.Name, d)
				} else if ok {
					add(typeSpec.Name.Name, spec)
				}
			}
		}
	}
	return found
}

func receiverPrefix(function *ast.FuncDecl) string {
	if function.Recv == nil {
		return ""
	}
	for n := range ast.Preorder(function.Recv.List[0].Type) {
		if name, ok := n.(*ast.Ident); ok {
			return name.Name + "."
		}
	}
	return ""
}
