package delivery

import (
	"bytes"
	"encoding/json"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// MarshalJSON gives {book, id, title, why, body, drifted}, with no body for a note that is given by its title.
func (n Note) MarshalJSON() ([]byte, error) {
	view := struct {
		Book      string  `json:"book"`
		ID        book.ID `json:"id"`
		Title     string  `json:"title"`
		Why       Reason  `json:"why"`
		Body      *string `json:"body,omitempty"`
		Drifted   bool    `json:"drifted"`
		ByMeaning bool    `json:"by_meaning,omitempty"`
	}{Book: n.Book.Slug(), ID: n.Node.ID, Title: n.Node.Title, Why: n.Why, Drifted: n.Drifted, ByMeaning: n.ByMeaning}
	if n.Whole {
		view.Body = &n.Node.Body
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(view)
	return encoded.Bytes(), err
}
