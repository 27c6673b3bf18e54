// Package tools is the catalogue. Registration, read-only mode, `outline-mcp
// call`, the schema snapshot and the tool reference all derive from it.
package tools

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/args"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
)

// Traits say what a tool does, and so where it is offered.
type Traits uint8

// The traits. The first three are MCP's annotations.
const (
	ReadOnly Traits = 1 << iota
	Destructive
	Idempotent
	// ChangesBook keeps a tool out of read-only mode.
	ChangesBook
	// Daily puts a tool in the core profile.
	Daily
	// Code puts a tool in the code profile. It needs no store.
	Code
)

// reads is what most reading tools are.
const reads = ReadOnly | Idempotent

// Tool is one entry of the catalogue.
type Tool struct {
	Name        string
	Description string
	Traits      Traits
	Args        *args.Spec
	handle      func(c *call, arguments []byte) error
}

// Is reports whether the tool has a trait.
func (t Tool) Is(trait Traits) bool { return t.Traits&trait != 0 }

// define makes a tool whose schema and decoder come from its handler's argument struct.
func define[A any](name string, traits Traits, description string, handler func(*call, A) error) Tool {
	spec := args.For[A]()
	return Tool{Name: name, Description: description, Traits: traits, Args: spec, handle: func(c *call, arguments []byte) error {
		var decoded A
		if err := spec.Decode(arguments, &decoded); err != nil {
			return explainItem(decoded, err)
		}
		return handler(c, decoded)
	}}
}

// Run calls the tool. Every failure, a panic too, becomes an error result.
func (t Tool) Run(ctx context.Context, env *Env, caller Caller, arguments []byte) reply.Result {
	c := &call{ctx: ctx, Env: env, caller: caller, tool: t.Name, out: reply.NewWriter(env.MaxReply)}
	err := t.run(c, arguments)
	if err == nil {
		return c.out.Result()
	}
	if kind := fault.KindOf(err); (kind == "" || kind == fault.Unavailable) && !errors.Is(err, context.Canceled) {
		env.Logger.ErrorContext(ctx, "tool failed", "tool", t.Name, "error", err)
	}
	refusal := reply.NewWriter(env.MaxReply)
	refusal.Print(err.Error())
	return reply.Result{Text: refusal.Result().Text, IsError: true, Cause: err}
}

func (t Tool) run(c *call, arguments []byte) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.Logger.ErrorContext(c.ctx, "tool panicked", "tool", t.Name, "panic", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%s hit a bug in outline-mcp; the server's log has the details", t.Name)
		}
	}()
	if t.Is(ChangesBook) && c.caller.ReadOnly {
		return fault.Forbidden.Errorf("%s changes a book, and this connection is read-only", t.Name)
	}
	return t.handle(c, arguments)
}
