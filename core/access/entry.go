// Package access says who may call a shared server: the entries of its access
// list, and the caller that a token or a login comes to.
package access

import (
	"context"
	"regexp"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Role is what an entry allows in its books.
type Role string

// The roles. Each includes those before it.
const (
	Read   Role = "read"
	Write  Role = "write"  // a model's rights
	Review Role = "review" // a person's rights
)

// ParseRole reads a role in any letter case.
func ParseRole(text string) (Role, error) {
	switch role := Role(strings.ToLower(strings.TrimSpace(text))); role {
	case Read, Write, Review:
		return role, nil
	}
	return "", fault.Invalid.Errorf("unknown role %s: use read, write (for agents) or review (for people)", book.Quote(text))
}

// Entry gives a role to the holder of a token, or to the logins that have a claim.
type Entry struct {
	Name string
	Role Role
	// Key is what a caller is found by: a token's hash, or CLAIM=VALUE.
	Key string
	// Books, unless nil, are the only books that it covers.
	Books     []string
	CreatedAt book.Time
	// ExpiresAt and RevokedAt are 0 for never.
	ExpiresAt, RevokedAt book.Time
}

// State says whether an entry is in force.
type State string

// The states.
const (
	Active  State = "active"
	Expired State = "expired"
	Revoked State = "revoked"
)

// State returns the entry's state at a time.
func (e Entry) State(now book.Time) State {
	switch {
	case e.RevokedAt != 0:
		return Revoked
	case e.ExpiresAt != 0 && e.ExpiresAt <= now:
		return Expired
	}
	return Active
}

// Claim returns the CLAIM=VALUE of an entry for logins, and "" for one with a token.
func (e Entry) Claim() string {
	if strings.HasPrefix(e.Key, hashPrefix) {
		return ""
	}
	return e.Key
}

// isOneLogin reports whether the entry is for one person's login, and so shuts them out once it is revoked.
func (e Entry) isOneLogin() bool {
	return e.Claim() != "" && !strings.HasPrefix(e.Key, claimGroups+"=")
}

// Store keeps the access list. It is an optional ability of a service.Store,
// which storetest.RunAccess checks. Every read sees every acknowledged write.
type Store interface {
	// AccessEntries lists all entries in any order.
	AccessEntries(ctx context.Context) ([]Entry, error)
	// FindAccess lists, in one small query, the entries that have one of the keys.
	FindAccess(ctx context.Context, keys []string) ([]Entry, error)
	// HasAccessEntries reports whether there is any entry, in force or not.
	HasAccessEntries(ctx context.Context) (bool, error)
	// PutAccess stores an entry. If the name is taken it fails with Conflict, or
	// with replace overwrites that entry.
	PutAccess(ctx context.Context, e Entry, replace bool) error
	// DeleteAccess removes the entry of that name, if there is one.
	DeleteAccess(ctx context.Context, name string) error
}

func checkName(name string) error {
	if !regexp.MustCompile(`^[\pL\pN][\pL\pM\pN._@+-]{0,99}$`).MatchString(name) {
		return fault.Invalid.Errorf("invalid name %s: use up to 100 letters, digits and . _ @ + -, starting with a letter or digit", book.Quote(name))
	}
	return nil
}
