package prose

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func render(t *testing.T, body string) string {
	t.Helper()
	html, formatted := Render(body)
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
		{"relative link", "[a](../b?c=d:e&f)", `<a href="../b?c=d:e&amp;f">a</a>`},
		{"https link", `[a](HTTPS://a.example/ "t\"x")`, `<a href="HTTPS://a.example/" title="t&#34;x">a</a>`},
		{"quote in a link", `[a](x"onclick="y)`, `<a href="x%22onclick=%22y">a</a>`},
		{"mail", "<a@b.example>", `<a href="mailto:a@b.example">a@b.example</a>`},
		{"image", "![a *plan*](https://a.example/p.png)", `<a href="https://a.example/p.png" class="image">a plan</a>`},
		{"image without words", "![](p.png)", `<a href="p.png" class="image">image</a>`},
		{"badge", "[![ci](b.svg)](runs)", `<p><a href="runs">ci</a></p>`},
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
		"a ragged table":    strings.Repeat("|a", 3000) + "\n" + strings.Repeat("|-", 3000) + "\n" + strings.Repeat("|b\n", 3000),
		"a multiplied link": strings.Repeat("[a] ", 50_000) + "\n\n[a]: /" + strings.Repeat("b", 500_000),
	} {
		if _, formatted := Render(body); formatted {
			t.Errorf("%s: it was formatted", name)
		}
	}
}

func TestExcerpt(t *testing.T) {
	for body, want := range map[string]string{
		"":                                  "",
		"# Title\n\n- **one**\n- `two`":     "Title one two",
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
				Render(body)
			}
		})
	}
}
