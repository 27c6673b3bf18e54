package tools

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func driftTool() call.Tool {
	return call.Define("drift", call.Reads|call.Daily,
		"List the notes whose code has changed or gone, suspect ones first, each with its text and diffs.", showDrift)
}

type driftArgs struct {
	Book  string   `arg:"book" doc:"Default: all layers"`
	Paths []string `arg:"paths" doc:"Files or folders, as in anchors"`
	Since string   `arg:"since" doc:"Git ref: only code that differs from the merge base"`
	call.Paging
}

func showDrift(c *call.Call, a driftArgs) error {
	layers, err := c.Service.NeedLayers(c.Ctx, c.Choice(a.Book))
	if err != nil {
		return err
	}
	request := code.SurveyRequest{Since: strings.TrimSpace(a.Since)}
	for _, path := range a.Paths {
		placed := c.ProjectFiles([]string{path})
		if filepath.IsAbs(path) && len(placed) > 0 {
			path = placed[0].Path
		}
		request.Paths = append(request.Paths, path)
	}
	books := layers.Books
	survey, err := c.Anchors.Survey(c.Ctx, books, request)
	if err != nil {
		return err
	}
	notes, onlyMoved := survey.DriftedNotes()
	c.Out.Printf("# Drift: %s\n", report.Count(len(notes), "note"))
	for _, line := range append(survey.Totals(books), layers.Warnings...) {
		c.Out.Print(line + "\n")
	}
	if len(a.Paths) > 0 && request.Since == "" && !slices.ContainsFunc(books, func(b *book.Book) bool { return len(survey.Counts[b.Slug()]) > 0 }) {
		c.Out.Print("No anchor lies in these paths. They start from the code root.\n")
	}
	if onlyMoved > 0 {
		c.Out.Printf("Not listed: %s whose code only moved. `outline-mcp drift --fix` stores the new places.\n", report.Count(onlyMoved, "note"))
	}
	if len(notes) > 0 && c.HasTool("node_verify") {
		c.Out.Print("Mend each note that no longer holds with node_update and verify: true. Confirm the others with one node_verify.\n")
	}
	page := driftPage{Call: c, severalBooks: len(books) > 1}
	page.chars = page.fittingChars(render.Page(a.Paging, notes))
	page.shown = map[book.Anchor]string{}
	render.List(c, a.Paging, "notes", notes, func(place int, drifts []code.Drift) string { return page.entry(drifts, place == a.Offset+1) })
	return nil
}

// driftPage words the notes of one reply.
type driftPage struct {
	*call.Call
	severalBooks bool
	// chars bounds each diff, and twice that each body.
	chars int
	// shown names the note under which the diff of an anchor was given.
	shown map[book.Anchor]string
}

// fittingChars returns the largest bound on a diff with which the first notes
// fit one reply together, or else the least that is still of use.
func (p driftPage) fittingChars(notes [][]code.Drift) int {
	const together, leastChars = 20, 600
	for p.chars = 2 * code.DiffChars; p.chars > leastChars; p.chars = max(leastChars, p.chars*4/5) {
		p.shown = map[book.Anchor]string{}
		total := 0
		for _, drifts := range notes[:min(together, len(notes))] {
			total += reply.Chars(p.entry(drifts, false))
		}
		if total <= p.Out.Room() {
			break
		}
	}
	return p.chars
}

// entry gives a note with its drifted anchors. The first of a page leaves out the anchors that do not fit.
func (p driftPage) entry(drifts []code.Drift, first bool) string {
	b, n := drifts[0].Book, drifts[0].Node
	text := "\n## " + report.Endpoint(b, n.ID)
	if p.severalBooks {
		text += " (book: " + b.Slug() + ")"
	}
	text += "\n"
	room := math.MaxInt
	if first {
		room = p.Out.Room() - len("… 00000 more anchors not shown (narrow with paths)\n")
	}
	body, next := render.BodyPart(n.Body, 0, min(2*p.chars, room/3))
	if body != "" {
		text += render.IndentLines("> ", strings.TrimSuffix(body, "\n")) + "\n"
	}
	if next != nil {
		text += render.BodyCutLine(n, *next)
	}
	for i, d := range drifts {
		anchor := p.anchor(d, min(p.chars, room/3))
		if i > 0 && reply.Chars(text+anchor) > room {
			return text + fmt.Sprintf("… %s not shown (narrow with paths)\n", report.Count(len(drifts)-i, "more anchor"))
		}
		text += anchor
		if reply.Chars(text) > p.Out.Bound() {
			break // it will start the next page
		}
		if p.shown[d.Anchor] == "" {
			p.shown[d.Anchor] = n.ID.Short()
		}
	}
	return text
}

func (p driftPage) anchor(d code.Drift, chars int) string {
	text := d.Describe(d.Anchor.Target)
	if d.Line > 0 {
		text += fmt.Sprintf(", line %d", d.Line)
	}
	text += "\n"
	if warning := d.Warning(); warning != "" {
		text += warning + "\n"
	}
	diff := d.Diff(chars)
	// A cut diff keeps other lines for a note with other suspect words.
	if earlier := p.shown[d.Anchor]; earlier != "" && diff != "" && (len(d.Suspect) == 0 || diff == d.Diff(math.MaxInt)) {
		return text + "The change is shown above, under id " + earlier + ".\n"
	}
	if provenance := d.Provenance(); provenance != "" {
		text += provenance + "\n"
	}
	return text + diff
}
