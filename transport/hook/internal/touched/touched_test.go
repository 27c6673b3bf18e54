package touched

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func newProject(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "odd [name]")
	for _, name := range []string{"Makefile", "main.go", "src/a.go", "src/b.go", "my notes.md", "app/[id]/page.tsx"} {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, nil, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "fix.patch"), []byte("--- a/src/a.go\r\n+++ b/src/a.go\r\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	return dir
}

// describe lists files relative to dir, edited ones first and marked with "!".
func describe(dir string, f Files) string {
	var names []string
	for _, file := range f.All() {
		name := filepath.ToSlash(strings.TrimPrefix(file, dir+string(filepath.Separator)))
		if slices.Contains(f.Edited, file) {
			name = "!" + name
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

func byShell(dir, script string) Files {
	input, _ := json.Marshal(map[string]string{"command": script})
	return ByTool(dir, "Bash", input)
}

var scripts = map[string]string{
	"cat src/a.go Makefile":                         "src/a.go, Makefile",
	"/bin/cat -n ./src/../main.go main.go":          "main.go",
	`cat "my notes.md"`:                             "my notes.md",
	`cat my\ notes.md`:                              "my notes.md",
	"cat 'app/[id]/page.tsx'":                       "app/[id]/page.tsx",
	"cat src/*.go":                                  "src/a.go, src/b.go",
	"cd app && cat ../src/*.go":                     "src/a.go, src/b.go",
	"cat src/{a,b}.go":                              "src/a.go, src/b.go",
	"sed -n '1,80p' src/a.go":                       "src/a.go",
	"sed -ne '/main.go/p' src/a.go":                 "src/a.go",
	"nl -ba src/a.go | sed -n 10,20p":               "src/a.go",
	"head -n 5 main.go; tail -n5 src/b.go":          "main.go, src/b.go",
	"rg -n main.go src/a.go":                        "src/a.go",
	"rg -g '*.go' -A 3 Start src main.go":           "main.go",
	"grep -e a.b -e c.d main.go":                    "main.go",
	`rg "$name" main.go`:                            "main.go",
	"awk -F . '{print $1}' main.go":                 "main.go",
	"wc -l < main.go 2>/dev/null":                   "main.go",
	"cd src && cat a.go":                            "src/a.go",
	"(cd src; cat a.go); cat main.go":               "src/a.go, main.go",
	`echo "$(cat main.go)"`:                         "main.go",
	`bash -lc "cat 'src/a.go'"`:                     "src/a.go",
	"LC_ALL=C timeout 5 env A=b cat main.go":        "main.go",
	"git --no-pager diff origin/main -- main.go":    "main.go",
	"git -C src show HEAD:a.go; cat main.go":        "src/a.go, main.go",
	"Get-Content -Path src/a.go":                    "src/a.go",
	"cat main.go\nif then":                          "main.go",
	"sed -i 's/a.b/c/' src/a.go":                    "!src/a.go",
	"sed -i '' -e 's/a/b/' src/a.go":                "!src/a.go",
	"sed -i.before s/a/b/ src/a.go":                 "!src/a.go",
	"perl -pi -e 's/a/b/' src/a.go":                 "!src/a.go",
	"cat main.go >> src/a.go":                       "!src/a.go, main.go",
	"cat main.go && gofmt -w main.go":               "!main.go",
	"echo x | tee -a main.go":                       "!main.go",
	"cat > src/new.go <<'EOF'\ncat main.go\nEOF":    "!src/new.go",
	"rm -f src/gone.go":                             "!src/gone.go",
	"rm -rf old lib/":                               "!old, !lib",
	"git rm -r old":                                 "!old",
	"mv lib src":                                    "!src/a.go, !src/b.go",
	"git mv lib/src/ .":                             "!src/a.go, !src/b.go",
	"git apply --3way fix.patch":                    "!src/a.go",
	"patch -p 1 -i fix.patch":                       "!src/a.go",
	"patch -p1 < fix.patch":                         "!src/a.go, fix.patch",
	"git mv old.go main.go":                         "!old.go, !main.go",
	"mv a.go src":                                   "!a.go, !src/a.go",
	"cp main.go src/b.go":                           "!src/b.go, main.go",
	"git checkout feature/x -- main.go":             "!main.go",
	"git apply <<'EOF'\n+++ b/main.go\n+x\nEOF":     "!main.go",
	"apply_patch <<'E'\n*** Update File: x.go\nE\n": "!x.go",

	"git apply --check fix.patch":     "",
	"go test ./...":                   "",
	"ls src/a.go && git status":       "",
	"echo cat main.go # cat src/a.go": "",
	"rg -n main.go":                   "",
	"rg --files src":                  "",
	"grep -rn TODO . 2>&1 | head -20": "",
	"cat $FILE src/$name.go":          "",
	`cd "$place" && cat main.go`:      "",
	"git checkout feature/x":          "",
	"show() { cat main.go; }":         "",
	"cat {1..99999999}.go":            "",
	"cat 'unclosed":                   "",
}

func TestShellCommandsNameTheirFiles(t *testing.T) {
	dir := newProject(t)
	for script, want := range scripts {
		if got := describe(dir, byShell(dir, script)); got != want {
			t.Errorf("%q names %q, want %q", script, got, want)
		}
	}
}

func TestAScriptThatNestsTooDeeplyIsNotFollowed(t *testing.T) {
	dir := newProject(t)
	if got := describe(dir, byShell(dir, "cat main.go\n"+strings.Repeat("(", maxScriptBytes-20))); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestACdThatTheClientHasAlreadyMadeIsNotMadeTwice(t *testing.T) {
	dir := newProject(t)
	if got := describe(dir, byShell(filepath.Join(dir, "src"), "cd src && cat a.go")); got != "src/a.go" {
		t.Errorf("got %q", got)
	}
}

func TestToolsNameTheirFiles(t *testing.T) {
	dir := newProject(t)
	patch := `*** Begin Patch\r\n*** Update File: src/a.go\r\n*** Move to: src/c.go\r\n+*** Add File: no.go\r\n+++ b/no.go\r\n*** Delete File: my notes.md\r\n*** End Patch`
	for _, c := range []struct{ tool, input, want string }{
		{"Read", `{"file_path":"main.go","limit":5}`, "main.go"},
		{"Read", `{"file_path":"src"}`, ""},
		{"Read", `{"file_path":"main.go","path":7}`, "main.go"},
		{"Grep", `{"pattern":"x","path":"src"}`, ""},
		{"Grep", `{"pattern":"x","path":"src/a.go"}`, "src/a.go"},
		{"NotebookEdit", `{"notebook_path":"n.ipynb"}`, "!n.ipynb"},
		{"view", `"{\"path\":\"main.go\"}"`, "main.go"},
		{"read_many_files", `{"include":["src/*.go"]}`, "src/a.go, src/b.go"},
		{"multi_replace_string_in_file", `{"replacements":[{"filePath":"main.go"},{"filePath":"src/a.go"}]}`, "!main.go, !src/a.go"},
		{"apply_patch", `{"command":"` + patch + `"}`, "!src/a.go, !src/c.go, !my notes.md"},
		{"apply_patch", `"` + patch + `"`, "!src/a.go, !src/c.go, !my notes.md"},
		{"shell", `{"command":["bash","-lc","cat a.go"],"workdir":"src"}`, "src/a.go"},
		{"run_shell_command", `{"command":"cat b.go","dir_path":"src"}`, "src/b.go"},
		{"mcp__drive__read", `{"path":"main.go"}`, ""},
		{"Edit", `null`, ""},
	} {
		if got := describe(dir, ByTool(dir, c.tool, json.RawMessage(c.input))); got != c.want {
			t.Errorf("%s %s names %q, want %q", c.tool, c.input, got, c.want)
		}
	}
}

func FuzzShellPaths(f *testing.F) {
	for script := range scripts {
		f.Add(script)
	}
	dir := newProject(f)
	f.Fuzz(func(t *testing.T, script string) {
		if strings.ContainsAny(script, "*?[") && (strings.Contains(script, "..") || strings.ContainsAny(script, "~\\$") || strings.Count(script, "/") > 1) {
			t.Skip("a glob that may walk the machine")
		}
		files := byShell(dir, script).All()
		for i, file := range files {
			if !filepath.IsAbs(file) || file != filepath.Clean(file) || strings.ContainsRune(file, 0) || slices.Contains(files[:i], file) {
				t.Errorf("%q names %q", script, files)
			}
		}
		if len(files) > 2*maxFiles {
			t.Errorf("%q names %d files", script, len(files))
		}
	})
}
