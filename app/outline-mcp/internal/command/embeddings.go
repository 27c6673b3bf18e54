package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/embeddings"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	flagModel       = "model"
	flagEndpoint    = "url"
	flagKeyVariable = "key-variable"
	flagRuntime     = "runtime"
	flagDeleteData  = "delete"
)

func embeddingsCommand() *cli.Command {
	return &cli.Command{
		Name:        "embeddings",
		Usage:       "turn search by meaning on or off",
		Description: "Without a subcommand it prints the status.\n\n" + examples("outline-mcp embeddings enable", "outline-mcp embeddings status"),
		Action:      embeddingsStatus,
		Commands: []*cli.Command{{
			Name: "enable", Usage: "choose a model for your servers, hooks and commands, and embed the books",
			Description: "By default it downloads all-MiniLM-L6-v2 (23 MB, English), which runs on this machine.\n\n" + examples(
				"outline-mcp embeddings enable",
				"outline-mcp embeddings enable --url http://localhost:11434/v1 --model nomic-embed-text",
			),
			Flags: []cli.Flag{
				&cli.StringFlag{Name: flagModel, Sources: cli.EnvVars(embeddings.ModelVariable), TakesFile: true, Usage: "the `MODEL`: a folder with tokenizer.json and model.onnx, or a name at --" + flagEndpoint},
				&cli.StringFlag{Name: flagEndpoint, Sources: cli.EnvVars(embeddings.URLVariable), Usage: "send notes and queries to the OpenAI-compatible endpoint at `URL`"},
				&cli.StringFlag{Name: flagKeyVariable, Usage: "read the endpoint's key from the variable `NAME` (default: " + embeddings.KeyVariable + ")"},
				&cli.StringFlag{Name: flagRuntime, Sources: cli.EnvVars(embeddings.RuntimeVariable), TakesFile: true, Usage: "ONNX Runtime's library, or its folder, at `PATH` (default: the usual places)"},
			},
			Action: enableEmbeddings,
		}, {
			Name: "status", Usage: "say which model is in use, whether it works, and how much is embedded",
			Description: "It exits 1 if the model does not work.\n\n" + examples("outline-mcp embeddings status --json"),
			Flags:       []cli.Flag{jsonFlag()}, Action: embeddingsStatus,
		}, {
			Name: "update", Usage: "embed the notes that have no vectors yet",
			Description: "A running server does this by itself.\n\n" + examples("outline-mcp embeddings update --book team"),
			Action:      withStore(0, 0, embedBooks),
		}, {
			Name: "disable", Usage: "go back to search by words alone", Description: examples("outline-mcp embeddings disable"),
			Flags:  []cli.Flag{&cli.BoolFlag{Name: flagDeleteData, Usage: "also delete the downloaded model, and the vectors in the store for all who share it"}},
			Action: disableEmbeddings,
		}},
	}
}

// enableEmbeddings saves a choice only once it works, and before the long part, which can then be resumed.
func enableEmbeddings(ctx context.Context, cmd *cli.Command) error {
	if err := wantArgs(cmd, 0, 0); err != nil {
		return err
	}
	choice, err := choiceOf(cmd)
	if err != nil {
		return err
	}
	model, err := choice.Open()
	if err != nil {
		return err
	}
	bar := startProgress("Downloading the model")
	err = choice.Download(ctx, bar.set)
	bar.stop()
	if err != nil {
		return err
	}
	fmt.Println("Model:", choice.Describe())
	if choice.URL == "" {
		if choice.Runtime, err = findRuntime(choice); err != nil {
			return err
		}
	}
	if _, err := embeddings.Check(ctx, model); err != nil {
		return err
	}
	if err := choice.Save(); err != nil {
		return err
	}
	fmt.Printf("Search by meaning is enabled in %s. Restart the servers that ran without it.\n", embeddings.Path())
	current, source, err := embeddings.Current()
	switch {
	case err != nil:
		return fmt.Errorf("no book was embedded: %w", err)
	case current.Off():
		return printText(fmt.Sprintf("While %s is set as it is here, it stays off, so no book was embedded.", source))
	case !sameModel(current, choice):
		return printText(fmt.Sprintf("While %s is set as it is here, the model is %s, so no book was embedded.", source, current.Describe()))
	}
	return withStore(0, 0, embedBooks)(ctx, cmd)
}

// sameModel allows for a variable that names a folder by a relative path.
func sameModel(current, saved embeddings.Choice) bool {
	folder, _ := filepath.Abs(current.Model)
	return current.URL == saved.URL && (current.Model == saved.Model || folder == saved.Model)
}

func choiceOf(cmd *cli.Command) (c embeddings.Choice, err error) {
	value := func(flag string) string { return strings.TrimSpace(cmd.String(flag)) }
	c = embeddings.Choice{Model: value(flagModel), URL: value(flagEndpoint), KeyVariable: value(flagKeyVariable)}
	switch {
	case c.URL != "" && c.Model == "":
		return c, misuse(cmd, "--%s needs --%s NAME", flagEndpoint, flagModel)
	case c.URL == "" && c.KeyVariable != "":
		return c, misuse(cmd, "--%s is for an endpoint: add --%s URL", flagKeyVariable, flagEndpoint)
	case c.KeyVariable != "" && os.Getenv(c.KeyVariable) == "":
		// Not repeated, since it may be the key itself.
		return c, fault.Invalid.Errorf("--%s takes the name of a variable that holds the key, and no variable of that name is set", flagKeyVariable)
	case c.URL != "":
		return c, nil
	case c.Model == "":
		c = embeddings.Default()
	default:
		if info, err := os.Stat(c.Model); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
			return c, fault.Invalid.Errorf("there is no folder %s; for a model of that name at an endpoint, add --%s URL", c.Model, flagEndpoint)
		}
	}
	c.Runtime = value(flagRuntime)
	c.Model, err = filepath.Abs(c.Model)
	return c, err
}

// findRuntime returns the path to remember, since a client starts its servers without the shell's variables.
func findRuntime(c embeddings.Choice) (path string, err error) {
	earlier, _ := embeddings.Saved() // a damaged file is about to be replaced
	if c.Runtime == "" && earlier.Runtime != "" {
		_, _ = earlier.LoadRuntime() // if it loads it stays, and if not the usual places are searched
	}
	runtime, err := c.LoadRuntime()
	if err != nil {
		return "", err
	}
	fmt.Println("Runtime:", runtime)
	return filepath.Dir(runtime.Path), nil // an upgrade renames the library
}

// eachBook calls do for the book of --book, or else for every book that is not archived.
func (w *workspace) eachBook(ctx context.Context, archived bool, do func(slug string) error) error {
	if w.Book != "" {
		b, err := w.openBook(ctx)
		if err != nil {
			return err
		}
		return do(b.Slug())
	}
	shelf, err := w.Books.Shelf(ctx)
	if err != nil {
		return err
	}
	for _, info := range shelf {
		if info.Archived && !archived {
			continue
		}
		if err := do(info.Slug); err != nil && !errors.Is(err, fault.NotFound) {
			return fmt.Errorf("book %s: %w", info.Slug, err)
		}
	}
	return nil
}

func embedBooks(ctx context.Context, w *workspace) error {
	if embeddings.Chosen(w.ReadOnly).Model == nil {
		return embeddings.ErrOff
	}
	if err := service.CheckWritable(ctx); err != nil {
		return err
	}
	var refusals []error
	err := w.eachBook(ctx, false, func(slug string) error {
		var done meaning.Progress
		bar := startProgress("Embedding " + slug)
		err := w.Books.Embed(ctx, slug, func(p meaning.Progress) {
			done = p
			bar.set(p.Embedded, p.Notes)
		})
		bar.stop()
		if _, refused := errors.AsType[*meaning.RefusedError](err); refused {
			refusals = append(refusals, err)
		} else if err != nil {
			return fmt.Errorf("%w. What is embedded so far is kept, and `outline-mcp embeddings update` goes on from there", err)
		}
		return printText(embeddedLine(slug, done))
	})
	return errors.Join(append(refusals, err)...)
}

func embeddedLine(slug string, p meaning.Progress) string {
	return fmt.Sprintf("Book %s: %d of %s embedded", slug, p.Embedded, report.Count(p.Notes, "note"))
}

func disableEmbeddings(ctx context.Context, cmd *cli.Command) error {
	if err := wantArgs(cmd, 0, 0); err != nil {
		return err
	}
	earlier, _ := embeddings.Saved() // a damaged file goes too
	if err := (embeddings.Choice{}).Save(); err != nil {
		return err
	}
	if current, source, _ := embeddings.Current(); current.Off() {
		fmt.Println("Search by meaning is off.")
	} else {
		fmt.Printf("The saved choice is gone, but search by meaning stays on wherever %s is set, as it is here.\n", source)
	}
	if !cmd.Bool(flagDeleteData) {
		return nil
	}
	return withStore(0, 0, func(ctx context.Context, w *workspace) error {
		err := w.eachBook(ctx, true, func(slug string) error { return w.Books.DeleteVectors(ctx, slug) })
		if !earlier.Downloaded {
			earlier = embeddings.Default()
		}
		if err := cmp.Or(err, earlier.DeleteDownload()); err != nil {
			return err
		}
		return printText("Deleted the vectors and the downloaded model.")
	})(ctx, cmd)
}
