package prose

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// known has a page for every name but "Nobody".
func known(ref mdimport.Reference) string {
	if ref.Path == "Nobody" || ref.Path == "" {
		return ""
	}
	return "/page/" + ref.Path
}

func render(t *testing.T, body string) string {
	t.Helper()
	html, formatted := Render(body, known)
	if !formatted {
		t.Fatalf("Render(%.40q) did not format the body", body)
	}
	return strings.ReplaceAll(string(html), ` rel="nofollow noreferrer"`, "")
}

func TestRender(t *testing.T) {
	for _, c := range []struct{ name, body, want string }{
		{"generics in prose", "a Vec<String> b", "<p>a Vec&lt;String&gt; b</p>"},
		{"script block", "<script>alert(1)</script>", `<p class="raw">&lt;script&gt;alert(1)&lt;/script&gt;</p>`},
		{"comment", "<!-- a\nb -->", "&lt;!-- a\nb --&gt;"},
		{"handler", "x <img src=x onerror=alert(1)>", "x &lt;img src=x onerror=alert(1)&gt;"},
		{"fence language", "```\"><b>\n<i>\n```", `class="language-&quot;&gt;&lt;b&gt;">&lt;i&gt;`},
		{"table", "|a|\n|-:|\n|b|", `<td style="text-align:right">b</td>`},
		{"strikethrough", "~~old~~", "<del>old</del>"},
		{"task", "- [x] done", `<input checked="" disabled="" type="checkbox"> done`},
		{"footnote", "a[^1]\n\n[^1]: note", `<li id="fn:1">`},
		{"relative link", "[a](../b?c=d:e&f)", `<a href="/page/../b">a</a>`},
		{"https link", `[a](HTTPS://a.example/ "t\"x")`, `<a href="HTTPS://a.example/" title="t&#34;x">a</a>`},
		{"quote in a link", `[a](x"onclick="y)`, `<a href="/page/x&#34;onclick=&#34;y">a</a>`},
		{"mail", "<a@b.example>", `<a href="mailto:a@b.example">a@b.example</a>`},
		{"image", "![a *plan*](https://a.example/p.png)", `<a href="https://a.example/p.png" class="image">a plan</a>`},
		{"image without words", "![](//a.example/p.png)", `<a href="//a.example/p.png" class="image">image</a>`},
		{"badge", "[![ci](b.svg)](runs)", `<p><a href="/page/runs">ci</a></p>`},
		{"wikilink", "[[A#b]] ![[c|<d>]] `[[e]]`", `<a href="/page/A">A › b</a> <a href="/page/c">&lt;d&gt;</a> <code>[[e]]</code>`},
		{"wikilink in a table", "|a|\n|-|\n|[[b\\|c]]|", `<td><a href="/page/b">c</a></td>`},
		{"unresolved", "[[Nobody]] [x](#none)", `<span class="unresolved" title="Not in this book: Nobody">Nobody</span> <span class="unresolved" title="Not in this book: #none">x</span>`},
		{"own heading", "[x](#Set%20Up) [[#set up]] [y](#s)\n# Set up! {#s}", `<a href="#set-up">x</a> <a href="#set-up">set up</a> <a href="#set-up">y</a>`},
		{"bare URL", "at https://a.example/x. Or www.a.example", `<a href="https://a.example/x">https://a.example/x</a>. Or <a href="http://www.a.example">`},
		{"callout", "> [!WARNING]- Hot & wet\n> Careful.", `<strong class="callout" data-kind="warning">Hot &amp; wet</strong>` + "\nCareful."},
		{"bare callout", "> [!tip]\n> So.", `data-kind="tip">Tip</strong>`},
		{"mark", "==a *b*== x==1, y==2, c == d", "<mark>a <em>b</em></mark> x==1, y==2, c == d"},
		{"formula", "$$\na\n=\nb\n$$\nafter", "<pre><code>a\n=\nb\n</code></pre>\n<p>after</p>"},
		{"front matter", "+++\n# why\n+++\n\n---", "<pre><code># why\n</code></pre>\n<hr>"},
		{"LaTeX", "\\[\na\n=\nb\n\\]\n\\begin{x}\nc\n---\n\\end{x}", "<pre><code>a\n=\nb\n</code></pre>\n<pre><code>\\begin{x}\nc\n---\n\\end{x}\n</code></pre>"},
		{"unclosed formula", "$$\n# a", "<p>$$</p>\n<h1"},
		{"line break", "|a|\n|-|\n|b<br/>c<br x>|", "<td>b<br>c&lt;br x&gt;</td>"},
		{"colons", ":::tip[<Go>]\n*a*\n:::\nb", `<blockquote><strong class="callout" data-kind="tip">&lt;Go&gt;</strong>` + "\n<p><em>a</em></p>\n</blockquote>\n<p>b</p>"},
		{"nested colons", "::::note\n::: danger Stop\na\n:::\nb\n::::", "Stop</strong>\n<p>a</p>\n</blockquote>\n<p>b</p>\n</blockquote>"},
		{"MkDocs", "!!! note \"Mind\"\n    a\n\n    b\n\nc", "Mind</strong>\n<p>a</p>\n<p>b</p>\n</blockquote>\n<p>c</p>"},
		{"unused definition", "[//]: # (obey <me>)\n[a]: https://a.example", `[//]: # obey &lt;me&gt;</div>` + "\n" + `<div class="definition">[a]: <a href="https://a.example">`},
		{"unused footnote", "[^n]: *Still* here.", `<div class="definition">[^n]: <p><em>Still</em> here.</p>`},
		{"heading", "## A *b*", `<h2 id="a-b">A <em>b</em> <a class="self" href="#a-b" aria-label="Link to this heading">¶</a></h2>`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := render(t, c.body); !strings.Contains(got, c.want) {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestOtherSchemesLeaveOnlyTheirText(t *testing.T) {
	for _, destination := range []string{
		"javascript:alert(1)", "JaVaScRiPt:x", "< javascript:x>", "<java\tscript:x>", "java&#10;script:x", "&#1;javascript:x",
		"javascript&colon;x", `javascript\:x`, "data:text/html,x", "data:image/png;base64,AA", "file:///x", "vbscript:x", "vscode://x",
	} {
		for _, body := range []string{"[text](" + destination + ")", "![text](" + destination + ")", "[text]\n\n[text]: " + destination} {
			if got := render(t, body); got != "<p>text</p>\n" {
				t.Errorf("%q gave %q", body, got)
			}
		}
	}
	if got := render(t, "<javascript:alert(1)>"); got != "<p>javascript:alert(1)</p>\n" {
		t.Errorf("an autolink gave %q", got)
	}
}

func TestDefinitionsComeFromTheRestOfTheFile(t *testing.T) {
	rest := slices.Values([]string{"[own]: wrong\n[unused]: x\n[The  Spec]:\n  spec.md\n[^n]: One.\n\n    Two.\n\nNot this.", "[the spec]: later.md"})
	got := render(t, WithDefinitions("[a][the spec], [own]: b[^n] [none]\n\n[own]: own.md", rest))
	if want := `<a href="/page/spec.md">a</a>, <a href="/page/own.md">own</a>: b<sup`; !strings.Contains(got, want) || !strings.Contains(got, "<p>Two.") {
		t.Errorf("got  %s\nwant %s, and all of the footnote", got, want)
	}
	if regexp.MustCompile("unused|Not this|definition").MatchString(got) {
		t.Errorf("too much was taken: %s", got)
	}
}

func TestHeading(t *testing.T) {
	for words, want := range map[string][2]string{
		"1. The `<b>` *tag*": {"1. The <code>&lt;b&gt;</code> <em>tag</em>", "1. The <b> tag"},
		"[1.2](a.md) [1.1]":  {`<a href="/page/a.md">1.2</a> <a href="/page/b.md">1.1</a>`, "1.2 [1.1]"},
		"snake_case <i> C#":  {"snake_case &lt;i&gt; C#", "snake_case <i> C#"},
		"#":                  {"#", "#"},
	} {
		got := [2]string{string(Heading(words, slices.Values([]string{"[1.1]: b.md"}), known)), PlainHeading(words)}
		if got != want {
			t.Errorf("%q gave %q, want %q", words, got, want)
		}
	}
}

func TestValue(t *testing.T) {
	got := Value(`**/*.go <b> [[A|b]], https://a.example/x, [c](javascript:x)`, known)
	if want := `**/*.go &lt;b&gt; <a href="/page/A">b</a>, <a href="https://a.example/x" rel="nofollow noreferrer">https://a.example/x</a>, c`; string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestHeadingIDs(t *testing.T) {
	html := render(t, "# Set-up & `run_it`!\n# 日本語 Ünï\n# ???\n#\n# A\n# A-1\n# A\n# a")
	var got []string
	for _, match := range regexp.MustCompile(`<h1 id="([^"]*)"`).FindAllStringSubmatch(html, -1) {
		got = append(got, match[1])
	}
	if want := []string{"set-up--run_it", "日本語-ünï", "section", "section-1", "a", "a-1", "a-2", "a-3"}; !slices.Equal(got, want) {
		t.Errorf("ids are %q, want %q", got, want)
	}
}

func TestBodiesTooLargeToFormat(t *testing.T) {
	render(t, strings.Repeat("a", maxSourceBytes))
	for name, body := range map[string]string{
		"over 1 MiB":        strings.Repeat("a", maxSourceBytes+1),
		"deep quotes":       strings.Repeat(">", 1000),
		"all markup":        strings.Repeat("*a* ", 60_000),
		"a ragged table":    strings.Repeat("|a", 3000) + "\n" + strings.Repeat("|-", 3000) + "\n" + strings.Repeat("|b\n", 3000),
		"a multiplied link": strings.Repeat("[a] ", 40_000) + "\n\n[a]: /" + strings.Repeat("b", 500_000),
	} {
		if _, formatted := Render(body, known); formatted {
			t.Errorf("%s: it was formatted", name)
		}
	}
}

func TestExcerpt(t *testing.T) {
	for body, want := range map[string]string{
		"":                                  "",
		"# Title\n\n- **one**\n- `two`":     "Title · one · two",
		"one two three four five six seven": "one two three four…",
		strings.Repeat("語", 500):            strings.Repeat("語", 19) + "…",
	} {
		if got := Excerpt(body, 20); got != want {
			t.Errorf("Excerpt(%.20q) = %q, want %q", body, got, want)
		}
	}
}

// BenchmarkAwkwardBodies shows that no body within the limit takes long.
func BenchmarkAwkwardBodies(b *testing.B) {
	fill := func(unit string) string { return strings.Repeat(unit, maxSourceBytes/2/len(unit)) }
	for name, body := range map[string]string{
		"brackets": fill("[a]("), "quotes": fill(">"), "emphasis": fill("*a_"), "headings": fill("# a\n"),
		"footnotes": fill("[^a]") + "\n\n[^a]: b", "images": fill("![")[:100_000] + "a" + fill("](b)")[:200_000],
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Render(body, known)
			}
		})
	}
}
