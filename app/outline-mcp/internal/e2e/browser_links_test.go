package e2e

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// linkedNotes has links of every form. The label of each is a key of linkTargets.
var linkedNotes = map[string]string{
	"Start.md": "---\nup: \"[[Pump Notes|in a property]]\"\n---\n" +
		"[[Pump Notes]] [[plant/valves|by path]] [[Pump Notes#Priming|wiki heading]] [[Saves]] ![[Überblick]]\n\n" +
		"[relative](plant/Pump%20Notes.md) [bare name](valves.md) [heading](plant/Pump%20Notes.md#seals--gaskets) [own id](plant/valves.md#shut)\n" +
		"[folder](plant/) [no extension](./Überblick) [own heading](#later) [[#Later|own wiki heading]] [unknown heading](plant/valves.md#none)\n\n" +
		"| a |\n|---|\n| [[valves\\|in a table]] |\n\n[[Nobody]] [gone](../gone.md) [no heading](#none) ![photo](photo.png)\n\n" +
		"[defined below][v] [as published](plant/valves.html) [^2]\n\n" +
		"## Later\n\nText.[^1]\n\n[^1]: A footnote.\n\n## See [in a heading][v]\n\n[v]: plant/valves.md#shut\n[^2]: Another.\n",
	"Überblick.md":        "---\naliases: [Saves]\n---\n[from the root](/plant/valves.md)\n",
	"plant/Pump Notes.md": "[up](../Start.md#later)\n\n## *Priming* <a name=\"prime\"></a>\n\n[sibling](#seals--gaskets)\n\n## Seals & gaskets\n\nRubber.\n",
	"plant/valves.md":     "[beside](<Pump Notes.md>)\n\n## Closing {#shut}\n\nSlowly.\n",
}

var linkTargets = map[string]string{
	"in a property": "Pump Notes", "Pump Notes": "Pump Notes", "by path": "valves", "wiki heading": "Priming", "Saves": "Überblick",
	"Überblick": "Überblick", "relative": "Pump Notes", "bare name": "valves", "heading": "Seals & gaskets", "own id": "Closing",
	"folder": "plant", "no extension": "Überblick", "own heading": "Later", "own wiki heading": "Later", "unknown heading": "valves",
	"in a table": "valves", "from the root": "valves", "up": "Later", "sibling": "Seals & gaskets", "beside": "Pump Notes",
	"defined below": "Closing", "in a heading": "Closing", "plant/valves.md#shut": "Closing", "as published": "valves",
}

// followEveryLink opens each link in the text and properties of each node. It
// returns the heading at which each label ends, and the labels that are no links.
func (b *browser) followEveryLink(contents string) (ends map[string]string, unresolved []string) {
	b.t.Helper()
	const links = `[...document.querySelectorAll('.prose a:not(.self), .properties a, h1 a')]`
	const heading = `(document.querySelector(':target') ?? document.querySelector('h1')).textContent.replace('¶', '').trim()`
	addresses := map[string]string{}
	b.goTo(chromedp.Navigate(contents))
	for _, page := range evaluate[[]string](b, `[...document.querySelectorAll('.contents a')].map(a => a.href)`) {
		b.goTo(chromedp.Navigate(page))
		unresolved = append(unresolved, evaluate[[]string](b, `[...document.querySelectorAll('.unresolved')].map(s => s.textContent)`)...)
		for _, link := range evaluate[[][2]string](b, links+`.map(a => [a.textContent, a.href])`) {
			label, address := link[0], link[1]
			id, samePage := strings.CutPrefix(address, page+"#")
			if !samePage {
				addresses[label] = address
			} else if !evaluate[bool](b, fmt.Sprintf(`!!document.getElementById(%q)`, id)) {
				b.t.Errorf("%s: the link %q leads to no heading", page, label)
			}
		}
	}
	ends = map[string]string{}
	for label, address := range addresses {
		// The parameter makes it a new page, also after another heading of the same one.
		path, fragment, _ := strings.Cut(address, "#")
		b.goTo(chromedp.Navigate(fmt.Sprintf("%s?n=%d#%s", path, len(ends), fragment)))
		ends[label] = evaluate[string](b, heading)
	}
	return ends, unresolved
}

func TestBrowserFollowsEveryLinkInEveryNote(t *testing.T) {
	b, u := openBrowser(t, ""), newUser(t)
	for name, text := range linkedNotes {
		u.writeFile("notes/"+name, text)
	}
	u.ok("import", "notes", "--book", "imported")
	u.writeFile("AGENTS.md", "# Top rules\n")
	server := u.serveHTTP("--also", "kept=./notes", "--also", "top=./AGENTS.md")
	check := func(slug string, want map[string]string) {
		ends, unresolved := b.followEveryLink(server.url + "/ui/book/" + slug)
		if !maps.Equal(ends, want) {
			t.Errorf("in %s the links end at\n%q, want\n%q", slug, ends, want)
		}
		if got := strings.Join(unresolved, ", "); got != "Nobody, gone, no heading, photo" {
			t.Errorf("in %s these are no links: %s", slug, got)
		}
	}
	check("imported", linkTargets)

	// A note of a folder book is one node, with its headings in its text.
	u.ok("call", "node_create", "--book", "kept=./notes", `{"title": "Boiler", "body": "[to a document](plant/valves.md#shut) [[#Venting]]\n\n## Venting"}`)
	u.writeFile("notes/plant/more.md", "[to a note](../boiler.md#venting) [[Boiler]] [to another book](../../AGENTS.md#top-rules)\n")
	want := map[string]string{"to a document": "Closing", "to a note": "Venting", "Boiler": "Boiler", "to another book": "Top rules"}
	maps.Copy(want, linkTargets)
	check("kept", want)
}

func TestBrowserKeepsTheReadersPlaceInView(t *testing.T) {
	b, u := openBrowser(t, ""), newUser(t)
	var text strings.Builder
	for i := range 60 {
		fmt.Fprintf(&text, "%s Part %d\n\n", strings.Repeat("#", 1+i/30), i+1)
	}
	u.writeFile("long.md", text.String())
	u.ok("import", "long.md", "--book", "long")
	book := u.serveHTTP().url + "/ui/book/long"
	inView := func(selector string) {
		t.Helper()
		if _, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot()); err != nil { // so that a frame has been drawn
			t.Fatal(err)
		}
		visible := `(r => r.top >= 0 && r.bottom <= innerHeight)(document.querySelector('` + selector + `').getBoundingClientRect())`
		if !evaluate[bool](b, visible) {
			t.Errorf("%s is out of view on %s", selector, evaluate[string](b, "location.href"))
		}
	}
	b.goTo(chromedp.EmulateViewport(1280, 600), chromedp.Navigate(book))
	contains(t, b.click(".contents li:last-child a"), "Part 60 · outline")
	inView(".tree [aria-current]")
	inView("h1")
	b.click(".tabs a")
	inView(".contents li:last-child")
	b.goTo(chromedp.Navigate(book + "/history?limit=40"))
	b.click(".more a")
	inView(".history tbody tr:nth-child(41)")

	// On a phone the tree is below the note, which must come first.
	b.goTo(chromedp.EmulateViewport(360, 600), chromedp.Navigate(book+"/search?q=%231-30-30"))
	inView("h1")
}
