package markdown_test

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
)

func TestAPackagesRulesApplyWithinIt(t *testing.T) {
	for frontMatter, want := range map[string]string{
		"globs: src/**/*.ts":                     " notes/src/**/*.ts",
		"globs: notes/src/*.ts, ./lib, /top.ts":  " notes/src/*.ts, notes/lib, notes/top.ts",
		`paths: ["*.{ts,tsx}", "!*.d.ts", gen/]`: " notes/**/*.{ts,tsx}, !notes/**/*.d.ts, notes/**/gen/",
		"alwaysApply: true":                      " notes/**",
		"description: On request":                " ",
		"inject: true":                           "true ",
		"applies_to: api/**":                     " api/**",
	} {
		k := keep(t, t.TempDir(), files{".cursor/rules/a.mdc": "---\n" + frontMatter + "\n---\nA rule.\n"})
		properties := k.layer(".cursor/rules").Nodes[0].Properties
		equal(t, properties["inject"]+" "+properties["applies_to"], want)
	}
}

// layer reads a folder within the book's own as another book.
func (k *kept) layer(name string) *markdown.Contents {
	k.t.Helper()
	options := k.folder.BookFolderOptions
	options.Path = filepath.Join(k.dir, name)
	folder, err := markdown.NewBookFolder(options)
	must(k.t, err)
	contents, err := folder.Read(context.Background())
	must(k.t, err)
	return contents
}
