package command

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/outlinemcp/outline-mcp/core/access"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
)

// accessRow is an entry as `access list --json` shows it: without its token's hash.
type accessRow struct {
	Name      string       `json:"name"`
	Role      access.Role  `json:"role"`
	State     access.State `json:"state"`
	Books     []string     `json:"books"`
	Claim     string       `json:"oidc,omitempty"`
	CreatedAt string       `json:"created_at"`
	ExpiresAt string       `json:"expires_at,omitempty"`
	RevokedAt string       `json:"revoked_at,omitempty"`
}

func listAccess(ctx context.Context, w *workspace, list *access.List) error {
	entries, err := list.Entries(ctx)
	if err != nil {
		return err
	}
	now := w.Books.Now()
	if w.cmd.Bool(flagJSON) {
		rows := []accessRow{}
		for _, e := range entries {
			rows = append(rows, accessRow{e.Name, e.Role, e.State(now), e.Books, e.Claim(), stampOf(e.CreatedAt), stampOf(e.ExpiresAt), stampOf(e.RevokedAt)})
		}
		return printJSON(rows)
	}
	if len(entries) == 0 {
		return printText(fmt.Sprintf("The access list of %s is empty. Add to it with `outline-mcp access add NAME --role write`.", w.Store.Description))
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tROLE\tBOOKS\tLOGIN\tEXPIRES\tSTATE")
	for _, e := range entries {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", e.Name, e.Role, booksOf(e), cmp.Or(report.Visible(e.Claim()), "token"), expiryOf(e), e.State(now))
	}
	return table.Flush()
}

func booksOf(e access.Entry) string { return cmp.Or(strings.Join(e.Books, ","), "(all)") }

func expiryOf(e access.Entry) string {
	if e.ExpiresAt == 0 {
		return "never"
	}
	return e.ExpiresAt.UTC().Format("2006-01-02 15:04 UTC")
}

func stampOf(t book.Time) string {
	if t == 0 {
		return ""
	}
	return t.String()
}
