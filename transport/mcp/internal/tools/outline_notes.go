package tools

import (
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/delivery"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
)

// outlineNotes are the notes that go with one outline.
type outlineNotes struct {
	*call.Call
	layers service.Layers
	// declarations are the targets whose source the outline shows.
	declarations []string
}

// attachNotes lets a request name the notes of all layers, or keeps room for those of its symbol.
// Code can be outlined without a book, so only one that the call names has to open.
func attachNotes(c *call.Call, named string, request *code.Request) (*outlineNotes, error) {
	notes := &outlineNotes{Call: c}
	if c.Service == nil || request.Symbol == "" && request.Format != code.Signatures {
		return notes, nil
	}
	var err error
	notes.layers, err = c.Service.OpenLayers(c.Ctx, c.Choice(named))
	if err != nil && named != "" {
		return nil, err
	}
	if err != nil {
		c.Logger.WarnContext(c.Ctx, "outlining without notes", "error", err)
	}
	switch {
	case len(notes.layers.Books) == 0:
	case request.Symbol == "":
		request.Notes = notes.namer()
	default:
		request.MaxChars -= notes.budget()
		request.Shown = func(target string) { notes.declarations = append(notes.declarations, target) }
	}
	return notes, nil
}

func (n *outlineNotes) budget() int { return min(delivery.DefaultBudget, n.Out.Bound()/4) }

func (n *outlineNotes) namer() func(target string) []string {
	if n.Anchors == nil {
		return nil
	}
	var namers []func(string) []string
	for _, b := range n.layers.Books {
		namers = append(namers, n.Anchors.Notes(n.Ctx, b))
	}
	return func(target string) (names []string) {
		for i, namer := range namers {
			for _, name := range namer(target) {
				if i > 0 || n.layers.NoDefault {
					name += fmt.Sprintf(" (book: %s)", n.layers.Books[i].Slug())
				}
				names = append(names, name)
			}
		}
		return names
	}
}

// text gives the notes of the declarations that were shown, or "".
func (n *outlineNotes) text() string {
	if len(n.declarations) == 0 {
		return ""
	}
	text := n.Deliver(n.layers, delivery.Request{Moment: delivery.Read, Declarations: n.declarations, Budget: n.budget() - 1}).Text
	if text == "" {
		return ""
	}
	return "\n" + text
}
