package command

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/wiring"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// workspace is what a subcommand works with: its flags, and the program that they set up.
type workspace struct {
	*wiring.Program
	cmd *cli.Command
}

func settingsOf(cmd *cli.Command) wiring.Settings {
	return wiring.Settings{
		Version: version, Book: strings.TrimSpace(cmd.String(flagBook)), CodeRoot: cmd.String(flagCodeRoot), NoCode: cmd.Bool(flagHTTP),
		FilesDir: cmd.String(flagFilesDir), ReadOnly: cmd.Bool(flagReadOnly), MaxReply: cmd.Int(flagMaxReply),
		Also: alsoOf(cmd), Project: cmd.String(flagProject), Remote: cmd.Bool(flagHTTP), NoSelection: cmd.Bool(flagNoSelection),
	}
}

// alsoOf splits at commas, which the library leaves undone in a subcommand whose own flags may hold some.
func alsoOf(cmd *cli.Command) (layers []string) {
	for _, list := range cmd.StringSlice(flagAlso) {
		layers = append(layers, strings.Split(list, ",")...)
	}
	return layers
}

// storeLocation reads --database-url. Unless it is required, its absence means the embedded store.
func storeLocation(cmd *cli.Command, required bool) (stores.Location, error) {
	if err := checkNoServer(cmd); err != nil {
		return stores.Location{}, err
	}
	url := cmd.String(flagDatabaseURL)
	_, inEnv := os.LookupEnv(envName(flagDatabaseURL))
	switch {
	case strings.TrimSpace(url) != "":
		return stores.Parse(url)
	case inEnv || cmd.IsSet(flagDatabaseURL):
		// Most likely a secret that failed to expand; an empty new store would look like data loss.
		return stores.Location{}, fault.Invalid.Errorf("the database URL is blank: give %s or --%s a value, or remove it to use the embedded store", envName(flagDatabaseURL), flagDatabaseURL)
	case required || cmd.Bool(flagRequireDatabase):
		return stores.Location{}, fault.Invalid.Errorf("a database URL is required here: set %s or pass --%s", envName(flagDatabaseURL), flagDatabaseURL)
	}
	return stores.Default(), nil
}

// openStore gives the workspace its store and service.
func (w *workspace) openStore(ctx context.Context, required bool) error {
	location, err := booksLocation(w.cmd, required)
	if err != nil {
		return err
	}
	return w.OpenStore(ctx, location)
}

// newWorkspace returns a workspace with no store yet, which logs from level up.
func newWorkspace(cmd *cli.Command, level slog.Level) (*workspace, error) {
	if err := cmp.Or(checkNotBlank(cmd, flagFilesDir), checkNotBlank(cmd, flagCodeRoot), checkProject(cmd)); err != nil {
		return nil, err
	}
	program, err := wiring.New(settingsOf(cmd), level)
	return &workspace{program, cmd}, err
}

// checkNotBlank refuses a folder that is set but blank. That is most likely a
// variable that failed to expand, which must not lift the confinement.
func checkNotBlank(cmd *cli.Command, flag string) error {
	if cmd.IsSet(flag) && strings.TrimSpace(cmd.String(flag)) == "" {
		return fault.Invalid.Errorf("--%s is blank: give it or %s a folder, or remove it", flag, envName(flag))
	}
	return nil
}

// checkProject refuses a project that is no folder. Going on would read another project's books, or none.
func checkProject(cmd *cli.Command) error {
	if !cmd.IsSet(flagProject) {
		return nil
	}
	dir := cmd.String(flagProject)
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() {
		return fault.Invalid.Errorf("--%s %s is not a folder: give the project's folder, or remove it", flagProject, book.Quote(dir))
	}
	return nil
}

// withStore makes the action of a subcommand that takes least to most arguments and needs the store.
func withStore(least, most int, action func(context.Context, *workspace) error) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		if err := wantArgs(cmd, least, most); err != nil {
			return err
		}
		w, err := newWorkspace(cmd, slog.LevelWarn)
		if err != nil {
			return err
		}
		if err := w.openStore(ctx, false); err != nil {
			return err
		}
		return errors.Join(action(w.AsPerson(ctx), w), w.Close())
	}
}

// openBook returns the book that the subcommand means. refs are its node references.
func (w *workspace) openBook(ctx context.Context, refs ...string) (*book.Book, error) {
	return w.Books.OpenChosen(ctx, w.Choice(refs...))
}

// flagsFor returns the flags by which another command in this shell reaches a book, and
// not one of the same slug in another store. They hold no secret.
func (w *workspace) flagsFor(ctx context.Context, b *book.Book) []string {
	flags := []string{"--" + flagBook, b.Slug()}
	folder := w.Books.FolderOf(ctx, b.Slug())
	switch {
	case folder.Path != "" && (typed(w.cmd, flagBook) || typed(w.cmd, flagProject) || w.cmd.IsSet(flagAlso)):
		return []string{"--" + flagBook, b.Slug() + "=" + folder.Path}
	case w.server() != nil && typed(w.cmd, flagServer):
		return append(flags, "--"+flagServer, w.server().Server())
	case typed(w.cmd, flagDatabaseURL) && w.Store.Location.PublicURL() != "":
		return append(flags, "--"+flagDatabaseURL, w.Store.Location.PublicURL())
	}
	return flags
}

// quiet is the log level of hooks and outlines: only what a tool could not explain in its result.
const quiet = slog.LevelError
