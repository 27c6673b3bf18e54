package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/report"
)

// driftDetails gives the lines that explain an anchor.
func driftDetails(d code.Drift) []string {
	lines := []string{d.Whereabouts(), d.Warning(), d.Provenance()}
	lines = append(lines, strings.Split(d.Diff(code.DiffChars), "\n")...)
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func driftNote(d code.Drift, books []*book.Book) string {
	if len(books) > 1 {
		return report.Endpoint(d.Book, d.Node.ID) + " (book: " + d.Book.Slug() + ")"
	}
	return report.Endpoint(d.Book, d.Node.ID)
}

func printDriftText(w *workspace, books []*book.Book, survey code.Survey) error {
	var text strings.Builder
	moved := 0
	for _, d := range survey.Drifts {
		fmt.Fprintf(&text, "%s  %s  %s\n", d.State, book.OneLine(d.Anchor.Target), driftNote(d, books))
		for _, line := range driftDetails(d) {
			text.WriteString("    " + line + "\n")
		}
		if d.MovedTo != "" {
			moved++
		}
	}
	text.WriteString(strings.Join(survey.Totals(books), "\n"))
	if moved > 0 && !w.cmd.Bool(flagFix) {
		fmt.Fprintf(&text, "\nThe code of %s has moved: `outline-mcp drift --fix` stores where.", report.Count(moved, "anchor"))
	}
	return printText(text.String())
}

type driftView struct {
	Book    string     `json:"book"`
	ID      book.ID    `json:"id"`
	Title   string     `json:"title"`
	Target  string     `json:"target"`
	State   code.State `json:"state"`
	MovedTo *string    `json:"moved_to"`
	Suspect []string   `json:"suspect"`
	Diff    *string    `json:"diff"`

	Line       int          `json:"line,omitempty"`
	Commits    []commitView `json:"commits,omitempty"`
	NoOldText  bool         `json:"no_old_text,omitempty"`
	Candidates []string     `json:"candidates,omitempty"`
	Reason     string       `json:"reason,omitempty"`
}

type commitView struct {
	ID      string `json:"id"`
	Author  string `json:"author"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
}

func printDriftJSON(_ *workspace, _ []*book.Book, survey code.Survey) error {
	views := []driftView{}
	for _, d := range survey.Drifts {
		v := driftView{
			Book: d.Book.Slug(), ID: d.Node.ID, Title: d.Node.Title, Target: d.Anchor.Target, State: d.State,
			Suspect: append([]string{}, d.Suspect...), Line: d.Line, NoOldText: d.NoOldText, Candidates: d.Candidates, Reason: d.Reason,
		}
		if d.MovedTo != "" {
			v.MovedTo = &d.MovedTo
		}
		if diff := d.Diff(code.DiffChars); diff != "" {
			v.Diff = &diff
		}
		for _, c := range d.Changes {
			if c.ID != code.WorkingTree {
				v.Commits = append(v.Commits, commitView{c.ID, c.Author, c.Time.Format("2006-01-02"), c.Subject})
			}
		}
		views = append(views, v)
	}
	return printJSON(struct {
		Anchors []driftView `json:"anchors"`
	}{views})
}

// printDriftAnnotations prints the workflow commands of GitHub Actions. Each is
// one line, so that no note or file can add a command of its own.
func printDriftAnnotations(_ *workspace, books []*book.Book, survey code.Survey) error {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var text strings.Builder
	for _, d := range survey.Drifts {
		level := "warning"
		switch {
		case len(d.Suspect) > 0:
			level = "error"
		case d.State == code.Fresh:
			level = "notice"
		}
		place := "file=" + property.Replace(d.File)
		if d.Line > 0 {
			place += fmt.Sprintf(",line=%d", d.Line)
		}
		summary := fmt.Sprintf("%s is anchored to %s, which is %s.", driftNote(d, books), d.Anchor.Target, d.State)
		lines := append([]string{summary}, driftDetails(d)...)
		fmt.Fprintf(&text, "::%s %s,title=%s::%s\n", level, place, property.Replace("Note: "+d.Node.Title), message.Replace(strings.Join(lines, "\n")))
	}
	return printText(text.String() + strings.Join(survey.Totals(books), "\n"))
}
