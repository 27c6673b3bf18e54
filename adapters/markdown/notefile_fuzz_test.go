package markdown

import (
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/folderbook"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

// FuzzNoteFile wants any file to give a sound book, and a note to take an edit and keep all else.
func FuzzNoteFile(f *testing.F) {
	const id = "00000000-0000-4000-8000-000000000001"
	for _, seed := range []string{
		"Intro.\n\n# A\n[[Subject#B]]\n## B\n",
		"\ufeff---\r\ntags: [a]\r\n# c\r\noutline: {}\r\n---\r\nbody\r\n",
		"---\ninject: true\naliases:\n  - x\noutline:\n  id: " + id + "\n  order: \"a0\" # c\n  type: section\n  status: draft\nk: 'w'\n---\n<<<<<<< a\n",
		"---\noutline:\n  title: \"T\"\n  properties:\n    \"k\": v\n  links:\n    - rel: see_also\n      target: " + id + "\n  anchors:\n    - target: a.go#F\n" +
			"  proposal:\n    body: |\n      # new\n    at: 1\n  verified_at: \"2026-01-02T03:04:05.000Z\"\n---\ntext\n",
	} {
		f.Add(seed)
	}
	read := func(t *testing.T, text string) (*folderbook.File, *book.Book) {
		file := site{}.parse(examined{entry: entry{Path: "Subject.md"}, data: []byte(text)})
		b, err := folderbook.Assemble("notes", []*folderbook.File{file}, nil).First("notes", book.Settings{MaxDepth: book.MaxDepth}, 1)
		if err != nil {
			t.Fatal(err)
		}
		for n := range b.Nodes() {
			if err := n.CheckStorable(); err != nil {
				t.Fatal(err)
			}
		}
		return file, b
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, b := read(t, text)
		if file.Note == nil || file.Problem != "" {
			return
		}
		edited := *b.AtNumber("1")
		edited.Body += "more"
		edited.Properties = merged(edited.Properties, map[string]string{"k": "new"})
		old, _ := textfile.Decode([]byte(text)) // it parsed
		written := formatNote(&edited, "Subject", false, old, "")

		file, b = read(t, written)
		if b.Node(edited.ID) == nil || file.Problem != "" {
			t.Fatalf("%q does not read back: %s", written, file.Problem)
		}
		if fields := book.Differing(&edited, b.Node(edited.ID)) &^ book.FieldUpdatedAt; fields != 0 {
			t.Fatalf("%q reads back with other %v", written, fields.Names())
		}
	})
}
