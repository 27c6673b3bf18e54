package exchange_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

func TestJSONLayout(t *testing.T) {
	same(t, dump(t, everything()), withIDs(`{
  "title": "Go Rules",
  "max_depth": 3,
  "nodes": [
    {
      "id": "@1",
      "title": "Style",
      "node_type": "section",
      "children": [
        {
          "id": "@2",
          "title": "Naming <a>",
          "node_type": "content",
          "body": "printf(\"hi\\n\")\n\\u0000 設計`+"\u2028"+`\u0001",
          "placeholder": "name",
          "properties": {
            "inject": "true",
            "scope": "go"
          },
          "status": "draft",
          "updated_at": "2026-03-01T09:00:00.000Z",
          "verified_at": "2026-03-01T09:00:00.001Z",
          "verified_by": "kim",
          "links": [
            {
              "rel": "see_also",
              "target": "@3"
            }
          ],
          "proposal": {
            "title": "Names",
            "body": {
              "set": "Short."
            },
            "properties": {},
            "base": "ab",
            "by": "lee",
            "note": "why",
            "at": "2026-03-01T09:00:00.000Z"
          },
          "anchors": [
            {
              "target": "a.go#F",
              "fingerprint": "f1",
              "scheme": "s1",
              "repository": "r1"
            }
          ],
          "origin": {
            "source": "notes",
            "path": "a.md",
            "headings": [
              "A"
            ],
            "occurrence": 1,
            "hash": "h1"
          }
        }
      ],
      "updated_at": "2026-03-01T09:00:00.000Z"
    },
    {
      "id": "@3",
      "title": "Old",
      "node_type": "content",
      "status": "archived",
      "updated_at": "2026-03-01T09:00:00.000Z"
    }
  ]
}`))
	same(t, exported(t, everything(), exchange.JSON, exchange.Selection{Root: id(3)}), withIDs(`{
  "title": "Old",
  "max_depth": 3,
  "subtree_root": {
    "id": "@3",
    "title": "Old"
  },
  "nodes": []
}`))
}

func TestRetiredNodesAndLinksToThemAreLeftOutOnRequest(t *testing.T) {
	if text := exported(t, everything(), exchange.JSON, exchange.Selection{OmitRetired: true}); strings.Contains(text, id(3).String()) || strings.Contains(text, "links") {
		t.Errorf("the retired node is in\n%s", text)
	}
	b := built("B", 4,
		&book.Node{ID: id(1), Title: "Attic", Status: book.Archived},
		&book.Node{Parent: id(1), Title: "Box", Status: book.Archived})
	same(t, exported(t, b, exchange.Markdown, exchange.Selection{OmitRetired: true}), "# B\n")
	same(t, exported(t, b, exchange.Markdown, exchange.Selection{Root: id(1), OmitRetired: true}), "# Attic\n\n- [ ] Box\n")
}

func TestExportReportsAnUnknownRootAndAFailingWriter(t *testing.T) {
	for _, format := range []exchange.Format{exchange.JSON, exchange.Markdown} {
		if err := exchange.Write(io.Discard, everything(), format, exchange.Selection{Root: id(9)}); !errors.Is(err, fault.NotFound) {
			t.Errorf("%s of an unknown root: %v", format, err)
		}
		reader, closed := io.Pipe()
		_ = reader.Close()
		for _, b := range []*book.Book{everything(), large(1000)} {
			if err := exchange.Write(closed, b, format, exchange.Selection{}); !errors.Is(err, io.ErrClosedPipe) {
				t.Errorf("%s to a closed pipe: %v", format, err)
			}
		}
	}
}

func TestChecklistLayout(t *testing.T) {
	b := built("Release", 8,
		&book.Node{ID: id(1), Title: "Prepare", Type: book.Section},
		&book.Node{Parent: id(1), Title: "Pick a version", Placeholder: "version"},
		&book.Node{ID: id(2), Parent: id(1), Title: "Run checks", Body: "Unit tests first\n"},
		&book.Node{ID: id(3), Parent: id(2), Title: "Lint"},
		&book.Node{ID: id(4), Parent: id(3), Title: "Deep", Type: book.Section},
		&book.Node{Parent: id(3), Title: "After a heading"},
		&book.Node{ID: id(5), Title: "Ship", Type: book.Section, Body: "On Monday.", Placeholder: "date"},
		&book.Node{Parent: id(5), Title: "Two\nlines"},
		&book.Node{Title: "Later", Type: book.Section},
	)
	same(t, exported(t, b, exchange.Markdown, exchange.Selection{}), `# Release

## Prepare

- [ ] Pick a version
  > version: ___
- [ ] Run checks
  Unit tests first
  - [ ] Lint

#### Deep

- [ ] After a heading

## Ship

On Monday.
> date: ___

- [ ] Two lines

## Later
`)
	same(t, exported(t, b, exchange.Markdown, exchange.Selection{Root: id(5), OmitPlaceholders: true}), "# Ship\n\nOn Monday.\n\n- [ ] Two lines\n")
}

func TestChecklistTurnsOnlyPlainBulletsIntoCheckboxes(t *testing.T) {
	for body, want := range map[string]string{
		"- a\r\n  * b\r\n\r\n-c":          "- [ ] a\n  - [ ] b\n\n-c",
		"- [x] done\n* [ ] open\n- [X]":   "- [x] done\n* [ ] open\n- [X]",
		"- [x](link)\n* * *":              "- [ ] [x](link)\n* * *",
		"```yaml\n- a\n```\n- b":          "```yaml\n- a\n```\n- [ ] b",
		"````\n```\n- a\n~~~~\n````\n- b": "````\n```\n- a\n~~~~\n````\n- [ ] b",
		"1. ```\n   - a\n   ```\n- b":     "1. ```\n   - a\n   ```\n- [ ] b",
		"```inline``` code\n- a":          "```inline``` code\n- [ ] a",
		"~~~\n- never closed":             "~~~\n- never closed\n~~~",
	} {
		b := built("B", 4, &book.Node{ID: id(1), Title: "T", Body: body})
		same(t, exported(t, b, exchange.Markdown, exchange.Selection{Root: id(1)}), "# T\n\n"+want+"\n")
	}
}

func TestDefaultFileNames(t *testing.T) {
	for title, want := range map[string]string{
		"Go Rules":                     "Go_Rules.md",
		"設計 メモ":                        "設計_メモ.md",
		"Notes.":                       "Notes.md",
		" a/b\\c: _ (v1.2) ":           "a_b_c_(v1.2).md",
		"../up":                        "__up.md",
		"?!":                           "untitled.md",
		"con":                          "con_.md",
		"x" + strings.Repeat("語", 500): "x" + strings.Repeat("語", 79) + ".md",
	} {
		same(t, exchange.FileName(built(title, 4), book.Root, exchange.Markdown), want)
	}
	b := built("B", 4, &book.Node{Title: "Gone", Status: book.Archived}, &book.Node{ID: id(1), Title: "Kept one"})
	same(t, exchange.FileName(b, id(1), exchange.JSON), "2_Kept_one.json")
}

func TestRoutes(t *testing.T) {
	routing := func(scenes string) map[string]string { return map[string]string{"routing": scenes} }
	b := built("B", 4,
		&book.Node{ID: id(1), Title: "Style"},
		&book.Node{Parent: id(1), Title: `a|b\`, Properties: routing(" review || write |review")},
		&book.Node{Title: "Tests", Status: book.Draft, Properties: routing("review")},
		&book.Node{ID: id(2), Title: "Old", Status: book.Archived},
		&book.Node{Parent: id(2), Title: "Retired", Properties: routing("review")},
		&book.Node{Title: "Named", Properties: map[string]string{"routing": "Zoo", "routing_ref": "see\nhere"}},
	)
	table := exchange.RoutingHeader
	for _, route := range exchange.Routes(b) {
		table += route.String() + "\n"
	}
	same(t, table, `| Scene | Book | Node |
|---|---|---|
| Zoo | go | see here |
| review | go | §1-1 a\|b\\, §2 Tests |
| write | go | §1-1 a\|b\\ |
`)
}
