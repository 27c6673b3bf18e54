//go:build cgo

package treesitter

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

func projectOf(t *testing.T, names string) *project {
	t.Helper()
	files := map[string]string{}
	for name := range strings.FieldsSeq(names) {
		files[name] = ""
	}
	return newProject(t, files)
}

// finds checks the files that each pattern lists; "!" marks one that was skipped.
func (p *project) finds(dir string, cases map[string]string) {
	p.t.Helper()
	for pattern, want := range cases {
		matches, err := p.source.Read(p.t.Context(), dir, []string{pattern}, code.WithSyntax)
		must(p.t, err)
		var got []string
		for _, file := range matches[0].Files {
			if file.Parsed == nil {
				file.Path += "!"
			}
			got = append(got, file.Path)
		}
		slices.Sort(got)
		if strings.Join(got, " ") != want || (want == "") != (matches[0].Err != nil) {
			p.t.Errorf("%s found %v (%v), want %s", pattern, got, matches[0].Err, want)
		}
	}
}

func TestGlobs(t *testing.T) {
	p := projectOf(t, "a.ts b.js ab.ts a.spec.ts f1.go f2.go f3.go notes.txt .dot.ts .hid/h.ts src/c.ts src/deep/d.py src/README.md [id]/p.ts (grp)/q.ts 晴/雨.ts")
	p.finds("", map[string]string{
		"*.ts":                "a.spec.ts a.ts ab.ts",
		"?.{ts,js}":           "a.ts b.js",
		"{src/{c,x},a}.ts":    "a.ts src/c.ts",
		"f{1..2}.go":          "f1.go f2.go",
		"f[!1].go":            "f2.go f3.go",
		"@(a|b).*s":           "a.spec.ts a.ts b.js",
		"+(a|b).ts":           "a.ts ab.ts",
		"!(*.spec).ts":        "a.ts ab.ts",
		"**/*.py":             "src/deep/d.py",
		"**/**/deep/**/*.py":  "src/deep/d.py",
		"src/**":              "src/README.md! src/c.ts src/deep/d.py",
		"src":                 "src/c.ts src/deep/d.py",
		"./src/../src/deep/":  "src/deep/d.py",
		"**/h.ts":             "",
		".hid/*":              ".hid/h.ts",
		".*.ts":               ".dot.ts",
		"[id]/*.ts":           "[id]/p.ts",
		`\(grp\)/*.ts`:        "(grp)/q.ts",
		"?/?.ts":              "晴/雨.ts",
		"notes.txt":           "notes.txt!",
		"A.ts":                "",
		"!a.ts":               "",
		"a.ts/*":              "",
		"":                    "",
		"@(a":                 "",
		"{1..99999999}":       "",
		p.path("src") + "/*s": "src/c.ts",
	})
	p.finds("src", map[string]string{"*.ts": "c.ts", "../b.js": filepath.ToSlash(p.path("b.js"))})
	p.finds("", map[string]string{strings.Repeat("{a,b}", 40): ""})
}

func TestGitignore(t *testing.T) {
	p := projectOf(t, ".git/HEAD a.go a.gen.go keep.gen.go top.go out/x.go out/x.gen.go lib/top.go lib/b.gen.go lib/own.go lib/out.go lib/tmp/t.go lib/tmp/keep.go {x}.go")
	p.write(".gitignore", "# generated\r\n*.gen.go\r\n!keep.gen.go\n/top.go\nout*/\nlib/tmp/**\n!lib/tmp/keep.go\n{x}.go  \n")
	p.write("lib/.gitignore", "own.go\n")
	p.finds("", map[string]string{
		".":          "a.go keep.gen.go lib/out.go lib/tmp/keep.go lib/top.go",
		"lib/*.go":   "lib/out.go lib/top.go",
		"a.gen.go":   "a.gen.go",
		"out":        "out/x.gen.go out/x.go",
		"**/out/x.*": "out/x.gen.go out/x.go",
	})
	p.finds("lib", map[string]string{"*.go": "out.go top.go"})
	contains(t, p.signatures("lib/o?n.go"), "No files found", ".gitignore")
}

func TestBuildFoldersAreSkippedAloudUnlessNamed(t *testing.T) {
	p := projectOf(t, "a.ts node_modules/m/i.ts node_modules/m/node_modules/n/j.ts dist/d.ts go/build/b.go")
	p.finds("", map[string]string{
		".":               "a.ts dist! go/build!",
		"go/build":        "go/build/b.go",
		"**/build/*.go":   "dist! go/build/b.go",
		"node_modules/m":  "node_modules/m/i.ts",
		"**/nothing.here": "",
	})
}

func TestNothingOutsideTheRootIsRead(t *testing.T) {
	outer := newProject(t, map[string]string{"secret.ts": "function secret() {}", "root-sibling/s.ts": "function secret() {}", "root/in.ts": "function inside() {}"})
	must(t, os.Symlink("../secret.ts", outer.path("root/file.ts")))
	must(t, os.Symlink(outer.dir, outer.path("root/folder")))
	must(t, os.Symlink("in.ts", outer.path("root/near.ts")))
	p := &project{t: t, dir: outer.path("root"), source: confined(t, outer.path("root"))}
	for _, pattern := range []string{"../secret.ts", "../*.ts", outer.path("secret.ts"), outer.path("root-sibling"), "file.ts", "folder/*", "{..,x}/secret.ts", "**/*", "."} {
		text := p.signatures(pattern)
		lacks(t, text, "secret()")
		contains(t, text, "outside the code root")
	}
	contains(t, p.signatures("near.ts", outer.path("root/in.ts")), "near.ts (1L)\n  1 function inside()", "in.ts (1L)")
	for _, dir := range []string{"..", outer.dir, "folder"} {
		if _, err := p.source.Read(t.Context(), dir, []string{"*"}, code.WithSyntax); !errors.Is(err, fault.Forbidden) {
			t.Errorf("cwd %s: %v", dir, err)
		}
	}
	for _, target := range []string{"../secret.ts", "file.ts#secret", "folder/secret.ts", outer.path("secret.ts")} {
		if _, err := code.NewAnchors(p.source).Resolve(t.Context(), []string{target}); err == nil {
			t.Errorf("%s was anchored", target)
		}
	}
	p.source = unconfined(t, p.dir)
	contains(t, p.signatures("../secret.ts"), "secret()")
}

func TestIgnoreRulesAreThoseOfGit(t *testing.T) {
	p := projectOf(t, "a.go a1.go aZ.go b_.go b-.go bx.go c.go cc.go local.go kept.go sub/local.go sub/top.go top.go")
	runGit(t, p.dir, "init")
	p.write(".git/info/exclude", "local.go\nkept.go\n/top.go\n")
	p.write(".gitignore", "a[[:digit:][:upper:]].go\nb[[:punct:]].go\nc[![:space:]].go\n!kept.go\n")
	listed := strings.Fields(runGit(t, p.dir, "ls-files", "--others", "--exclude-standard", "*.go"))
	p.finds("", map[string]string{".": strings.Join(listed, " ")})
	p.finds("sub", map[string]string{"*.go": "top.go"})
	if searched, _ := p.source.Inventory(t.Context(), ".", 100); !slices.Equal(slices.Sorted(slices.Values(searched))[1:], listed) {
		t.Errorf("moved code is looked for in %v, want .gitignore and %v", searched, listed)
	}
}
