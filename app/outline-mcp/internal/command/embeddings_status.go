package command

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/embeddings"
	"github.com/outlinemcp/outline-mcp/core/meaning"
)

// meaningStatus is what `embeddings status --json` prints.
type meaningStatus struct {
	Enabled bool `json:"enabled"`
	// Source is the variable or file that decides.
	Source  string         `json:"source,omitempty"`
	Model   string         `json:"model,omitempty"`
	Runtime string         `json:"runtime,omitempty"`
	Problem string         `json:"problem,omitempty"`
	Books   []embeddedBook `json:"books"`
}

type embeddedBook struct {
	Slug     string `json:"book"`
	Embedded int    `json:"embedded"`
	Notes    int    `json:"notes"`
}

func embeddingsStatus(ctx context.Context, cmd *cli.Command) error {
	if err := wantArgs(cmd, 0, 0); err != nil {
		return err
	}
	status, name := checkModel(ctx)
	if name != "" {
		err := withStore(0, 0, func(ctx context.Context, w *workspace) error {
			return w.eachBook(ctx, false, func(slug string) error {
				progress, err := w.Books.Embedded(ctx, slug, name)
				if err == nil {
					status.Books = append(status.Books, embeddedBook{slug, progress.Embedded, progress.Notes})
				}
				return err
			})
		})(ctx, cmd)
		if err != nil {
			return err
		}
	}
	var err error
	if cmd.Bool(flagJSON) {
		err = printJSON(status)
	} else {
		err = printText(status.text())
	}
	if err == nil && status.Problem != "" {
		return errReported
	}
	return err
}

// checkModel also returns the name of the model's vectors, if it works.
func checkModel(ctx context.Context) (s meaningStatus, name string) {
	choice, source, err := embeddings.Current()
	s = meaningStatus{Enabled: !choice.Off() || err != nil, Books: []embeddedBook{}}
	if s.Enabled || source == embeddings.SwitchVariable {
		s.Source = source
	}
	if !choice.Off() {
		s.Model = choice.Describe()
		name, err = embeddings.Check(ctx, embeddings.Chosen(true).Model)
	}
	switch {
	case err != nil:
		s.Problem = err.Error()
	case s.Enabled && choice.URL == "":
		runtime, _ := choice.LoadRuntime() // the check has loaded it
		s.Runtime = runtime.String()
	}
	return s, name
}

func (s meaningStatus) text() string {
	switch {
	case !s.Enabled && s.Source != "":
		return fmt.Sprintf("Search by meaning is off, by %s.", s.Source)
	case !s.Enabled:
		return "Search by meaning is off. Turn it on with `outline-mcp embeddings enable`."
	}
	text := fmt.Sprintf("Search by meaning is on, by %s.\n", s.Source)
	for _, line := range [][2]string{{"Model", s.Model}, {"Runtime", s.Runtime}, {"It does not work, so words alone rank", s.Problem}} {
		if line[1] != "" {
			text += line[0] + ": " + line[1] + "\n"
		}
	}
	missing := 0
	for _, b := range s.Books {
		text += embeddedLine(b.Slug, meaning.Progress{Embedded: b.Embedded, Notes: b.Notes}) + "\n"
		missing += b.Notes - b.Embedded
	}
	if missing > 0 {
		text += "A running server embeds the rest, as does `outline-mcp embeddings update`."
	}
	return text
}
