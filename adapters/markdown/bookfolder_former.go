package markdown

import (
	"os"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

// History holds a property as text, and no comment at all. So the front matter that a
// write takes from a note is kept in the private folder, and an undo spells it as it was typed.

const formerExtension = ".former"

// former returns the front matter that a note had before it last lost some, or "".
func (f *BookFolder) former(id book.ID) string {
	data, _ := os.ReadFile(f.privateFile(id.String() + formerExtension)) // most notes have none
	return string(data)
}

// saveFormer keeps the front matter of the notes that go, or that lose a property's value.
func (p *plan) saveFormer(changes []book.Change) {
	for _, c := range changes {
		place := p.layout.Places[c.Node]
		if place.File == nil || place.Fixed() || !losesProperties(c) {
			continue
		}
		old, err := p.readAsSeen(place.File.Path)
		if err != nil {
			continue // the write will meet that too
		}
		text, _ := textfile.Decode(old.data) // it parsed
		if t, err := cutNote(text); err == nil {
			p.saveCache(c.Node.String()+formerExtension, t.withBody(""))
		}
	}
}

func losesProperties(c book.Change) bool {
	if c.After == nil {
		return true
	}
	for key, old := range c.Before.Properties {
		if value, stays := c.After.Properties[key]; !stays || value != old {
			return true
		}
	}
	return false
}

// typedEntries returns the entries of a note's properties as they were typed, by key and value.
func typedEntries(text string) map[[2]string]string {
	t, err := cutNote(text)
	if err != nil {
		return nil
	}
	typed := map[[2]string]string{}
	for i, entry := range t.entries {
		if i == t.ours {
			continue
		}
		for key, value := range withTopLevel(nil, parseFrontMatter(entry).properties) {
			typed[[2]string{key, value}] = entry
		}
	}
	return typed
}
