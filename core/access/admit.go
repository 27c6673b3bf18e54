package access

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	// tokenPrefix lets people, and scanners for secrets, tell what a token is for.
	tokenPrefix = "omcp_"
	hashPrefix  = "sha256:"

	claimSubject = "sub"
	claimEmail   = "email"
	claimGroups  = "groups"
)

// ErrNoAccess says that no entry in force admits a caller.
var ErrNoAccess = errors.New("no entry of the access list admits this caller")

// IsToken reports whether a secret has the form of the tokens that Add makes.
func IsToken(secret string) bool { return strings.HasPrefix(secret, tokenPrefix) }

// keyOfToken needs no salt or slow hash, since a token is 256 random bits.
func keyOfToken(token string) string {
	hash := sha256.Sum256([]byte(token))
	return hashPrefix + hex.EncodeToString(hash[:])
}

func keyOfClaim(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	claim, value, _ := strings.Cut(text, "=")
	claim, value = strings.ToLower(strings.TrimSpace(claim)), strings.TrimSpace(value)
	switch claim {
	case claimSubject, "subject":
		claim = claimSubject
	case claimEmail:
		if mailbox, domain, _ := strings.Cut(value, "@"); mailbox == "" || mailbox == "*" || domain == "" || strings.ContainsAny(domain, "@, ") {
			return "", fault.Invalid.Errorf("email needs one whole address, not %s: add an entry for each person, or use groups=NAME", book.Quote(value))
		}
		value = foldEmail(value)
	case claimGroups, "group":
		claim = claimGroups
	default:
		return "", fault.Invalid.Errorf("unknown claim %s: use sub=ID, email=ADDRESS or groups=NAME", book.Quote(claim))
	}
	return claim + "=" + value, book.CheckLine("the claim's value", value)
}

// foldEmail lowers A to Z alone. Unicode would also turn the Kelvin sign into k,
// and so one mailbox into another.
func foldEmail(address string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, address)
}

// AdmitToken returns the caller that holds a token, or ErrNoAccess.
func (l *List) AdmitToken(ctx context.Context, token string) (service.Caller, error) {
	entries, err := l.store.FindAccess(ctx, []string{keyOfToken(token)})
	if err != nil {
		return service.Caller{}, err
	}
	entries = l.inForce(entries)
	if len(entries) == 0 {
		return service.Caller{}, ErrNoAccess
	}
	return callerWith(entries[0].Name, entries), nil
}

// Login is what an identity provider vouches for.
type Login struct {
	Subject string
	// Email is "" unless the provider has verified it.
	Email  string
	Groups []string
}

func (login Login) keys() (keys []string) {
	add := func(claim, value string) {
		if book.CheckLine(claim, value) == nil {
			keys = append(keys, claim+"="+value)
		}
	}
	add(claimSubject, login.Subject)
	add(claimEmail, foldEmail(login.Email))
	for _, group := range login.Groups {
		add(claimGroups, group)
	}
	return keys
}

// AdmitLogin returns the caller behind a login, or ErrNoAccess. The rights of all
// its entries add up. But once the entries for the person themselves are revoked,
// no group admits them.
func (l *List) AdmitLogin(ctx context.Context, login Login) (service.Caller, error) {
	entries, err := l.store.FindAccess(ctx, login.keys())
	if err != nil {
		return service.Caller{}, err
	}
	own := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return !e.isOneLogin() })
	revoked := slices.ContainsFunc(own, func(e Entry) bool { return e.RevokedAt != 0 })
	own, entries = l.inForce(own), l.inForce(entries)
	switch {
	case len(entries) == 0, revoked && len(own) == 0:
		return service.Caller{}, ErrNoAccess
	case len(own) > 0:
		first := slices.MinFunc(own, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
		return callerWith(first.Name, entries), nil
	case login.Email != "":
		return callerWith(url.PathEscape(foldEmail(login.Email)), entries), nil
	}
	return callerWith(claimSubject+":"+url.PathEscape(login.Subject), entries), nil
}

func (l *List) inForce(entries []Entry) []Entry {
	now := l.now()
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.State(now) != Active })
}

// callerWith gives an account, in each book, the highest role that any of the entries has there.
func callerWith(account string, entries []Entry) service.Caller {
	c := service.Caller{Account: account, Books: booksWith(entries, Read, Write, Review), Writable: booksWith(entries, Write, Review)}
	c.ReadOnly = c.Writable != nil && len(c.Writable) == 0
	c.PersonIn = booksWith(entries, Review)
	c.Person = c.PersonIn == nil
	return c
}

// booksWith returns the books in which the entries give one of the roles; nil is all.
func booksWith(entries []Entry, roles ...Role) []string {
	books := []string{}
	for _, e := range entries {
		if !slices.Contains(roles, e.Role) {
			continue
		}
		if e.Books == nil {
			return nil
		}
		books = append(books, e.Books...)
	}
	slices.Sort(books)
	return slices.Compact(books)
}
