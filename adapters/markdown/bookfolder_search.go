package markdown

import (
	"context"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/textfile"
)

// Search reads every file of the book, broken ones too. It returns PATH:LINE for
// each in which index finds something, or PATH if that is in its name.
func (f *BookFolder) Search(ctx context.Context, index func(text string) int) (places []string, err error) {
	all, err := f.list(ctx, func(string, stamp) (examined, bool) { return examined{}, false })
	for _, e := range all {
		text, undecodable := textfile.Decode(e.data)
		if undecodable != nil {
			text = string(e.data)
		}
		if at := index(text); at >= 0 {
			places = append(places, fmt.Sprintf("%s:%d", f.shown(e.Path), 1+strings.Count(text[:at], "\n")))
		} else if index(e.Path) >= 0 {
			places = append(places, f.shown(e.Path))
		}
	}
	return places, err
}
