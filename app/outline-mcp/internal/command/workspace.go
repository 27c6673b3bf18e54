package command

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"os/user"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/adapters/treesitter"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/bookfile"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

// workspace is what a command works with: its flags, the store and the service over it.
type workspace struct {
	cmd    *cli.Command
	logger *slog.Logger
	store  *stores.Opened
	books  *service.Service
	// source and anchors are nil without access to code.
	source  *treesitter.Source
	anchors *code.Anchors
}

// storeLocation reads --database-url. Unless it is required, its absence means the embedded store.
func storeLocation(cmd *cli.Command, required bool) (stores.Location, error) {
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
	location, err := storeLocation(w.cmd, required)
	if err != nil {
		return err
	}
	if w.store, err = location.Open(ctx); err != nil {
		return err
	}
	w.books = service.New(w.store.Store, service.Options{})
	w.logger.InfoContext(ctx, "opened the store", "store", w.store.Description)
	return nil
}

func (w *workspace) close() (err error) {
	if w.source != nil {
		err = w.source.Close()
	}
	if w.store != nil {
		err = errors.Join(err, w.store.Close())
	}
	return err
}

// newWorkspace returns a workspace with no store yet, which logs from level up.
func newWorkspace(cmd *cli.Command, level slog.Level) (*workspace, error) {
	if err := checkNotBlank(cmd, flagFilesDir); err != nil {
		return nil, err
	}
	w := &workspace{cmd: cmd, logger: newLogger(level)}
	return w, w.openCode()
}

// checkNotBlank refuses a folder that is set but blank. That is most likely a
// variable that failed to expand, which must not lift the confinement.
func checkNotBlank(cmd *cli.Command, flag string) error {
	if cmd.IsSet(flag) && strings.TrimSpace(cmd.String(flag)) == "" {
		return fault.Invalid.Errorf("--%s is blank: give it or %s a folder, or remove it", flag, envName(flag))
	}
	return nil
}

// withStore makes the action of a subcommand that takes least to most arguments and needs the store.
func withStore(least, most int, action func(context.Context, *workspace) error) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		if err := wantArgs(cmd, least, most); err != nil {
			return err
		}
		w, err := newWorkspace(cmd, quiet)
		if err != nil {
			return err
		}
		if err := w.openStore(ctx, false); err != nil {
			return err
		}
		return errors.Join(action(ctx, w), w.close())
	}
}

// defaultBook returns --book, else the slug in the nearest .outline-book, else "".
func (w *workspace) defaultBook() (string, error) {
	if name := strings.TrimSpace(w.cmd.String(flagBook)); name != "" {
		return name, nil
	}
	dir, err := os.Getwd()
	if err != nil {
		return "", nil // without a working directory there is no such file
	}
	return bookfile.Nearest(dir)
}

// slug returns the book that the subcommand means, or a refusal that lists the books.
func (w *workspace) slug(ctx context.Context) (string, error) {
	name, err := w.defaultBook()
	if err != nil {
		return "", err
	}
	if name != "" {
		return w.books.SlugOf(ctx, name)
	}
	books, err := w.books.Shelf(ctx)
	if err != nil {
		return "", err
	}
	return "", fault.Invalid.Errorf("No book selected. Pass --book SLUG, or put the slug in a file named .outline-book. %s", service.ListSlugs(books))
}

// openBook returns the book that the subcommand means.
func (w *workspace) openBook(ctx context.Context) (*book.Book, error) {
	slug, err := w.slug(ctx)
	if err != nil {
		return nil, err
	}
	return w.books.Open(ctx, slug)
}

// userName is the author of what a person does on the command line.
func userName() string {
	name := cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"))
	if name == "" {
		if account, err := user.Current(); err == nil {
			name = account.Username
		}
	}
	if book.CheckLine("user", name) != nil {
		return "unknown"
	}
	return name
}

// serverOptions are the MCP server's options as the flags give them.
func (w *workspace) serverOptions() mcp.Options {
	o := mcp.Options{
		Service:     w.books,
		Anchors:     w.anchors,
		NoParsers:   !treesitter.Available,
		Markdown:    markdown.Reader{},
		Logger:      w.logger,
		Version:     version,
		ReadOnly:    w.cmd.Bool(flagReadOnly),
		FilesDir:    w.cmd.String(flagFilesDir),
		MaxReply:    w.cmd.Int(flagMaxReply),
		User:        userName(),
		DefaultBook: w.defaultBook,
	}
	if w.source != nil {
		o.Code = w.source
	}
	if w.store != nil {
		o.DescribeStore = w.store.ExplainEmpty
	}
	return o
}
