package delivery_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
)

func TestWhichFilesAGlobTakesIn(t *testing.T) {
	for globs, paths := range map[string]string{
		"*.go":                             "a.go deep/down/a.go -a.go.txt",
		"src/*.ts":                         "src/a.ts -src/deep/a.ts -lib/src/a.ts",
		"src/**/*.{ts,tsx}, docs/":         "src/a.ts src/x/a.tsx docs/x/a.md -src/a.js",
		"./api, /Makefile":                 "api/x/a.go Makefile -web/api/a.go -web/Makefile",
		"src/*":                            "src/a -src/x/a",
		`"*.go", '!*_test.go'`:             "a.go -a_test.go",
		"app/[id]/page.tsx":                "app/[id]/page.tsx -app/other/page.tsx",
		"*.md\n*.txt":                      "a.md a.txt",
		"ドキュメント/**":                        "ドキュメント/a.md -a.md",
		strings.Repeat("{,}", 60) + "a, c": "-a -b c",
		"{unclosed":                        "-unclosed",
		"**":                               "a .hidden/b",
	} {
		b := outline("team", "Rule | Text. | applies_to="+globs)
		for path := range strings.FieldsSeq(paths) {
			path, excluded := strings.CutPrefix(path, "-")
			if given := delivery.Deliver(t.Context(), read(path, b)).Text != ""; given == excluded {
				t.Errorf("%q for %s: given %t", globs, path, given)
			}
		}
	}
}

func TestAScopedRuleComesWithItsFileAndNotAtTheStart(t *testing.T) {
	team := outline("team", "Go |  | applies_to=*.go", " Errors | Wrap them.", "Draft | No. | applies_to=*.go | status=draft")
	mine := outline("mine", "Tabs | Use them. | applies_to=*.go")
	wantNotes(t, start(t, team, mine).Notes)
	result := delivery.Deliver(t.Context(), read("cmd/main.go", team, mine))
	wantNotes(t, result.Notes, "Go", " Errors", "Tabs")
	contains(t, result.Text, "] (rule for cmd/main.go)\n\n### Errors\n", "] (book: mine) (rule for cmd/main.go)\nUse them.\n")
}

func TestANoteArrivesOnceUnlessItChanged(t *testing.T) {
	b := outline("team", "Refunds use the ledger | Never the gateway. | applies_to=*.go")
	c := &conversation{t: t}
	wantNotes(t, c.deliver(read("a.go", b)).Notes, "Refunds use the ledger")
	copied := outline("other", "Refunds use the ledger | Never the gateway.")
	for _, again := range []delivery.Request{read("b.go", b), prompt("refunds ledger", b), prompt("refunds ledger", copied)} {
		if text := c.deliver(again).Text; text != "" {
			t.Errorf("it came again:\n%s", text)
		}
	}
	e := b.Edit(book.Actor{}, 2)
	must(e.Update(must(b.Resolve("1")).ID, book.Patch{Body: new("Nor the bank.")}))
	contains(t, c.deliver(read("a.go", e.Book())).Text, "Nor the bank.")
}

func TestAPromptGetsThreeNotesWholeAndFiveByTitle(t *testing.T) {
	lines := []string{
		"Ledger refunds",
		" Draft on ledger refunds | No. | status=draft",
		" Archived on ledger refunds | No. | status=archived",
		"  Retired on ledger refunds | No.",
		" Old on ledger refunds | No.",
		"Newer | Text. | supersedes=Old on ledger refunds",
	}
	for i := range 12 {
		lines = append(lines, fmt.Sprintf("Note %d | The ledger has refunds.%s", i, strings.Repeat(" Padding.", i)))
	}
	result := delivery.Deliver(t.Context(), prompt("ledger refunds", outline("team", append(lines, slices.Repeat([]string{"Other | Text."}, 40)...)...)))
	wantNotes(t, result.Notes, "Note 0", "Note 1", "Note 2", "(Note 3)", "(Note 4)", "(Note 5)", "(Note 6)", "(Note 7)")
	whole, named := result.Notes[0], result.Notes[3]
	want := fmt.Sprintf(`[{"book":"team","id":"%s","title":"Note 0","why":"prompt","body":"The ledger has refunds.","drifted":false},`+
		`{"book":"team","id":"%s","title":"Note 3","why":"prompt","drifted":false}]`, whole.Node.ID, named.Node.ID)
	if got := string(must(json.Marshal([]delivery.Note{whole, named}))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func linesOf(file string) []string {
	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile(file)))), "\n")
	return slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "#") })
}

func TestPromptsGetTheNotesThatTheyNeed(t *testing.T) {
	b := outline("meters", linesOf("testdata/meters.notes.txt")...)
	var needed, named, idle, silent float64
	for _, line := range linesOf("testdata/meters.prompts.txt") {
		fields := strings.Split(line, " | ")
		notes := delivery.Deliver(t.Context(), prompt(fields[0], b)).Notes
		for _, title := range fields[1:] {
			needed++
			if slices.ContainsFunc(notes, func(n delivery.Note) bool { return strings.HasPrefix(n.Node.Title, title) }) {
				named++
			}
		}
		if len(fields) == 1 {
			idle++
			if len(notes) == 0 {
				silent++
			}
		}
	}
	t.Logf("named %v of %v needed notes; silent on %v of %v prompts that need none", named, needed, silent, idle)
	if named/needed < 0.45 || silent/idle < 0.88 {
		t.Fail()
	}
}
