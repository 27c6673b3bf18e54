package markdown_test

import (
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

func (d *desk) reportText() string { return d.report.Text(d.Book, d.changes, false, math.MaxInt) }

func TestTextOfOtherDialectsStaysText(t *testing.T) {
	for name, text := range map[string]string{
		"TOML front matter": "+++\ntitle = \"Backups\"\n# set before launch\ndraft = true\n+++\n\nRun them nightly.",
		"formula":           "$$\na\n=\nb\n\n# c\n$$",
		"LaTeX formula":     "\\[\na\n=\nb\n\\]\n\n\\begin{equation}\na\n=\nb\n\\end{equation}",
		"escaped bracket":   "\\[not a formula]",
		"Jekyll":            "{% highlight sh %}\n# a\n{% endhighlight %}\n\n{% comment %}\n# b\n{% endcomment %}",
		"Hugo":              "{{< highlight sh >}}\n# a\n{{< /highlight >}}",
		"comment":           "%%\n# Hidden\n\nwords\n---\n%%",
		"comment, mid-line": "Seen %%\n# Hidden\n%%",
		"MDX comment":       "{/*\n# Hidden\n*/}",
		"table, then rule":  "| a | b |\n|---|:-:|\n| 1 | 2 |\n---",
		"between two rules": "---\n\nNote: call first.\n\n---",
		"closed on a line":  "$$x$$ and %%y%%\n\n```mermaid\n%%\n```",
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.importFiles(files{"f.md": text + "\n\n# After\n100%% or $$5 \\]"})
			equal(t, d.shape(), "f(After)")
			equal(t, d.titled("f").Body, text)
			equal(t, len(d.titled("f").Properties), 0)
		})
	}
}

func TestAnOpeningRuleIsNotAlwaysFrontMatter(t *testing.T) {
	d := newDesk(t)
	d.importFiles(files{
		"diary.md": "---\n# Monday\nTodo: call the vendor\n\n---\n# Tuesday\nRest.",
		"rule.md":  "---\n# why\nalwaysApply: true\n\n---\ntext", "book.md": "---\nAuthor: Le Guin\n---\ntext",
	})
	equal(t, d.shape(), "book diary(Monday Tuesday) rule")
	equal(t, d.titled("Monday").Body, "Todo: call the vendor\n\n---")
	equal(t, d.titled("rule").Properties["inject"]+d.titled("book").Properties["Author"], "trueLe Guin")
}

func TestLogseqPages(t *testing.T) {
	d := newDesk(t)
	d.importFiles(files{
		"Ops___Backups.md": "alias:: Saves, [[Copies]]\ntags:: ops\n\n- ## Nightly\n\t- runs at two", "Why%3F.md": "", "100% done.md": "",
		"x.md": "title:: C: drive\n- text", "Start.md": "- see [[Ops/Backups]] and [[Saves]], [[copies]], [[Why?]], [[C: drive]]",
	})
	equal(t, d.shape(), "100% done Ops/Backups Start Why? C: drive")
	equal(t, maps.Equal(d.titled("Ops/Backups").Properties, map[string]string{"alias": "Saves, [[Copies]]", "tags": "ops"}), true)
	equal(t, d.linksOf("Start"), "Ops/Backups, Why?, C: drive")
	equal(t, d.report.Unresolved, 0)
}

func TestMoreWaysToLink(t *testing.T) {
	d := newDesk(t)
	d.importFiles(files{
		"Start.md":      "[pumps](Pump%20Notes.md) [a](plant/valves.mdx#v) ![[photo.png]] ![p](img/photo.png)\n\nSee @plant/care.md, not `@x.md` or @types/node.\n\n@package.json",
		"img/photo.png": "", "package.json": "", "plant/Pump Notes.md": "", "plant/care.md": "", "plant/valves.mdx": "## Valves {#v}\n<Note>Shut.</Note>",
	})
	equal(t, d.linksOf("Start"), "Pump Notes, Valves, care")
	equal(t, [2]int{d.report.Unresolved, d.report.Attachments}, [2]int{0, 2})
	equal(t, strings.Count(d.reportText(), " includes @"), 1)
	equal(t, strings.Contains(d.reportText(), "Start.md includes @package.json"), true)
}

func TestLinksAsAPublishedSiteHasThem(t *testing.T) {
	for link, want := range map[string]string{
		"setup.html": "setup", "../setup/": "setup", "/guide/setup.html#old": "Old", "/docs/guide/setup/#esc": "Escaped", "/docs/guide/setup.md": "setup",
		"setup.md#attr": "Classed", "setup.md#mdx": "Commented", "setup.md#120---may": "[1.2.0](https://a.example/v1) - May",
		"../setup.md": "", "/blog/guide/setup": "", "/": "",
	} {
		d := newDesk(t)
		d.importFiles(files{
			"guide/start.md": "[a](" + link + ")",
			"guide/setup.md": "# Old {: #old}\n# Escaped \\{#esc}\n# Classed {#attr .wide lang=en}\n# Commented {/* #mdx */}\n# [1.2.0](https://a.example/v1) - May",
		})
		equal(t, link+" "+d.linksOf("start"), link+" "+want)
	}
}

func TestAListGivesOneValueHoweverItIsSpelt(t *testing.T) {
	for _, list := range []string{" [ops, db]", ` [ "ops",'db', ] # two`, " [\n  ops,\n  db\n]", "\n  - ops\n  - db", "\n- ops # first\n\n# then\n- 'db'", " >-\n  ops,\n  db", " >2-\n  ops,\n  db", " ops,\n  db", "\n  - ops\n  -\n  - db\n  - ", " \"ops,\n  db\""} {
		d := newDesk(t)
		d.importFiles(files{"f.md": "---\ntags:" + list + "\nup: [[Other]]\n---\n"})
		n := d.titled("f")
		equal(t, n.Properties["tags"]+" "+n.Properties["up"], "ops, db [[Other]]")
		for tag, want := range map[string]bool{"ops, db": true, "db": true, "#ops": true, "op": false, "": false} {
			equal(t, n.HasProperties(map[string]string{"tags": tag}), want)
		}
	}
}

func TestEveryUnreadableFileIsNamedAndTheRestCanComeIn(t *testing.T) {
	d, source := newDesk(t), files{"a.md": "Fine.", "old/b.md": "# B\ncafé", ".cursorrules": "Be brief."}
	d.importFiles(source)
	source["a.md"], source["old/b.md"], source["big.md"] = "Finer.", "caf\xe9", strings.Repeat("x", book.MaxBodyBytes+1)
	_, err := markdown.Reader{}.ReadPath(t.Context(), source.fs(), "notes", mdimport.ReadOptions{})
	refused(t, err, "2 files", "old/b.md", "UTF-8", "big.md", "1 MiB")

	rest, err := markdown.Reader{}.ReadPath(t.Context(), source.fs(), "notes", mdimport.ReadOptions{SkipUnreadable: true})
	must(t, err)
	must(t, d.merge(rest, mdimport.Options{}))
	equal(t, d.shape()+" "+d.titled("a").Body, ".cursorrules a old(b(B)) Finer.")
	equal(t, strings.Contains(d.reportText(), "Skipped:\n  big.md") && strings.Contains(d.reportText(), "old/b.md"), true)
}
