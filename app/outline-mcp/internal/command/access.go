package command

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/core/access"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	flagRole         = "role"
	flagBooks        = "books"
	flagExpires      = "expires"
	flagClaim        = "oidc"
	flagReplaceEntry = "replace"
	flagForget       = "forget"
)

func accessCommand() *cli.Command {
	return &cli.Command{
		Name:  "access",
		Usage: "say who may use the shared server",
		Description: "The list is in the store, so run this with the server's database URL. Without a subcommand it lists.\n\n" +
			examples("outline-mcp access add ada-agent --role write --books team,api --expires 90d", "outline-mcp access revoke ada-agent"),
		Action: withAccessList(0, listAccess),
		Commands: []*cli.Command{{
			Name: "add", Usage: "make a token, or give rights to OAuth logins", ArgsUsage: "NAME",
			Description: "The token is the last line of the output, and is never shown again.\n\n" +
				examples("outline-mcp access add ada --role review", "outline-mcp access add engineers --role write --oidc groups=engineering"),
			Flags: []cli.Flag{
				&cli.StringFlag{Name: flagRole, Usage: "the `ROLE`: read, write (for agents) or review (for people: it approves, and edits protected nodes)"},
				&cli.StringSliceFlag{Name: flagBooks, Usage: "the only books, as `SLUG,SLUG` (default: all, later ones too)"},
				&cli.StringFlag{Name: flagExpires, Usage: "end it after `TIME`, such as 90d or 12h (default: never)"},
				&cli.StringFlag{Name: flagClaim, Usage: "make no token, and admit the logins with `CLAIM=VALUE`: sub, email or groups"},
				&cli.BoolFlag{Name: flagReplaceEntry, Usage: "replace the entry of that name, which ends its token"},
			},
			Action: withAccessList(1, addAccess),
		}, {
			Name: "list", Usage: "list the entries", Description: examples("outline-mcp access list --json"),
			Flags: []cli.Flag{jsonFlag()}, Action: withAccessList(0, listAccess),
		}, {
			Name: "revoke", Usage: "end an entry, from the next request on", ArgsUsage: "NAME",
			Description: examples("outline-mcp access revoke ada"),
			Flags:       []cli.Flag{&cli.BoolFlag{Name: flagForget, Usage: "also take it off the list"}},
			Action:      withAccessList(1, revokeAccess),
		}},
	}
}

// accessList returns the list of the workspace's store, or nil if it has none.
func (w *workspace) accessList() *access.List {
	if w.Store == nil {
		return nil
	}
	store, keeps := w.Store.Store.(access.Store)
	if !keeps {
		return nil
	}
	return access.NewList(store, w.Books.Now)
}

func withAccessList(args int, action func(context.Context, *workspace, *access.List) error) cli.ActionFunc {
	return withStore(args, args, func(ctx context.Context, w *workspace) error {
		if err := checkNoServer(w.cmd); err != nil {
			return err
		}
		if w.Store.Location.Kind == stores.Memory {
			return fault.Invalid.Errorf("a store in memory ends with this command, so no server would see its list: give the server's --%s", flagDatabaseURL)
		}
		return action(ctx, w, w.accessList())
	})
}

func addAccess(ctx context.Context, w *workspace, list *access.List) error {
	request, err := accessRequest(w.cmd)
	if err != nil {
		return err
	}
	shelf, err := w.Books.Shelf(ctx)
	if err != nil {
		return err
	}
	e, token, err := list.Add(ctx, request)
	if err != nil {
		return err
	}
	for _, slug := range e.Books {
		if !slices.ContainsFunc(shelf, func(b service.BookInfo) bool { return b.Slug == slug }) {
			fmt.Fprintf(os.Stderr, "Warning: there is no book '%s' yet.\n", slug)
		}
	}
	added := fmt.Sprintf("Added %s to the access list of %s.\nRole: %s. Books: %s. Expires: %s.", e.Name, w.Store.Description, e.Role, booksOf(e), expiryOf(e))
	if token == "" {
		return printText(fmt.Sprintf("%s\nIt admits the logins with %s, on a server with --%s.", added, e.Claim(), flagIssuer))
	}
	return printText(added + "\nIts token is shown only this once:\n" + token)
}

func accessRequest(cmd *cli.Command) (r access.Request, err error) {
	if !cmd.IsSet(flagRole) {
		return r, misuse(cmd, "add needs --%s read, write or review", flagRole)
	}
	r = access.Request{Name: cmd.Args().First(), Role: access.Role(cmd.String(flagRole)), Claim: cmd.String(flagClaim), Replace: cmd.Bool(flagReplaceEntry)}
	// A value that failed to expand must not give more than was meant.
	if cmd.IsSet(flagClaim) && r.Claim == "" {
		return r, fault.Invalid.Errorf("--%s is blank: give CLAIM=VALUE, or remove it to make a token", flagClaim)
	}
	if cmd.IsSet(flagBooks) {
		r.Books = append([]string{}, strings.Fields(strings.Join(cmd.StringSlice(flagBooks), " "))...)
	}
	if cmd.IsSet(flagExpires) {
		r.Lifetime, err = parseLifetime(cmd.String(flagExpires))
	}
	return r, err
}

func parseLifetime(text string) (time.Duration, error) {
	const day, mostDays = 24 * time.Hour, 36_500
	lifetime, err := time.ParseDuration(text)
	if days, inDays := strings.CutSuffix(text, "d"); inDays {
		var count uint64
		count, err = strconv.ParseUint(days, 10, 64)
		lifetime = time.Duration(min(count, mostDays)) * day
	}
	if err != nil || lifetime < time.Second {
		return 0, fault.Invalid.Errorf("--%s cannot be %s: give days or hours, such as 90d or 12h", flagExpires, book.Quote(text))
	}
	return lifetime, nil
}

func revokeAccess(ctx context.Context, w *workspace, list *access.List) error {
	end, done := list.Revoke, "Revoked %s."
	if w.cmd.Bool(flagForget) {
		end, done = list.Forget, "Took %s off the access list."
	}
	e, err := end(ctx, w.cmd.Args().First())
	if fault.KindOf(err) == fault.NotFound {
		return fmt.Errorf("%w in %s: see `outline-mcp access list`", err, w.Store.Description)
	}
	if err != nil {
		return err
	}
	inUse, err := list.InUse(ctx)
	if err == nil && !inUse {
		done += " The list is empty now, so a server on loopback with no other token wants none."
	}
	return printText(fmt.Sprintf(done, e.Name))
}
