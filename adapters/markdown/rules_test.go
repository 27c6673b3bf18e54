package markdown_test

import (
	"context"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// importAt imports a file or folder of a disk as the command line does.
func (d *desk) importAt(disk files, name string) {
	d.t.Helper()
	fsys := disk.fs()
	exists := func(name string) bool {
		_, err := fsys.Stat("notes" + name)
		return err == nil
	}
	d.twice(func() {
		source, err := markdown.Reader{}.ReadPath(context.Background(), fsys, "notes/"+name, mdimport.ReadOptions{FullPath: "/" + name})
		must(d.t, err)
		source.Site = mdimport.Locate("/"+name, exists)
		must(d.t, d.merge(source, mdimport.Options{}))
	})
}

func TestRuleFilesStayWholeAndApplyAsInTheirClients(t *testing.T) {
	const text = "# Queue jobs\n\nEvery job must be safe to [run](#twice) twice.\n\n## Twice\nYes."
	for _, c := range []struct{ name, front, inject, appliesTo string }{
		{"r.mdc", "alwaysApply: true\nglobs: *.go", "true", ""},
		{"r.md", "alwaysApply: True # for now", "true", ""},
		{"r.mdc", "alwaysApply: true\ninject: false", "false", ""},
		{"r.mdc", "globs: **/*.go,*.{ts,tsx}\nalwaysApply: false", "", "**/*.go, *.{ts,tsx}"},
		{"r.mdc", `globs: ["a/**", 'b/*.{c,h}', **/*.go]`, "", "a/**, b/*.{c,h}, **/*.go"},
		{"r.mdc", `globs: "a/**", "b/**"`, "", "a/**, b/**"},
		{"r.mdc", "globs:\ndescription: on request", "", ""},
		{"r.mdc", "globs: []", "", ""},
		{"r.mdc", "", "", ""},
		{"r.instructions.md", "applyTo: '**'", "true", ""},
		{"r.instructions.md", `applyTo: "**/*.ts,**/*.tsx" # web`, "", "**/*.ts, **/*.tsx"},
		{"r.md", "trigger: always_on", "true", ""},
		{"r.md", "trigger: manual\nglobs: *.go", "", ""},
		{"r.md", "inclusion: always", "true", ""},
		{"r.md", "inclusion: fileMatch\nfileMatchPattern: 'web/**'", "", "web/**"},
		{"r.md", "inject: True", "true", ""},
		{"r.md", "applies_to: [a/**, b/**]\nglobs: c", "", "a/**, b/**"},
		{".claude/rules/deep/r.md", "", "true", ""},
		{".claude/rules/r.md", "paths:\n# the API\n  - \"api/**\" # handlers\n\n  - db/*.sql # schema", "", "api/**, db/*.sql"},
		{".kiro/steering/r.md", "", "true", ""},
		{".cursorrules", "", "true", ""},
	} {
		content := text
		if c.front != "" {
			content = "---\n" + c.front + "\n---\n\n" + text
		}
		for _, saved := range []string{content, "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n")} {
			d := newDesk(t)
			d.importAt(files{"p/" + c.name: saved}, "p/"+c.name)
			n := d.Node(d.report.Top[0])
			if d.Len() != 1 || !strings.HasSuffix(n.Body, text) || d.report.Unresolved > 0 || n.Properties["inject"] != c.inject || n.Properties["applies_to"] != c.appliesTo {
				t.Errorf("%s with %q: %s, %q, %q", c.name, c.front, d.shape(), n.Properties, n.Body)
			}
		}
	}
}

func TestANoteThatOnlyLooksLikeARuleIsSplit(t *testing.T) {
	d := newDesk(t)
	d.importFiles(files{"f.md": "---\ntrigger: disk full\npaths:\n  /pets:\n    get: list\n---\n# A"})
	equal(t, d.shape(), "f(A)")
	equal(t, len(d.titled("f").Properties), 2)
}

func TestStandingInstructionsStartInjectedAndTheBookDecidesFromThen(t *testing.T) {
	d, source := newDesk(t), files{"AGENTS.md": "# Build\nUse make.", "vendor/CLAUDE.md": "Theirs."}
	d.importFiles(source)
	equal(t, d.shape(), "AGENTS(Build) vendor(CLAUDE)")
	equal(t, [2]string{d.titled("AGENTS").Properties["inject"], d.titled("CLAUDE").Properties["inject"]}, [2]string{"all", ""})
	must(t, d.try(func(e *book.Editor) error {
		n := *d.titled("AGENTS")
		n.Properties = nil
		return e.Merge([]*book.Node{&n})
	}))
	d.importFiles(source)
	equal(t, len(d.changes)+len(d.report.Kept), 0)
}

func TestSourcesOfOneNameStayApart(t *testing.T) {
	const shared = "\n# Licence\nMIT.\n# Style\nFormat it."
	for name, c := range map[string]struct {
		disk          files
		first, second string
	}{
		"two packages":   {files{"p/api/AGENTS.md": "# Api\nPage." + shared, "p/web/AGENTS.md": "# Web\nNo styles." + shared}, "p/api/AGENTS.md", "p/web/AGENTS.md"},
		"two clients":    {files{"p/.git/HEAD": "", "p/.cursor/rules/a.md": "One.", "p/.claude/rules/a.md": "Two."}, "p/.cursor/rules", "p/.claude/rules"},
		"two projects":   {files{"p/.git": "", "q/.git": "", "p/AGENTS.md": "# Test\nmake", "q/AGENTS.md": "# Test\nnpm"}, "p/AGENTS.md", "q/AGENTS.md"},
		"outside of git": {files{"a/docs/README.md": "One.", "b/docs/README.md": "Two."}, "a/docs/README.md", "b/docs/README.md"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.importAt(c.disk, c.first)
			first := d.Len()
			d.importAt(c.disk, c.second)
			equal(t, [3]int{d.report.Created, d.report.Updated, d.report.Archived}, [3]int{d.Len() - first, 0, 0})
			for name := range c.disk {
				c.disk[name] += " Changed."
			}
			for _, name := range []string{c.first, c.second} {
				d.importAt(c.disk, name)
				equal(t, [3]int{d.report.Created, d.report.Updated, d.report.Archived}, [3]int{0, 1, 0})
			}
		})
	}
}

func TestASourceIsKnownElsewhere(t *testing.T) {
	const text = "# A\none\n# B\ntwo\n# C\n"
	d := newDesk(t)
	d.importAt(files{"me/p/.git": "", "me/p/docs/n.md": text}, "me/p/docs/n.md")
	for _, c := range []struct{ project, name, text string }{
		{"worktree", "docs/n.md", text + "three"},
		{"me/p", "moved/n.md", text + "four"},
		{"you/p", "docs/n.md", "# A\nall\n# B\nis\n# C\nnew"},
	} {
		d.importAt(files{c.project + "/.git": "", c.project + "/" + c.name: c.text}, c.project+"/"+c.name)
		equal(t, d.shape(), "n(A B C)")
	}
}

func TestAnImportWithoutASiteIsKnownByItsContent(t *testing.T) {
	disk := files{"api/AGENTS.md": "# Api\nPage.\n## Tests\nmake", "web/AGENTS.md": "# Web\nNo styles.\n## Tests\nnpm"}
	d := newDesk(t)
	source, err := markdown.Reader{}.ReadText("AGENTS.md", disk["api/AGENTS.md"])
	must(t, err)
	must(t, d.merge(source, mdimport.Options{}))
	d.importAt(disk, "web/AGENTS.md")
	d.importAt(disk, "api/AGENTS.md")
	equal(t, len(d.changes), 0)
	disk["api/AGENTS.md"] = "# Api\nAll\n## Tests\nnew"
	d.importAt(disk, "api/AGENTS.md")
	equal(t, d.shape(), "AGENTS(Api(Tests)) AGENTS(Web(Tests))")
}
