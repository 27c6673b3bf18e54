package call

import (
	"context"
	"log/slog"

	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/delivery"
	"github.com/outlinemcp/outline-mcp/core/fault"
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
	// Files is the folder of --files-dir, if there is one. Tools ask Call.Disk.
	Files files.Access
	// DefaultBook names the book for a call that names none, or returns "".
	DefaultBook func() (string, error)
	// AlsoBooks, unless nil, names the further layers.
	AlsoBooks func() ([]string, error)
	// NoSelection keeps the tools from selecting a book.
	NoSelection bool
	// PlaceFiles, unless nil, places a local caller's paths in the project.
	PlaceFiles func(paths ...string) []delivery.File
	// DescribeStore tells the user of an empty shelf where it is.
	DescribeStore func(context.Context) string
	// Offers reports whether the server has a tool. Nil is all.
	Offers func(tool string) bool
	// Advise, unless nil, words next steps in place of the tools' own words.
	Advise func(fault.Advice) string
}

// Connection is how a call arrived. Who made it is the context's service.Caller.
type Connection struct {
	// Local is set on stdio and the command line, where the disk is the caller's own.
	Local bool
	// InProcess is set where the caller reports a failure itself, so that it is not logged as well.
	InProcess bool
	// Browsing is set for the reader of a resource, who selects nothing.
	Browsing bool
	// Selection is nil for a caller without a session.
	Selection Selection
	// Book is the ?book= of an HTTP caller's URL.
	Book string
	// Also are the layers of its ?also=.
	Also []string
}

// Selection is one connection's selected book, "" for none.
type Selection interface {
	Get() string
	Set(slug string)
}

// Call is one call of a tool. A handler writes its result to Out.
type Call struct {
	*Env
	Ctx        context.Context
	Connection Connection
	toolName   string
	Out        *reply.Writer
}
