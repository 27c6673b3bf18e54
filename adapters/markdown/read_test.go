package markdown_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

func TestHeadingsBecomeTheTree(t *testing.T) {
	for name, c := range map[string]struct{ text, shape, title, body string }{
		"preamble":          {"\n  intro  \n\n# A\ntext", "f(A)", "f", "  intro  "},
		"skipped levels":    {"### A\n# B\n#### C\n## D\nd\n", "f(A B(C D))", "D", "d"},
		"setext":            {"A\n===\na\n\nB\nmore\n---\nb\n", "f(A(B more))", "B more", "b"},
		"code fence":        {"# A\n```sh\n# comment\n```\n~~~\n## no\n~~~", "f(A)", "A", "```sh\n# comment\n```\n~~~\n## no\n~~~"},
		"open fence":        {"# A\n```\n# B", "f(A)", "A", "```\n# B"},
		"quote, list, HTML": {"> # A\n\n- # B\n\n<!--\n# C\n-->", "f", "f", "> # A\n\n- # B\n\n<!--\n# C\n-->"},
		"empty heading":     {"#\ntext", "f((untitled))", "(untitled)", "text"},
		"markup stays":      {"  ## `a` **b** ##\nx", "f(`a` **b**)", "`a` **b**", "x"},
		"tag":               {"#tag\n", "f", "f", "#tag"},
		"old Mac line ends": {"# A\rone\rtwo\r", "f(A)", "A", "one\ntwo"},
		"rules, no matter":  {"---\n\nplain words\n\n---\n", "f", "f", "---\n\nplain words\n\n---"},
		"open front matter": {"---\na: b\n\n# A", "f(A)", "f", "---\na: b"},
		"late front matter": {"\n---\na: b\n---\ntext", "f", "f", "text"},
		"link definition":   {"[a]: b\nA\n===\nx", "f(A)", "f", "[a]: b"},
		"our own rules":     {"a\n<!-- outline-mcp:begin -->\n## Rule\n```\n<!-- outline-mcp:end -->\n# B", "f(B)", "f", "a"},
		"a lone marker":     {"<!-- outline-mcp:begin -->\n# B\nb", "f(B)", "B", "b"},
		"markers in code":   {"```\n<!-- outline-mcp:begin -->\n<!-- outline-mcp:end -->\n```", "f", "f", "```\n<!-- outline-mcp:begin -->\n<!-- outline-mcp:end -->\n```"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.importFiles(files{"f.md": c.text})
			equal(t, d.shape(), c.shape)
			equal(t, d.titled(c.title).Body, c.body)
		})
	}
}

func TestOverlongHeadingStaysWholeInTheBody(t *testing.T) {
	d, line := newDesk(t), "# "+strings.Repeat("語", 1200)
	d.importFiles(files{"f.md": line + "\ntext"})
	equal(t, d.titled(strings.Repeat("語", 999)+"…").Body, line+"\n\ntext")
}

func TestFoldersAreSectionsAndTheDepthGrows(t *testing.T) {
	d := newDesk(t)
	d.importFiles(files{
		"b/10 ten.md": "", "b/2 two.MD": "# A\n## B\n### C", "a.mdc": "", "C.md": "",
		".git/x.md": "", ".obsidian/app.json": "", "node_modules/p/README.md": "", "img/a.png": "",
	})
	equal(t, d.shape(), "a b(2 two(A(B(C))) 10 ten) C")
	for title, kind := range map[string]book.Type{"a": book.Content, "b": book.Section, "2 two": book.Section, "B": book.Section, "10 ten": book.Content} {
		equal(t, d.titled(title).Type, kind)
	}
	equal(t, [4]int{d.report.Files, d.report.Skipped, d.report.MaxDepth, d.Head().MaxDepth}, [4]int{4, 4, 5, 5})
}

func TestFrontMatterValuesStayAsTyped(t *testing.T) {
	d := newDesk(t)
	d.importFiles(files{"f.md": "\ufeff" + strings.ReplaceAll(`---
globs: **/*.go
title: 2026-05-26
version: 1.10
color: #fff
url: https://example.com/a: b
"quoted key": "say \"hi\""
path: "C:\Users"
single: 'it''s'
empty:
flow: [a, b]
tags:
- one
- "two"
nested:
  deep:
    - x: 1
text: |
  first

  second
# a comment
title: again
stray line
outline: deep
alwaysApply: true
---
body
`, "\n", "\r\n")})
	want := map[string]string{
		"globs": "**/*.go", "title": "2026-05-26", "version": "1.10", "color": "#fff", "url": "https://example.com/a: b",
		"quoted key": `say "hi"`, "path": `C:\Users`, "single": "it's", "empty": "", "flow": "a, b", "tags": "one, two",
		"nested": "deep:\n  - x: 1", "text": "first\n\nsecond", "outline": "deep", "alwaysApply": "true", "inject": "true",
	}
	if n := d.titled("f"); !maps.Equal(n.Properties, want) {
		t.Errorf("properties = %q", n.Properties)
	}
	equal(t, d.titled("f").Body, "---\n# a comment\ntitle: again\nstray line\n---\n\nbody")
}

func TestFrontMatterOverTheLimitsStaysInTheBody(t *testing.T) {
	front := "long: " + strings.Repeat("x", book.MaxPropertyChars+1) + "\n"
	for i := range 250 {
		front += fmt.Sprintf("k%d: v\n", i)
	}
	d := newDesk(t)
	d.importFiles(files{"f.md": "---\n" + front + "---\n"})
	n := d.titled("f")
	equal(t, len(n.Properties)+strings.Count(n.Body, ": "), 251)
}

func TestUTF16IsRead(t *testing.T) {
	data := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune("# 見出し\r\n本文\r\n")) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	d := newDesk(t)
	d.importFiles(files{"f.md": string(data)})
	equal(t, d.titled("見出し").Body, "本文")
}

func TestLinksBetweenNotes(t *testing.T) {
	for text, want := range map[string]string{
		"[[Target]]":                                 "Target",
		"[[tARGET|shown]] [[Target.md]]":             "Target",
		"![[Target#Set up]]":                         "Set up!",
		"[[Target#Set up#Usage]]":                    "Usage",
		"[[Target#Missing]]":                         "Target",
		"[[Target#^block]]":                          "Target",
		`| [[Target\|shown]] |`:                      "Target",
		"[[nickname]] [[Second name]]":               "Target, v1.2 plan",
		"[[deep/Target]] [[v1.2 plan]]":              "Target, v1.2 plan",
		"[[cafe\u0301]]":                             "café",
		"---\nup:\n  - \"[[Target]]\"\n---\n":        "Target",
		"[x](../deep/Target.md#set-up)":              "Set up!",
		"[x](/deep/Target.md#usage-1)":               "usage",
		"[x](v1.2%20plan.md) [y](../deep/)":          "v1.2 plan, deep",
		"[x][r]\n\n[r]: <v1.2 plan.md>":              "v1.2 plan",
		"[x](#old)\n\n<a name=\"old\"></a>\n\n# New": "New",
		"[x](#own)\n# Own":                           "Own",
		"`[[Target]]`\n```\n[[Target]]\n```":         "",
		"[[from]] [x](https://a.example/)":           "",
	} {
		d := newDesk(t)
		d.importFiles(files{
			"src/from.md": text, "src/v1.2 plan.md": "---\naliases: [x, \"Second name\"]\n---", "café.md": "",
			"deep/Target.md": "---\naliases:\n  - Nickname\n---\n# Set up!\n## Usage\n# usage",
		})
		if got := d.linksOf("from"); got != want || d.report.Unresolved != 0 {
			t.Errorf("%q links to %q with %d unresolved, want %q", text, got, d.report.Unresolved, want)
		}
	}
}

func TestOtherReferencesAreCounted(t *testing.T) {
	d := newDesk(t)
	d.importFiles(files{"a.md": "---\nx: \"[[Nobody]]\"\n---\n![[pic.png]] ![p](pic.png) [o](../out.md) [[b]] [m](mailto:a@b.example)", "b.md": ""})
	equal(t, [2]int{d.report.Links, d.report.Unresolved}, [2]int{1, 4})
	equal(t, d.titled("a").Links[0].Rel, "see_also")
}

func TestRefusalsNameTheFileAndTheCause(t *testing.T) {
	for name, c := range map[string]struct {
		files files
		limit int64
		want  []string
	}{
		"legacy encoding": {files{"a.md": "ok", "sub/b.md": "x\ncaf\xe9 au lait"}, 0, []string{"sub/b.md", "line 2", "UTF-8"}},
		"NUL":             {files{"a.md": "some text\x00 and more"}, 0, []string{"a.md", "NUL"}},
		"no Markdown":     {files{"a.txt": ""}, 0, []string{"notes", "no .md"}},
		"size":            {files{"a.md": strings.Repeat("x", 1<<20), "b.md": "x"}, 1 << 20, []string{"b.md", "1 MiB"}},
		"body":            {files{"a.md": "# Big\n" + strings.Repeat("x", book.MaxBodyBytes+1)}, 0, []string{`a.md, heading "Big"`, "1 MiB"}},
		"nesting":         {files{"a.md": strings.Repeat(">", 16<<20)}, 0, []string{"a.md", "1 MiB"}},
		"depth":           {files{strings.Repeat("d/", 64) + "a.md": ""}, 0, []string{"d/a.md", "limit of 64"}},
		"nodes":           {files{"a.md": strings.Repeat("#\n", book.MaxNodes)}, 0, []string{"a.md", "200000 nodes"}},
		"damaged export":  {files{"a.md": "---\noutline:\n  id: " + book.NewID().String() + "\n  status: done\n---\n"}, 0, []string{"a.md", `"done"`}},
	} {
		t.Run(name, func(t *testing.T) {
			source, err := markdown.Reader{}.ReadPath(t.Context(), c.files.fs(), "notes", mdimport.ReadOptions{MaxBytes: c.limit})
			if err == nil {
				err = newDesk(t).merge(source, mdimport.Options{})
			}
			refused(t, err, c.want...)
		})
	}
}
