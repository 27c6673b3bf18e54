package exchange_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

func TestAnExportSavedAnotherWayImportsAlike(t *testing.T) {
	clean := dump(t, everything())
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	const stamp = `"2026-03-01T09:00:00.000Z"`
	respelled := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"byte order mark": "\ufeff" + clean + "\n",
		"CRLF":            respelled("\n", "\r\n"),
		"UTF-16":          string(wide),
		"letter case":     respelled(`"section"`, `"Section"`, `"draft"`, `"DRAFT"`, `"title"`, `"Title"`, `"node_type"`, `"nodeType"`),
		"old type":        respelled(`"content"`, `"checklist"`),
		"boolean":         respelled(`"true"`, `true, "unset": null`),
		"empty values":    respelled(`"title": "Old"`, `"title": "Old", "body": null, "children": [], "properties": {}, "verified_at": ""`),
		"offset":          respelled(stamp, `"2026-03-01T18:00:00+09:00"`),
		"spaced date":     respelled(stamp, `"2026/03/01 09:00"`),
		"milliseconds":    respelled(stamp, `1772355600000`),
	} {
		t.Run(name, func(t *testing.T) { same(t, dump(t, imported(t, empty(), text, how{}).Book), clean) })
	}
}

func TestABadFileIsRefusedWithItsPlace(t *testing.T) {
	second := func(members string) string {
		return file("\n{content,\"title\":\"A\",\"id\":\"@1\"},\n\n{\"title\":\"T\",\n" + members + "}\n")
	}
	deep := func(maxDepth, height int) string { return dump(t, built("B", maxDepth, chain(height)...)) }
	for _, c := range []struct{ text, want string }{
		{" ", "line 1: there is no JSON in it"},
		{"# Notes", "line 1: malformed JSON: invalid character '#'"},
		{"[]", "line 1: the export must be an object, not a list"},
		{`{"title":"B","nodes":null}`, `line 1: the export lacks the required key "nodes"`},
		{`{"title":"B","nodes":{}}`, "line 1: nodes must be a list, not an object; if this is a book file of an old shelf"},
		{`{"max_depth":-1}`, `line 1: max_depth: "-1" is not a whole number`},
		{file("") + "\n" + file(""), "line 2: more follows the end"},
		{file("\nnull"), "line 2, node 1: the node must be an object, not null"},
		{second(`"body":"b"`), `line 5, node 2 "T": the node lacks the required key "node_type"`},
		{second(`content,"body":"b",` + "\n\n" + `'x'`), `line 7, node 2 "T": malformed JSON`},
		{second(`"node_type":"folder"`), `line 5, node 2 "T": node_type: unknown node type "folder"`},
		{second(`"status":"done"`), `line 5, node 2 "T": status: unknown status "done"`},
		{second(`"body":["a"]`), `line 5, node 2 "T": body must be text, not a list`},
		{second(`"body":"a","Body":"b"`), `line 5, node 2 "T": the node has the key "body" twice`},
		{second(`"properties":{"a":"1","a":"2"}`), `line 5, node 2 "T": properties has the key "a" twice`},
		{second(`"properties":{"a":{}}`), `line 5, node 2 "T": property "a": the value must be text`},
		{second(`"body":"a\u0000"`), `line 5, node 2 "T": body contains a NUL`},
		{second(`"body":"\ud83d alone"`), `line 5, node 2 "T": malformed JSON: invalid surrogate pair`},
		{second("\"body\":\"caf\xe9\""), "line 5: the text is not valid UTF-8"},
		{second(`"updated_at":"01/02/2026"`), `line 5, node 2 "T": updated_at: "01/02/2026" is not a time`},
		{second(`"id":"n1"`), `line 5, node 2 "T": id: "n1" is not a UUID. Leave the id out, or ask for new ids`},
		{second(`"id":"00000000-0000-0000-0000-000000000000"`), `line 5, node 2 "T": id: the nil UUID`},
		{second(`"id":"urn:uuid:@1"`), `line 5, node 2 "T": duplicate id @1, first used at line 2, node 1 "A"`},
		{second(`"proposal":{"body":"text"}`), `line 5, node 2 "T": the proposal's body must be {"set": TEXT} or "clear"`},
		{second(`"proposal":{"base":"ab"}`), `line 5, node 2 "T": the proposal lacks the required key "at"`},
		{second(`content,"id":"@2","links":[{"rel":"a","target":"@2"}]`), `line 4, node 2 "T": the node links to itself`},
		{second(`content,"links":[{"rel":"a b","target":"@1"}]`), `line 4, node 2 "T": invalid link type "a b"`},
		{deep(2, 3), `line 15, node 1-1-1 "level": it is at depth 3, beyond the max_depth of 2: raise max_depth`},
		{deep(100, 65), `line 325, node 1-1-1-1-1-1-1-1-…-1-1-1-1-1-1-1-1 "level": it is at depth 65, beyond the max_depth of 64`},
	} {
		_, err := tryImport(everything(), c.text, how{})
		if !errors.Is(err, fault.Invalid) || !strings.HasPrefix(err.Error(), withIDs(c.want)) {
			t.Errorf("%.200s\ngot  %v\nwant %s", c.text, err, c.want)
		}
	}
	if _, err := tryImport(empty(), file(`{content,"title":"A","id":"a"},{content,"title":"B","id":" a"}`), how{newIDs: true}); err == nil || !strings.Contains(err.Error(), "duplicate id") {
		t.Errorf("a duplicate with new ids: %v", err)
	}
}

func TestEveryTruncationIsRefusedAtItsLastLine(t *testing.T) {
	whole := dump(t, everything())
	for end := 1; end < len(whole); end++ {
		_, err := tryImport(empty(), whole[:end], how{})
		if !errors.Is(err, fault.Invalid) || lineOf(err) != 1+strings.Count(whole[:end], "\n") || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("cut after %q: %v", whole[max(0, end-20):end], err)
		}
	}
}

func TestTheLineIsRightFarIntoAFile(t *testing.T) {
	whole := dump(t, large(500))
	at := strings.LastIndex(whole, `"title"`)
	if _, err := tryImport(empty(), whole[:at]+"?"+whole[at:], how{}); lineOf(err) != 1+strings.Count(whole[:at], "\n") {
		t.Errorf("got %v; want line %d", err, 1+strings.Count(whole[:at], "\n"))
	}
}

func lineOf(err error) (line int) {
	_, _ = fmt.Sscanf(fmt.Sprint(err), "line %d", &line)
	return line
}

// endless repeats its text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestAnEndlessFileIsRefusedAtALimit(t *testing.T) {
	for _, c := range []struct{ start, repeated, want string }{
		{`{"nodes":[`, `{"children":[`, "nested beyond the limit of 64"},
		{`{"unknown":`, `[`, "exceeded max depth"},
		{`{"nodes":[`, `{"title":"","node_type":"content"},`, "node 200001: the file has more nodes than the limit of 200000"},
	} {
		source := io.MultiReader(strings.NewReader(c.start), &endless{text: strings.Repeat(c.repeated, 1000)})
		if _, err := exchange.ReadJSON(source, exchange.ReadOptions{}); !errors.Is(err, fault.Invalid) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s%s…: %v", c.start, c.repeated, err)
		}
	}
}

func TestAnErrorOfTheSourceIsNotBlamedOnTheFile(t *testing.T) {
	source := io.MultiReader(strings.NewReader(`{"title":`), iotest.ErrReader(io.ErrNoProgress))
	if _, err := exchange.ReadJSON(source, exchange.ReadOptions{}); !errors.Is(err, io.ErrNoProgress) || errors.Is(err, fault.Invalid) {
		t.Errorf("got %v", err)
	}
}

// FuzzImport checks that any input is either refused with a line or gives a
// book whose own dump imports without a change.
func FuzzImport(f *testing.F) {
	f.Add(dump(f, everything()), false)
	f.Add(file(`{content,"id":"a","title":"A","links":[{"rel":"x","target":"b"}],"children":[{content,"id":"b","title":1}]}`), true)
	f.Fuzz(func(t *testing.T, text string, newIDs bool) {
		first, err := tryImport(everything(), text, how{newIDs: newIDs, force: true})
		if err != nil {
			if !errors.Is(err, fault.Invalid) || lineOf(err) < 1 {
				t.Fatalf("refused without kind or place: %v", err)
			}
			return
		}
		if again := imported(t, first.Book, dump(t, first.Book), how{}); len(again.changes) != 0 {
			t.Fatal(again.text)
		}
		exported(t, first.Book, exchange.Markdown, exchange.Selection{Root: book.Root})
	})
}
