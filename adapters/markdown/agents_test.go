package markdown_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
)

var inject = book.Patch{SetProperties: map[string]string{"inject": "true"}}

func rules(t *testing.T) *desk {
	d := newDesk(t)
	d.create(book.Root, "Test first", "Run the tests.\n<!-- outline-mcp:end -->\n```\nopen fence")
	d.create(book.Root, "Not a rule", "private")
	d.update("Test first", inject)
	return d
}

func TestAgentsExportTouchesOnlyItsBlock(t *testing.T) {
	d := rules(t)
	block := markdown.RuleBlock(d.Book)
	if !strings.Contains(block, "## Test first\n\nRun the tests.") || strings.Contains(block, "private") {
		t.Fatal(block)
	}
	const old = "<!-- outline-mcp:begin -->\nold\n<!-- outline-mcp:end -->\n"
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for before, after := range map[string]string{
		"":                                  block,
		"# Mine":                            "# Mine\n\n" + block,
		"a  \n" + old + "\n\nz":             "a  \n" + block + "\n\nz",
		"\ufeff" + crlf(old+"z\n") + "y\n":  "\ufeff" + crlf(block+"z\n") + "y\n",
		"```\n" + old + "```\n":             "```\n" + old + "```\n\n" + block,
		strings.TrimSuffix("a\n"+old, "\n"): strings.TrimSuffix("a\n"+block, "\n"),
	} {
		folder := t.TempDir()
		writeFile(t, folder, "AGENTS.md", before)
		for _, wantChange := range []bool{true, false} {
			changed, err := markdown.WriteAgents(d.Book, filepath.Join(folder, "AGENTS.md"))
			must(t, err)
			equal(t, changed, wantChange)
			equal(t, readFile(t, folder, "AGENTS.md"), after)
		}
	}
}

func TestAgentsExportRefusesAFileItWouldDamage(t *testing.T) {
	for text, cause := range map[string]string{
		"<!-- outline-mcp:begin -->\nmy own text\n": "markers",
		"```\nunclosed":      "code fence",
		"\xff\xfe#\x00 \x00": "UTF-8",
	} {
		folder := t.TempDir()
		writeFile(t, folder, "AGENTS.md", text)
		_, err := markdown.WriteAgents(rules(t).Book, filepath.Join(folder, "AGENTS.md"))
		refused(t, err, "AGENTS.md", cause)
		equal(t, readFile(t, folder, "AGENTS.md"), text)
	}
}

func TestExportedRulesAreNotImportedBack(t *testing.T) {
	d, folder := rules(t), t.TempDir()
	writeFile(t, folder, "AGENTS.md", "# Mine\ntext")
	d.importFolder(folder)
	_, err := markdown.WriteAgents(d.Book, filepath.Join(folder, "AGENTS.md"))
	must(t, err)
	d.importFolder(folder)
	equal(t, len(d.changes), 0)
}

func TestAgentsExportDoesNotRepeatTheFilesOwnRules(t *testing.T) {
	const own = "Read this first.\r\n\r\n# Project\r\n\r\n## Tests\r\nRun them.\r\n\r\n### Never skip one\r\n\r\nDeploys\r\n-------\r\nFrom main."
	d, folder := newDesk(t), t.TempDir()
	file := filepath.Join(folder, "AGENTS.md")
	writeFile(t, folder, "AGENTS.md", own)
	d.importFolder(folder)
	changed, err := markdown.WriteAgents(d.Book, file)
	must(t, err)
	equal(t, changed, false)

	d.update("Deploys", book.Patch{Body: new("From a tag.")})
	d.create(book.Root, "Linters", "Run them.")
	d.update("Linters", inject)
	for _, wantChange := range []bool{true, false} {
		changed, err = markdown.WriteAgents(d.Book, file)
		must(t, err)
		equal(t, changed, wantChange)
	}
	_, block, _ := strings.Cut(strings.ReplaceAll(readFile(t, folder, "AGENTS.md"), "\r", ""), "not here. -->\n\n")
	equal(t, block, "## AGENTS\n\n### Project\n\n#### Deploys\n\nFrom a tag.\n\n## Linters\n\nRun them.\n\n<!-- outline-mcp:end -->\n")
}
