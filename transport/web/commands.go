package web

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// commands are what a reader may paste into a shell. Each names the store, so
// that it cannot act on a book of the same slug in another.
type commands struct {
	List []command
	// Where says what the commands need, or why there are none.
	Where string
}

// command has its quoted Words, or the Refusal that it would meet.
type command struct {
	Label, Refusal string
	Words          []string
}

// terminal is how the reader's shell reaches a book.
type terminal struct {
	// flags is nil if it cannot.
	flags []string
	where string
	// ctx has the rights that its commands will have.
	ctx context.Context
}

func (v *visit) terminalFor(slug string) terminal {
	if v.caller.Account != "" {
		return terminal{[]string{"--book", slug, "--server", v.serverURL()}, "Run anywhere, with your token in OUTLINE_MCP_TOKEN.", v.ctx}
	}
	asPerson := service.WithCaller(v.ctx, service.Caller{Person: true, Books: v.caller.Books})
	t := terminal{[]string{"--book", slug, "--database-url", v.DatabaseURL}, "Run on the server’s machine, as the server’s user.", asPerson}
	switch folder := v.service.FolderOf(v.ctx, slug); {
	case folder.Path != "":
		t.flags = []string{"--book", slug + "=" + folder.Path, "--database-url", "memory:"}
	case v.DatabaseURL == "":
		t.flags, t.where = nil, "The command line cannot reach this server’s store, so changes go through the MCP tools."
	case strings.HasPrefix(v.DatabaseURL, "postgres"):
		t.where = "Run on the server’s machine, with the database’s password, if it has one, in PGPASSWORD."
	}
	return t
}

func (v *visit) serverURL() string {
	scheme := "http"
	if v.r.TLS != nil || v.r.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https"
	}
	return cmp.Or(v.PublicURL, scheme+"://"+v.r.Host)
}

// offer lists those of the commands that the terminal can run.
func (t terminal) offer(list ...command) commands {
	if t.flags == nil {
		return commands{Where: t.where}
	}
	for _, c := range list {
		if c.Words != nil {
			return commands{list, t.where}
		}
	}
	return commands{List: list}
}

// command returns the command with these arguments or, if it would be refused, why.
func (t terminal) command(label string, refusal error, args ...string) command {
	if refusal != nil {
		return command{Label: label, Refusal: refusal.Error()}
	}
	words := []string{"outline-mcp"}
	for _, word := range append(args, t.flags...) {
		last := len(words) - 1
		if isFlag(words[last]) && !isFlag(word) {
			words[last] += " " + report.ShellWord(word) // so that a line does not break between them
		} else {
			words = append(words, report.ShellWord(word))
		}
	}
	return command{Label: label, Words: words}
}

var isFlag = regexp.MustCompile(`^--[a-z-]+$`).MatchString

// decisionCommands carry the version, so that what is approved is what was shown.
func (v *visit) decisionCommands(b *book.Book, n *book.Node) commands {
	t := v.terminalFor(b.Slug())
	decide := func(label, verb string, d service.Decision) command {
		args := []string{"review", verb, n.ID.String(), "--if-version", strconv.FormatInt(b.Version().Number, 10)}
		if d.Force {
			args = append(args, "--force")
		}
		return t.command(label, v.service.CheckDecision(t.ctx, b, n.ID, d), args...)
	}
	approve := decide("Approve", "approve", service.Decision{Approve: true, Force: n.ProposalStale()})
	reject := decide("Reject", "reject", service.Decision{})
	if approve.Refusal != "" && approve.Refusal == reject.Refusal {
		return t.offer(command{Label: "Decide", Refusal: approve.Refusal})
	}
	return t.offer(approve, reject)
}

func (v *visit) undoCommand(b *book.Book, version int64) (commands, error) {
	t := v.terminalFor(b.Slug())
	refusal := v.service.CheckUndo(t.ctx, b.Slug(), version)
	if kind := fault.KindOf(refusal); refusal != nil && (kind == "" || kind == fault.Unavailable) {
		return commands{}, refusal
	}
	return t.offer(t.command("Undo", refusal, "call", "undo", fmt.Sprintf(`{"version":%d}`, version))), nil
}

// importCommand has nothing for an account, since an import needs the store itself.
func (v *visit) importCommand(slug string) commands {
	t := v.terminalFor(slug)
	if v.caller.Account != "" || t.flags == nil {
		return commands{}
	}
	return t.offer(t.command("Or, in a folder of Markdown", nil, "import", "."))
}
