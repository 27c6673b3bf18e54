// Package fault is the one error vocabulary of outline-mcp. Adapters translate
// their errors into it, and each transport translates out of it once.
package fault

import (
	"errors"
	"fmt"
)

// Kind classifies an error. Match it with errors.Is(err, fault.NotFound).
type Kind string

// The kinds of failure.
const (
	NotFound    Kind = "not found"   // the named thing does not exist
	Invalid     Kind = "invalid"     // the request is wrong whatever the state
	Conflict    Kind = "conflict"    // the request does not fit the current state
	Forbidden   Kind = "forbidden"   // the caller may not do this
	Unavailable Kind = "unavailable" // the store or the disk failed
)

func (k Kind) Error() string { return string(k) }

// Errorf returns an error of this kind. The message is shown to users, so it
// names the cause and the next step. %w wraps as in fmt.Errorf.
func (k Kind) Errorf(format string, args ...any) error {
	return &classified{kind: k, cause: fmt.Errorf(format, args...)}
}

// KindOf returns the outermost kind of err, or "" if it has none.
func KindOf(err error) Kind {
	if c, ok := errors.AsType[*classified](err); ok {
		return c.kind
	}
	kind, _ := errors.AsType[Kind](err)
	return kind
}

type classified struct {
	kind  Kind
	cause error
}

func (c *classified) Error() string        { return c.cause.Error() }
func (c *classified) Unwrap() error        { return c.cause }
func (c *classified) Is(target error) bool { return target == c.kind }
