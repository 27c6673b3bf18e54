package command

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/remote"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

const flagServer = "server"

func serverFlag() cli.Flag {
	return &cli.StringFlag{
		Name: flagServer, Sources: fromEnv(flagServer),
		Usage: "use the books of the shared server at `URL`, with the token in " + remote.TokenVariable,
	}
}

// typed reports whether a flag's value came from the command line rather than from its variable.
func typed(cmd *cli.Command, flag string) bool {
	inEnv, found := os.LookupEnv(envName(flag))
	return cmd.IsSet(flag) && (!found || cmd.String(flag) != inEnv)
}

// usesServer reports whether the books are those of --server. Between it and
// --database-url, a flag beats a variable.
func usesServer(cmd *cli.Command) (bool, error) {
	server, database := typed(cmd, flagServer), typed(cmd, flagDatabaseURL)
	switch {
	case !cmd.IsSet(flagServer):
		return false, nil
	case cmd == cmd.Root() && !server:
		return false, nil // a variable in a shell's profile must not stop a client's stdio server
	case !cmd.IsSet(flagDatabaseURL):
		return true, nil
	case server == database:
		return false, fault.Invalid.Errorf("both --%s (%s) and --%s (%s) are set: give one of them", flagServer, envName(flagServer), flagDatabaseURL, envName(flagDatabaseURL))
	}
	return server, nil
}

// checkNoServer refuses --server where only the store itself will do.
func checkNoServer(cmd *cli.Command) error {
	onServer, err := usesServer(cmd)
	switch {
	case !onServer:
		return err
	case cmd == cmd.Root():
		return fault.Invalid.Errorf("--%s is for subcommands. A client connects to the server itself: see `outline-mcp setup --%s URL`", flagServer, flagServer)
	}
	return fault.Invalid.Errorf("this needs the store itself, so it does not work with --%s (%s): give --%s", flagServer, envName(flagServer), flagDatabaseURL)
}

// booksLocation is storeLocation for the subcommands that also work with --server.
func booksLocation(cmd *cli.Command, required bool) (stores.Location, error) {
	onServer, _ := usesServer(cmd) // storeLocation gives the same error
	if !onServer || cmd == cmd.Root() {
		return storeLocation(cmd, required)
	}
	client, err := remote.New(cmd.String(flagServer), os.Getenv(remote.TokenVariable))
	return stores.OnServer(client), err
}

// server returns the client of --server, or nil.
func (w *workspace) server() *remote.Client { return w.Store.Location.Client }

// callServer runs a tool on the server, with the project's layers that are there.
// A call on a folder book runs here, where its files are.
func (w *workspace) callServer(ctx context.Context, tool string, arguments []byte) error {
	if book.CheckSlug(tool) != nil { // it goes in a header
		return fault.Invalid.Errorf("unknown tool %s", book.Quote(tool))
	}
	if w.ReadOnly && mcp.ChangesBook(tool) {
		return service.CheckWritable(ctx)
	}
	layers, err := w.Layers()
	if err != nil {
		return err
	}
	named := bookNamedIn(arguments)
	call := remote.ToolCall{Tool: tool, Arguments: arguments, Version: w.Version}
	for i, layer := range layers.All {
		isFolder, isDefault := layer.Path != "", i == 0 && layers.HasDefault
		switch {
		case isFolder && (named == layer.Slug || named == "" && isDefault):
			return w.callHere(ctx, tool, arguments)
		case isFolder:
		case isDefault:
			call.Book = layer.Slug
		default:
			call.Also = append(call.Also, layer.Slug)
		}
	}
	text, err := w.server().Call(ctx, call)
	if errors.Is(err, remote.ErrNoTool) {
		return errNotOffered(tool)
	}
	if err != nil {
		return err
	}
	return printText(text)
}

// bookNamedIn returns the book that a tool's arguments name, or "".
func bookNamedIn(arguments []byte) string {
	var named struct{ Book, Slug json.RawMessage }
	_ = json.Unmarshal(arguments, &named) // the call refuses malformed arguments
	return cmp.Or(textOrNumber(named.Book), textOrNumber(named.Slug))
}

func textOrNumber(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return strings.TrimSpace(text)
}

func errNotOffered(tool string) error {
	switch {
	case mcp.ChangesBook(tool):
		return fault.Forbidden.Errorf("the server does not offer %s to this token: the token or the server is read-only, or its --%s leaves the tool out", tool, flagTools)
	case slices.Contains(mcp.ToolNames(), tool):
		return fault.Forbidden.Errorf("the server does not offer %s: see its --%s, and that it is as new as this program", tool, flagTools)
	}
	return fault.Invalid.Errorf("unknown tool %s", book.Quote(tool))
}

// commitDecision is service.Decide, made by the server if the book is there.
func (w *workspace) commitDecision(ctx context.Context, write service.Write, d service.Decision, refs []string) (service.Written, []book.ID, error) {
	if w.server() == nil || w.Books.FolderOf(ctx, write.Slug).Path != "" {
		return w.Books.Decide(ctx, write, d, refs...)
	}
	if err := service.CheckWritable(ctx); err != nil {
		return service.Written{}, nil, err
	}
	decided, err := w.server().Decide(ctx, write.Slug, remote.Decision{Decision: d, Refs: refs, By: write.Actor.Name, IfVersion: write.IfVersion})
	if err != nil {
		return service.Written{}, nil, err
	}
	now, err := w.Books.Open(ctx, write.Slug)
	if err != nil {
		return service.Written{}, nil, fault.Unavailable.Errorf("the decision is stored as version %d, but the book cannot be read back: %w", decided.Version, err)
	}
	return decided.Around(now)
}
