package command

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

// serve is the action without a subcommand.
func serve(ctx context.Context, cmd *cli.Command) error {
	profile, err := checkServerArgs(cmd)
	if err != nil {
		return err
	}
	w, err := newWorkspace(cmd, slog.LevelInfo)
	if err != nil {
		return err
	}
	if cmd.Bool(flagHTTP) {
		return serveHTTP(ctx, w, profile)
	}
	if profile != mcp.ProfileCode {
		if err := w.openStore(ctx, false); err != nil {
			return err
		}
	}
	w.KeepEmbedded(ctx)
	stopUpdating := w.UpdateMirrors(ctx)
	options := w.ServerOptions()
	options.Tools = profile
	err = serveStdio(ctx, options)
	stopUpdating()
	return errors.Join(err, w.Close())
}

func serveStdio(ctx context.Context, options mcp.Options) error {
	server, err := mcp.New(options)
	if err != nil {
		return err
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		options.Logger.InfoContext(ctx, "serving MCP on stdio; run `outline-mcp setup` to connect a client, and press Ctrl-D to stop")
	}
	return server.ServeStdio(ctx, os.Stdin, os.Stdout)
}

func checkServerArgs(cmd *cli.Command) (mcp.Profile, error) {
	if cmd.Args().Present() {
		return "", errUnknownSubcommand(cmd, maskURLs(cmd.Args().First()))
	}
	if cmd.IsSet(flagBind) && !cmd.Bool(flagHTTP) {
		return "", serverUsagef("--%s is the address of the HTTP server: add --%s", flagBind, flagHTTP)
	}
	for _, flag := range []string{flagIssuer, flagPublicURL, flagScopes} {
		if typed(cmd, flag) && !cmd.Bool(flagHTTP) {
			return "", serverUsagef("--%s is a setting of the HTTP server: add --%s", flag, flagHTTP)
		}
	}
	if bound := cmd.Int(flagMaxReply); bound < mcp.MinMaxReply {
		return "", serverUsagef("--%s %d is too small: use at least %d", flagMaxReply, bound, mcp.MinMaxReply)
	}
	return profileOf(cmd)
}

func profileOf(cmd *cli.Command) (mcp.Profile, error) {
	switch profile := mcp.Profile(strings.ToLower(cmd.String(flagTools))); profile {
	case "", mcp.ProfileAll, mcp.ProfileCore, mcp.ProfileCode:
		return profile, nil
	default:
		return "", serverUsagef("--%s cannot be %q: use all, core or code", flagTools, profile)
	}
}

// errUnknownSubcommand also serves those who pass a shelf directory, as the oldest versions took one.
func errUnknownSubcommand(cmd *cli.Command, word string) error {
	if word == "migrate-snapshots" {
		return serverUsagef("%s is no longer needed: `outline-mcp import-shelf --shelf DIR` brings in an old shelf with its snapshots", word)
	}
	advice := fmt.Sprintf("If it is an old shelf directory, bring it in with: outline-mcp import-shelf --shelf %s", word)
	if _, err := os.Stat(word); err != nil && !strings.ContainsAny(word, `/\<`) {
		advice = fmt.Sprintf("Did you mean %q? See outline-mcp --help.\n%s", cli.SuggestCommand(cmd.Commands, word), advice)
	}
	return serverUsagef("unknown subcommand %q. %s", word, advice)
}
