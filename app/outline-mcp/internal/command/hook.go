package command

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/adrg/xdg"
	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/wiring"
	"github.com/outlinemcp/outline-mcp/core/delivery"
	"github.com/outlinemcp/outline-mcp/transport/hook"
)

const hookName = "hook"

func hookCommand() *cli.Command {
	return &cli.Command{
		Name:      hookName,
		Usage:     "answer a client's hook with the rules and notes that are due",
		ArgsUsage: "CLIENT (" + clientNames + ")",
		Description: "It reads the client's event on stdin, gives up after 3 seconds, and always exits 0. `setup --apply` installs it.\n\n" +
			examples(`echo '{"hook_event_name":"SessionStart"}' | outline-mcp hook claude-code`),
		Action: hookAction,
	}
}

// isHook reports whether a command line runs a hook, even one that could not be parsed.
// A hook never fails: status 2 would block the user's prompt, and any other shows an error at each step.
func isHook(root *cli.Command, args []string) bool {
	if root.Args() != nil && root.Args().First() == hookName {
		return true
	}
	at := slices.IndexFunc(args, func(arg string) bool { return root.Command(arg) != nil })
	if at < 0 || args[at] != hookName {
		return false
	}
	// Further on, the word may be the value of an option.
	return at == 1 || slices.ContainsFunc(args[at:], func(arg string) bool {
		_, isClient := hook.FindClient(arg)
		return isClient
	})
}

func hookAction(ctx context.Context, cmd *cli.Command) error {
	client, err := clientOf(cmd)
	if err != nil {
		return err
	}
	signal.Ignore(syscall.SIGPIPE)
	h := hook.Hook{
		Client: client, StateDir: filepath.Join(xdg.StateHome, "outline-mcp", "conversations"),
		Find: func(dir string) (hook.Project, error) { return findProject(cmd, dir) },
	}
	return h.Run(ctx, os.Stdin, os.Stdout)
}

// hookProject opens its books at the first delivery.
type hookProject struct {
	*wiring.Program
	cmd   *cli.Command
	root  string
	books *wiring.ClientBooks
}

func findProject(cmd *cli.Command, dir string) (hook.Project, error) {
	if err := cmp.Or(checkNotBlank(cmd, flagCodeRoot), checkProject(cmd)); err != nil {
		return nil, err
	}
	settings := settingsOf(cmd)
	if settings.Project == "" {
		settings.Project = existingFolder(dir)
	}
	layers, err := settings.Layers()
	if len(layers.All) == 0 || err != nil {
		return nil, err
	}
	root := projectTop(settings.ProjectDir())
	if settings.CodeRoot != "" && !filepath.IsAbs(settings.CodeRoot) {
		settings.CodeRoot = filepath.Join(root, settings.CodeRoot)
	}
	program, err := wiring.New(settings, quiet)
	if err != nil {
		return nil, err
	}
	return &hookProject{Program: program, cmd: cmd, root: root}, nil
}

// existingFolder returns dir, or the nearest folder above it if a command has just removed it.
func existingFolder(dir string) string {
	if _, err := os.Stat(dir); err == nil || dir == filepath.Dir(dir) {
		return dir
	}
	return existingFolder(filepath.Dir(dir))
}

func (p *hookProject) Root() string { return p.root }

func (p *hookProject) Deliver(ctx context.Context, r delivery.Request, loaded func(file string) bool) (_ delivery.Result, err error) {
	if p.books == nil {
		p.books, err = p.OpenForClient(ctx, func() (stores.Location, error) { return booksLocation(p.cmd, false) })
	}
	if err != nil {
		return delivery.Result{}, err
	}
	return p.books.Deliver(ctx, r, loaded)
}
