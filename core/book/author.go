package book

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// An author is one line of text wherever it is kept: in history, on a revision,
// in an export. The mark after its first word says that a server checked that word.
const authenticatedMark = "(authenticated)"

// Author joins an authenticated account with the name that its client gave, as
// in "ada (authenticated) via claude-code". Either may be "". An account has no spaces.
func Author(account, name string) string {
	switch {
	case account == "":
		return name
	case name == "":
		return account + " " + authenticatedMark
	}
	return account + " " + authenticatedMark + " via " + name
}

// AccountOf returns the authenticated account in an author, or "".
func AccountOf(author string) string {
	account, rest, _ := strings.Cut(author, " ")
	if !strings.HasPrefix(rest, authenticatedMark) {
		return ""
	}
	return account
}

// CheckName refuses a name that a caller may not give itself.
func CheckName(field, name string) error {
	if strings.Contains(strings.ToLower(name), authenticatedMark) {
		return fault.Invalid.Errorf("%s holds %s, which only the server adds: give the name alone", field, authenticatedMark)
	}
	return CheckLine(field, name)
}

// signed returns whom to record where an edit names its own author.
func (e *Editor) signed(by string) string {
	if e.actor.Account != "" {
		return e.actor.Name
	}
	return strings.TrimSpace(by)
}

// owns reports whether a pending revision is the actor's. A person's is never a
// model's, and an account's is its own through any client.
func (e *Editor) owns(p *Proposal) bool {
	switch {
	case p == nil, p.Person && e.actor.Guarded:
		return false
	case e.actor.Account != "":
		return AccountOf(p.By) == e.actor.Account
	}
	return p.By == e.actor.Name
}
