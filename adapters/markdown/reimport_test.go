package markdown_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

const abc = "# A\na\n# B\nb\n# C\nc\n"

func imported(t *testing.T, text string) *desk {
	d := newDesk(t)
	d.importText(text)
	return d
}

func (d *desk) importText(text string) {
	d.t.Helper()
	d.importFiles(files{"f.md": text})
}

func TestReimportRecordsOnlyWhatDiffers(t *testing.T) {
	for text, shape := range map[string]string{
		"# A\na\n# B\nnew\n# C\nc":       "f(A B C)",
		"# N\nn\n" + abc:                 "f(N A B C)",
		"# A\na\n# N\n# B\nb\n# C\nc":    "f(A N B C)",
		"# C\nc\n# A\na\n# B\nb":         "f(C A B)",
		"# A\na\n# Renamed\nb\n# C\nc\n": "f(A Renamed C)",
		"# A\na\n# C\nc":                 "f(A B† C)",
	} {
		d := imported(t, abc)
		first := d.Book
		d.importText(text)
		equal(t, d.shape(), shape)
		equal(t, len(d.changes), 1)
		for n := range first.Nodes() {
			equal(t, d.Node(n.ID) != nil, true)
		}
	}
}

func TestRepeatedHeadingsKeepTheirIdsWhenOneIsInserted(t *testing.T) {
	d := imported(t, "# E\none\n# E\ntwo")
	one := d.titled("E").ID
	d.importText("# E\nzero\n# E\none\n# E\ntwo")
	equal(t, d.Node(one).Body, "one")
	equal(t, d.Number(one), "1-2")
}

func TestRenamingAFileOrTheTopHeadingKeepsTheIdsBelow(t *testing.T) {
	d := imported(t, "# Old\n## Rule\ntext")
	rule := d.titled("Rule").ID
	d.importFiles(files{"sub/g.md": "# New\n## Rule\ntext"})
	equal(t, d.shape(), "f†(Old†) sub(g(New(Rule)))")
	equal(t, d.titled("Rule").ID, rule)
}

func TestAnEditedRuleKeepsItsIdWhenTheHeadingAboveIsRenamed(t *testing.T) {
	d := imported(t, "# Rules\nintro\n## Naming\nshort")
	d.update("Naming", inject)
	d.importText("# Team rules\nintro\n## Naming\nshorter")
	equal(t, d.shape(), "f(Team rules(Naming))")
	equal(t, d.Injected()[0].Body, "shorter")
}

func TestAnInjectedRuleStaysInjectedAndFollowsItsSource(t *testing.T) {
	d := imported(t, abc)
	d.update("B", inject)
	d.importText(abc)
	equal(t, len(d.changes), 0)
	d.importText("# A\na\n# B\nbetter\n# C\nc")
	equal(t, d.Injected()[0].Body, "better")
	equal(t, d.kept(), "")
}

func TestNodesEditedInTheBookAreLeftAloneAndReported(t *testing.T) {
	d := imported(t, abc)
	for _, title := range []string{"A", "B", "C"} {
		d.update(title, book.Patch{Body: new("mine")})
	}
	changed := files{"f.md": "# A\na\n# B\ntheirs"}
	d.importFiles(changed)
	equal(t, len(d.changes), 0)
	equal(t, d.kept(), "A: edited in the book; B: edited in the book and in the source; C: gone from the source, but edited in the book")
	if text := d.report.Text(d.Book, nil, false, 1); !strings.Contains(text, `1-1. "A"`) || !strings.Contains(text, "and 2 more") {
		t.Error(text)
	}
	d.importWith(changed, mdimport.Options{Force: true})
	equal(t, d.shape()+d.titled("A").Body+d.titled("B").Body, "f(A B C†)atheirs")
}

func TestPropertiesMergeKeyByKey(t *testing.T) {
	d := imported(t, "---\nalwaysApply: true\ngone: 1\nboth: 1\ntheirs: 1\n---\n")
	d.update("f", book.Patch{SetProperties: map[string]string{"both": "mine", "own": "x"}, RemoveProperties: []string{"inject"}})
	d.importText("---\nalwaysApply: true\nboth: 2\ntheirs: 2\n---\n")
	equal(t, fmt.Sprint(d.titled("f").Properties), "map[alwaysApply:true both:mine own:x theirs:2]")
	equal(t, d.kept(), "f: edited in the book and in the source")
}

func TestMovesInTheBookSurvive(t *testing.T) {
	d := imported(t, abc)
	d.move("C", d.titled("f").ID, 0)
	d.move("B", book.Root, 0)
	d.importText(abc)
	equal(t, len(d.changes), 0)
	d.importText("# A\na\n# N\nn\n# B\nnew\n## Under\n# C\nc")
	equal(t, d.shape(), "B(Under) f(C A N)")
	equal(t, d.titled("B").Body, "new")
}

func TestOpposingMovesMakeNoCycle(t *testing.T) {
	d := imported(t, abc)
	d.move("A", d.titled("B").ID, 0)
	d.importText("# A\na\n## B\nb\n# C\nc")
	equal(t, d.shape(), "f(B(A) C)")
}

func TestWhatVanishedIsArchivedAndRevivedWhenItReturns(t *testing.T) {
	d := imported(t, abc)
	d.update("A", book.Patch{Status: book.Draft})
	d.update("B", book.Patch{Status: book.Archived})
	d.importText("# C\nc")
	equal(t, d.shape(), "f(A† B† C)")
	equal(t, d.report.Archived, 1)
	d.importText(abc)
	equal(t, d.shape(), "f(A B† C)")
	equal(t, d.titled("A").Status, book.Draft)
	equal(t, [2]int{d.report.Revived, d.report.Created}, [2]int{1, 0})
}

func TestWhatReturnsIsNotLeftUnderAnArchivedNode(t *testing.T) {
	d := imported(t, abc)
	d.move("A", d.titled("B").ID, 0)
	d.importText("# C\nc")
	d.importText("# A\na\n# C\nc")
	equal(t, d.shape(), "f(B† A C)")
}

func TestVanishingHidesNothingThatTheBookWants(t *testing.T) {
	d := imported(t, abc)
	d.create(d.titled("A").ID, "Mine", "")
	d.importText("# C\nc")
	equal(t, d.shape(), "f(A(Mine) B† C)")
	equal(t, d.kept(), "A: gone from the source, but has nodes under it that stay")
	d.update("B", book.Patch{Status: book.Active})
	d.importText("# C\nc")
	equal(t, d.shape(), "f(A(Mine) B C)")
}

func TestLinksFollowTheSourceAndKeepTheBooksOwn(t *testing.T) {
	d := newDesk(t)
	notes := files{"a.md": "[[b]] [[c]] [[e]]", "b.md": "b", "c.md": "c", "d.md": "d"}
	d.importFiles(notes)
	must(t, d.try(func(e *book.Editor) error {
		if _, err := e.Unlink(d.titled("a").ID, d.titled("c").ID, ""); err != nil {
			return err
		}
		_, err := e.Link(d.titled("a").ID, d.titled("d").ID, "see_also")
		return err
	}))
	notes["a.md"], notes["e.md"] = "[[c]] [[e]]", "e"
	d.importFiles(notes)
	equal(t, d.linksOf("a"), "d, e")
}

func TestOneNameUnderTwoParentsIsTwoSources(t *testing.T) {
	d := newDesk(t)
	p, q := d.create(book.Root, "P", ""), d.create(book.Root, "Q", "")
	d.importWith(files{"f.md": "# A"}, mdimport.Options{Parent: p})
	d.importText("# A\n# B\nb")
	equal(t, d.shape(), "P(f(A B)) Q")
	d.importWith(files{"f.md": "# Z"}, mdimport.Options{Parent: q})
	equal(t, d.shape(), "P(f(A B)) Q(f(Z))")

	source, err := markdown.Reader{}.ReadText("notes", "")
	must(t, err)
	refused(t, d.merge(source, mdimport.Options{}), "2 different parents")
}

func TestAnImportThatWasMovedIsFoundUnderItsNewParent(t *testing.T) {
	d := imported(t, abc)
	p := d.create(book.Root, "P", "")
	d.move("f", p, book.Last)
	d.importWith(files{"f.md": abc, "g.md": ""}, mdimport.Options{Parent: p})
	equal(t, d.shape(), "P(f(A B C) g)")
}

func TestAModelCannotImportOverProtectedNodes(t *testing.T) {
	d := imported(t, abc)
	d.update("f", book.Patch{SetProperties: map[string]string{"protected": "true"}})
	for _, text := range []string{"# A\nnew\n# B\nb\n# C\nc", abc + "# D", "# A\na"} {
		source, err := markdown.Reader{}.ReadPath(t.Context(), files{"f.md": text}.fs(), "notes", mdimport.ReadOptions{})
		must(t, err)
		e := d.Edit(book.Actor{Guarded: true}, d.now)
		_, err = mdimport.Merge(e, source, mdimport.Options{Force: true})
		must(t, err)
		_, _, err = e.Finish()
		refused(t, err, "protected")
	}
}

func BenchmarkImport(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		notes := files{}
		for i := range count / 10 {
			notes[fmt.Sprintf("note %d.md", i)] = strings.Repeat(fmt.Sprintf("## Part\nSee [[note %d]].\n", i/2), 9)
		}
		b.Run(fmt.Sprint(count, " nodes, twice"), func(b *testing.B) {
			for b.Loop() {
				newDesk(b).importFiles(notes)
			}
		})
	}
}
