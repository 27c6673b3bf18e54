package tools

import (
	"context"
	"log/slog"

	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/files"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
)

// Env is what the tools of one server work with.
type Env struct {
	Service *service.Service
	// Code and Anchors are nil without code access.
	Code     code.Reader
	Anchors  *code.Anchors
	Logger   *slog.Logger
	Version  string
	MaxReply int
	// Markdown is nil for a server that imports JSON only.
	Markdown mdimport.Reader
	// Files is the folder of --files-dir, if there is one. Tools ask call.files.
	Files files.Access
	// DefaultBook names the book for a call that names none, or returns "".
	DefaultBook func() (string, error)
	// DescribeStore tells the user of an empty shelf where it is.
	DescribeStore func(context.Context) string
}

// Caller is who makes a call.
type Caller struct {
	// Name is the author of writes that give no `by`.
	Name string
	// Person lifts protection. It is set on the command line only.
	Person   bool
	ReadOnly bool
	// Local is set on stdio and the command line, where the disk is the caller's own.
	Local bool
	// Browsing is set for the reader of a resource, who selects nothing.
	Browsing bool
	// Selection is nil for a caller without a session.
	Selection Selection
	// Book is the ?book= of an HTTP caller's URL.
	Book string
}

// Selection is one connection's selected book, "" for none.
type Selection interface {
	Get() string
	Set(slug string)
}

// call is one call of a tool. A handler writes its result to out.
type call struct {
	*Env
	ctx    context.Context
	caller Caller
	tool   string
	out    *reply.Writer
}
