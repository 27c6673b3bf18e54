package service

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Caller is who makes a call. The zero value is a nameless model that may write
// to every book. A context without a caller has all rights, and each Write's
// Actor alone says whether protection applies.
type Caller struct {
	// Name is the author of writes that give none.
	Name string
	// Account is who a server found the caller to be. Every write records it beside the name.
	Account string
	// Person lifts protection.
	Person bool
	// ReadOnly refuses every change. Dry runs still work.
	ReadOnly bool
	// Books, unless nil, are the only books that exist for this caller.
	Books []string
	// Writable, unless nil, are the only books that it may change.
	Writable []string
	// PersonIn are the books in which it has a person's rights although Person is not set.
	PersonIn []string
}

type callerKey struct{}

// WithCaller returns a context in which the service checks this caller's rights.
func WithCaller(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// CallerOf returns the context's caller, and whether it has one.
func CallerOf(ctx context.Context) (Caller, bool) {
	c, found := ctx.Value(callerKey{}).(Caller)
	return c, found
}

// Sees reports whether a book of that slug may exist for the context's caller.
func Sees(ctx context.Context, slug string) bool {
	c, _ := CallerOf(ctx)
	return c.Books == nil || slices.Contains(c.Books, slug)
}

// SeesAll reports whether every book exists for the context's caller.
func SeesAll(ctx context.Context) bool {
	c, _ := CallerOf(ctx)
	return c.Books == nil
}

// CheckWritable refuses a read-only caller. The service asks it before each
// change, and so must code that writes to a store directly.
func CheckWritable(ctx context.Context) error {
	if c, _ := CallerOf(ctx); c.ReadOnly {
		return fault.AllowWrites.After(fault.Forbidden.Errorf("this changes a book, and access is read-only."))
	}
	return nil
}

// checkRead refuses an invalid slug, and answers for a book that the caller
// does not see as for one that does not exist.
func (s *Service) checkRead(ctx context.Context, slug string) error {
	if err := book.CheckSlug(slug); err != nil {
		return err
	}
	if !Sees(ctx, slug) {
		return s.explainMissing(ctx, slug, fault.NotFound)
	}
	return nil
}

func (s *Service) checkWrite(ctx context.Context, slug string) error {
	if err := CheckWritable(ctx); err != nil {
		return err
	}
	return cmp.Or(s.checkRead(ctx, slug), checkWritableBook(ctx, slug))
}

func checkWritableBook(ctx context.Context, slug string) error {
	if c, _ := CallerOf(ctx); c.Writable != nil && !slices.Contains(c.Writable, slug) {
		return fault.Forbidden.Errorf("this changes book '%s', to which access is read-only.", slug)
	}
	return nil
}

// admit checks the caller's right to a write, and completes its Actor.
func (s *Service) admit(ctx context.Context, w *Write) error {
	check := s.checkWrite
	if w.DryRun {
		check = s.checkRead
	}
	if err := check(ctx, w.Slug); err != nil {
		return err
	}
	return completeActor(ctx, w.Slug, &w.Actor)
}

func completeActor(ctx context.Context, slug string, actor *book.Actor) error {
	c, found := CallerOf(ctx)
	if found && !c.Person && !slices.Contains(c.PersonIn, slug) {
		actor.Guarded = true
	}
	name := cmp.Or(strings.TrimSpace(actor.Name), c.Name)
	actor.Name, actor.Account = book.Author(c.Account, name), c.Account
	if name == "" {
		return nil
	}
	return book.CheckName("by", name)
}
