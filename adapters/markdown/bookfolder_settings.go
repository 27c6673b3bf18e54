package markdown

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

// settingsName is the file of a folder book's settings. Only a change of those writes it.
const settingsName = ".outline-settings.json"

// DefaultSettings are those of a folder that states none.
func (f *BookFolder) DefaultSettings() book.Settings {
	return book.Settings{Title: f.Slug, MaxDepth: book.MaxDepth}
}

// readSettings takes the settings from their file or else from the first line of
// an export's manifest, whose other lines a folder book has no use for.
func (f *BookFolder) readSettings(c *Contents, all []examined) {
	c.Settings = new(f.DefaultSettings())
	for _, e := range all {
		if e.Path != manifestName || e.data == nil {
			continue
		}
		header, _, _ := strings.Cut(bothSides(string(e.data)), "\n")
		if settings, err := parseSettings([]byte(header), *c.Settings); err == nil {
			c.Settings = &settings
		}
	}
	for _, e := range all {
		if e.Path != settingsName || e.Sum == (checksum{}) {
			continue
		}
		settings, err := parseSettings(e.data, *c.Settings)
		if e.err != nil {
			err = e.err
		}
		c.Settings = &settings
		if err != nil {
			c.Settings = nil
			c.addBroken(f, settingsName, fmt.Sprintf("it must be JSON with a title and a max_depth: %v", err))
		}
	}
}

func parseSettings(data []byte, settings book.Settings) (book.Settings, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return settings, err
	}
	if err := json.Unmarshal([]byte(text), &settings); err != nil {
		return settings, err
	}
	if settings.MaxDepth < 1 {
		return settings, fmt.Errorf("max_depth %d is below 1", settings.MaxDepth)
	}
	return settings, book.CheckText("title", settings.Title)
}

func formatSettings(settings book.Settings) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(settings) // strings, numbers and flags always encode
	return text.Bytes()
}
