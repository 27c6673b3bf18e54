// Package call is the machinery of a tool call: its definition, its arguments,
// and its way to books and files.
package call

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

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

// Reads is what most reading tools are.
const Reads = ReadOnly | Idempotent

// Tool is one entry of the catalogue.
type Tool struct {
	Name        string
	Description string
	Traits      Traits
	Args        *args.Spec
	handle      func(c *Call, arguments []byte) error
}

// Is reports whether the tool has a trait.
func (t Tool) Is(trait Traits) bool { return t.Traits&trait != 0 }

// Batch is the arguments of a tool that words the failure of one item itself.
type Batch interface {
	FailedAt(index int, cause error) error
}

// Define makes a tool whose schema and decoder come from its handler's argument struct.
func Define[A any](name string, traits Traits, description string, handler func(*Call, A) error) Tool {
	spec := args.For[A]()
	return Tool{Name: name, Description: description, Traits: traits, Args: spec, handle: func(c *Call, arguments []byte) error {
		var decoded A
		if err := spec.Decode(arguments, &decoded); err != nil {
			if batch, isBatch := any(decoded).(Batch); isBatch {
				if item, inItem := errors.AsType[*args.ItemError](err); inItem {
					return batch.FailedAt(item.Index, err)
				}
			}
			return err
		}
		return handler(c, decoded)
	}}
}

// Run calls the tool. Every failure, a panic too, becomes an error result.
func (t Tool) Run(ctx context.Context, env *Env, connection Connection, arguments []byte) reply.Result {
	ctx, done := env.Anchors.Look(ctx)
	defer done()
	c := &Call{Ctx: ctx, Env: env, Connection: connection, toolName: t.Name, Out: reply.NewWriter(env.MaxReply)}
	err := t.run(c, arguments)
	if err == nil {
		return c.Out.Result()
	}
	kind := fault.KindOf(err)
	if (kind == "" || kind == fault.Unavailable) && !errors.Is(err, context.Canceled) && !connection.InProcess {
		env.Logger.ErrorContext(ctx, "tool failed", "tool", t.Name, "error", err)
	}
	refusal := reply.NewWriter(env.MaxReply)
	refusal.Print(strings.TrimSpace(err.Error() + " " + c.advise(fault.AdviceOf(err))))
	return reply.Result{Text: refusal.Result().Text, IsError: true, Cause: err}
}

func (t Tool) run(c *Call, arguments []byte) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.Logger.ErrorContext(c.Ctx, "tool panicked", "tool", t.Name, "panic", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%s hit a bug in outline-mcp; the server's log has the details", t.Name)
		}
	}()

	return t.handle(c, arguments)
}
