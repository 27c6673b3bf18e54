package tools

import (
	"encoding/json"
	"math"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/search"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

type hitView struct {
	Book           string   `json:"book"`
	ID             book.ID  `json:"id"`
	TocID          string   `json:"toc_id"`
	Title          string   `json:"title"`
	Path           []string `json:"path"`
	Score          float64  `json:"score"`
	Snippet        string   `json:"snippet"`
	Status         string   `json:"status"`
	SupersededBy   *book.ID `json:"superseded_by,omitempty"`
	Drifted        bool     `json:"drifted,omitempty"`
	ByMeaning      bool     `json:"by_meaning,omitempty"`
	Body           *string  `json:"body,omitempty"`
	NextBodyOffset *int     `json:"next_body_offset,omitempty"`
	Cut            bool     `json:"cut,omitempty"`
}

func (r searchResult) view(hit search.Hit) hitView {
	b, n := hit.Book, hit.Node
	v := hitView{
		Book: b.Slug(), ID: n.ID, TocID: b.Number(n.ID), Title: n.Title, Path: render.PathTo(b, n),
		Score: math.Round(hit.Score*1e6) / 1e6, Snippet: hit.Snippet, ByMeaning: hit.ByMeaning,
		Status: render.Standing(b, n), Drifted: r.Anchors.Drifted(r.Ctx, n),
	}
	if successor := hit.SupersededBy(); successor != nil {
		v.SupersededBy = &successor.ID
	}
	return v
}

// sized returns the view with so many characters of the body, if that was asked for, and of each other text.
func (r searchResult) sized(n *book.Node, v hitView) render.Viewer {
	return func(bodyChars, otherChars int) any {
		sized := v
		cut := func(text string) string {
			if short := reply.Cut(text, otherChars); short != text {
				sized.Cut = true
				return short + "…"
			}
			return text
		}
		sized.Title, sized.Snippet, sized.Path = cut(v.Title), cut(v.Snippet), make([]string, len(v.Path))
		for i, title := range v.Path {
			sized.Path[i] = cut(title)
		}
		if r.IncludeBody {
			sized.Body = new("")
			*sized.Body, sized.NextBodyOffset = render.BodyPart(n.Body, 0, bodyChars)
		}
		return sized
	}
}

func (r searchResult) writeJSON() error {
	result := struct {
		Matches     int                 `json:"matches"`
		Hits        []json.RawMessage   `json:"hits"`
		NextOffset  *int                `json:"next_offset,omitempty"`
		Corrections map[string][]string `json:"corrections,omitempty"`
		Unquoted    bool                `json:"unquoted,omitempty"`
		Notice      string              `json:"notice,omitempty"`
	}{Matches: r.Matches, Hits: []json.RawMessage{}, Corrections: map[string][]string{}, Unquoted: r.Unquoted}
	if r.Notice != "" {
		result.Notice = reply.Cut(r.Notice, r.Out.Bound()/4)
		r.Out.Fit(result.Notice) // takes its room from the hits
	}
	for _, correction := range r.Corrections {
		if _, fits := r.Out.Fit(correction); fits {
			result.Corrections[correction.Word] = correction.Tried
		}
	}
	for _, hit := range r.Hits {
		encoded, err := render.FitNode(r.Call, hit.Node, r.sized(hit.Node, r.view(hit)), len(result.Hits) == 0)
		if err != nil {
			return err
		}
		if encoded == nil {
			break
		}
		result.Hits = append(result.Hits, encoded)
	}
	if end := r.Offset + len(result.Hits); end < r.Matches {
		result.NextOffset = &end
	}
	return r.Out.JSON(result)
}
