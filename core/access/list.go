package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// List is the access list of one store. It keeps nothing in memory, so a change
// holds at once in every process.
type List struct {
	store Store
	now   func() book.Time
}

// NewList returns the list that a store keeps. now tells the time.
func NewList(store Store, now func() book.Time) *List { return &List{store, now} }

// Request describes an entry to add.
type Request struct {
	Name string
	Role Role
	// Books, unless nil, are the only books that it covers. They need not exist yet.
	Books []string
	// Lifetime is 0 for an entry that never expires.
	Lifetime time.Duration
	// Claim is CLAIM=VALUE for an entry that admits logins. Without it the entry gets a token.
	Claim string
	// Replace allows the name of an entry that is in force, which ends its token.
	Replace bool
}

// Add stores an entry, and returns it with its token if it has one. Only the
// token's hash is kept. A name that was revoked or has expired is free again,
// unless it keeps another login out.
func (l *List) Add(ctx context.Context, r Request) (e Entry, token string, err error) {
	if e, err = r.entry(l.now()); err != nil {
		return Entry{}, "", err
	}
	if e.Key == "" {
		token = tokenPrefix + strings.ToLower(rand.Text()+rand.Text())
		e.Key = keyOfToken(token)
	}
	if err := checkManager(ctx); err != nil {
		return Entry{}, "", err
	}
	old, err := l.find(ctx, r.Name)
	switch {
	case errors.Is(err, fault.NotFound):
		err = l.store.PutAccess(ctx, e, false)
	case err != nil:
	case old.Name != r.Name:
		err = fault.Conflict.Errorf("'%s' differs from the entry '%s' only in letter case: use that spelling, or another name", r.Name, old.Name)
	case old.State(l.now()) == Active && !r.Replace:
		err = fault.Conflict.Errorf("'%s' has access already: choose another name, or replace that entry", r.Name)
	case old.RevokedAt != 0 && old.isOneLogin() && old.Key != e.Key && !r.Replace:
		err = fault.Conflict.Errorf("the revoked entry '%s' keeps %s out, whom a group may admit without it: choose another name, or replace that entry", r.Name, old.Claim())
	default:
		err = l.store.PutAccess(ctx, e, true)
	}
	if err != nil {
		return Entry{}, "", err
	}
	return e, token, nil
}

func (r Request) entry(now book.Time) (Entry, error) {
	role, roleErr := ParseRole(string(r.Role))
	key, claimErr := keyOfClaim(r.Claim)
	if err := cmp.Or(checkName(r.Name), roleErr, claimErr); err != nil {
		return Entry{}, err
	}
	if r.Books != nil && len(r.Books) == 0 {
		return Entry{}, fault.Invalid.Errorf("the list of books is empty: name at least one, or give no list for all books")
	}
	for _, slug := range r.Books {
		if err := book.CheckSlug(slug); err != nil {
			return Entry{}, err
		}
	}
	if r.Lifetime < 0 {
		return Entry{}, fault.Invalid.Errorf("the entry would have expired already: give a lifetime above zero")
	}
	e := Entry{Name: r.Name, Role: role, Key: key, Books: slices.Compact(slices.Sorted(slices.Values(r.Books))), CreatedAt: now}
	if r.Lifetime > 0 {
		e.ExpiresAt = now + book.Time(r.Lifetime.Milliseconds())
	}
	return e, nil
}

// Entries lists every entry by name, those no longer in force too.
func (l *List) Entries(ctx context.Context) ([]Entry, error) {
	entries, err := l.store.AccessEntries(ctx)
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, err
}

// InUse reports whether the list has any entry. Those no longer in force count,
// so that revoking the last one does not open a server to all.
func (l *List) InUse(ctx context.Context) (bool, error) { return l.store.HasAccessEntries(ctx) }

// Revoke ends an entry, and keeps it on the list.
func (l *List) Revoke(ctx context.Context, name string) (Entry, error) {
	e, err := l.find(ctx, name)
	if err = cmp.Or(checkManager(ctx), err); err != nil {
		return Entry{}, err
	}
	e.RevokedAt = cmp.Or(e.RevokedAt, l.now())
	return e, l.store.PutAccess(ctx, e, true)
}

// Forget removes an entry from the list.
func (l *List) Forget(ctx context.Context, name string) (Entry, error) {
	e, err := l.find(ctx, name)
	if err = cmp.Or(checkManager(ctx), err); err != nil {
		return Entry{}, err
	}
	return e, l.store.DeleteAccess(ctx, e.Name)
}

func (l *List) find(ctx context.Context, name string) (Entry, error) {
	entries, err := l.Entries(ctx)
	if err != nil {
		return Entry{}, err
	}
	for _, e := range entries {
		if strings.EqualFold(e.Name, name) {
			return e, nil
		}
	}
	// The name is not repeated: it may be a token given by mistake.
	return Entry{}, fault.NotFound.Errorf("the access list has no entry of that name")
}

// checkManager leaves the list to those who hold the store itself.
func checkManager(ctx context.Context) error {
	caller, found := service.CallerOf(ctx)
	if found && (!caller.Person || caller.Account != "") {
		return fault.Forbidden.Errorf("only a person with direct access to the store can change the access list")
	}
	if caller.ReadOnly {
		return fault.AllowWrites.After(fault.Forbidden.Errorf("this changes the access list, and access is read-only."))
	}
	return nil
}
