package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/delivery"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/args"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/files"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools"
)

// Profile chooses which tools a server offers.
type Profile string

// The profiles.
const (
	ProfileAll  Profile = "all"
	ProfileCore Profile = "core" // the daily tools
	ProfileCode Profile = "code" // the code tools, which need no store
)

// Bounds of a server.
const (
	DefaultMaxReply = 40_000 // characters
	MinMaxReply     = 1000
	maxRequestBytes = 16 << 20
)

// Options configure a Server. Only Service is required, and not for ProfileCode.
type Options struct {
	Service *service.Service
	// Code and Anchors are nil without code access.
	Code    code.Reader
	Anchors *code.Anchors
	// NoParsers leaves out the code tools, in a build that cannot parse.
	NoParsers bool
	// Markdown is nil for a server that imports JSON only.
	Markdown mdimport.Reader
	Logger   *slog.Logger
	// Version is the one that clients are told.
	Version string
	Tools   Profile
	// ReadOnly leaves out the tools that change a book.
	ReadOnly bool
	// MaxReply bounds each reply, in characters.
	MaxReply int
	// FilesDir confines the files of exports and imports to a folder. Without it
	// stdio and Call reach every file, and HTTP callers none.
	FilesDir string
	// User is the author of writes when neither the call nor the client gives a name.
	User string
	// DefaultBook names the book for a call that names none, or returns "".
	DefaultBook func() (string, error)
	// AlsoBooks, unless nil, names the books that are read with the default one.
	AlsoBooks func() ([]string, error)
	// NoSelection keeps select_book and init from changing the default book.
	NoSelection bool
	// PlaceFiles, unless nil, places a local caller's paths in the project. By
	// default they are taken to start from the code root.
	PlaceFiles func(paths ...string) []delivery.File
	// DescribeStore tells the user of an empty shelf where it is.
	DescribeStore func(context.Context) string
	// Advise, unless nil, words the next step after a refusal. By default that names tools.
	Advise func(fault.Advice) string
}

// Server offers the tools of one service.
type Server struct {
	options  Options
	env      *call.Env
	offered  []call.Tool
	protocol *server.MCPServer
}

// New returns a server that is not serving yet.
func New(o Options) (*Server, error) {
	o.Tools, o.MaxReply, o.Logger = cmp.Or(o.Tools, ProfileAll), cmp.Or(o.MaxReply, DefaultMaxReply), cmp.Or(o.Logger, slog.Default())
	switch {
	case o.Tools != ProfileAll && o.Tools != ProfileCore && o.Tools != ProfileCode:
		return nil, fault.Invalid.Errorf("unknown tool profile %s: use all, core or code", book.Quote(string(o.Tools)))
	case o.MaxReply < MinMaxReply:
		return nil, fault.Invalid.Errorf("a reply bound of %d characters is too small: use at least %d", o.MaxReply, MinMaxReply)
	case o.NoParsers && o.Tools == ProfileCode:
		return nil, fault.Invalid.Errorf("this binary was built without cgo, so it has no code tools: build it with CGO_ENABLED=1")
	case o.Service == nil && o.Tools != ProfileCode:
		return nil, fault.Invalid.Errorf("the tool profile %s needs a service", o.Tools)
	}
	s := &Server{options: o}
	s.env = &call.Env{
		Service:       o.Service,
		Code:          o.Code,
		Anchors:       o.Anchors,
		Markdown:      o.Markdown,
		Logger:        o.Logger,
		Version:       o.Version,
		MaxReply:      o.MaxReply,
		DefaultBook:   o.DefaultBook,
		AlsoBooks:     o.AlsoBooks,
		NoSelection:   o.NoSelection,
		PlaceFiles:    o.PlaceFiles,
		DescribeStore: o.DescribeStore,
		Advise:        o.Advise,
		Offers: func(name string) bool {
			return slices.ContainsFunc(s.offered, func(t call.Tool) bool { return t.Name == name })
		},
	}
	if o.FilesDir != "" {
		var err error
		if s.env.Files, err = files.Confined(o.FilesDir); err != nil {
			return nil, err
		}
	}
	s.offered = slices.DeleteFunc(tools.Catalogue(), func(t call.Tool) bool { return !s.offers(t) })
	s.register()
	return s, nil
}

func (s *Server) offers(t call.Tool) bool {
	switch {
	case s.options.ReadOnly && t.Is(call.ChangesBook), s.options.NoParsers && t.Is(call.Code):
		return false
	case s.options.Tools == ProfileCore:
		return t.Is(call.Daily)
	case s.options.Tools == ProfileCode:
		return t.Is(call.Code)
	}
	return true
}

func (s *Server) register() {

	options := []server.ServerOption{
		server.WithTitle("Outline"),
		server.WithDescription("A lasting, editable tree of knowledge, and outlines of source code."),
		server.WithToolCapabilities(false),
		server.WithPromptCapabilities(false), // there are none, but clients ask and log a refusal
		server.WithInstructions(s.instructions()),
	}
	s.protocol = server.NewMCPServer("outline-mcp", s.options.Version, append(options, s.resourceOptions()...)...)
	s.addTools()
	s.addResources()
}

func (s *Server) addTools() {
	entries := make([]server.ServerTool, len(s.offered))
	for i, t := range s.offered {
		entries[i] = server.ServerTool{Tool: s.describe(t), Handler: s.handler(t)}
	}
	s.protocol.AddTools(entries...)
}

func (s *Server) describe(t call.Tool) protocol.Tool {
	schema, _ := json.Marshal(t.Args.Schema()) // strings, and lists and maps of them, always encode
	listed := protocol.NewToolWithRawSchema(t.Name, t.Description, schema)
	listed.Annotations = protocol.ToolAnnotation{
		ReadOnlyHint: new(t.Is(call.ReadOnly)), DestructiveHint: new(t.Is(call.Destructive)),
		IdempotentHint: new(t.Is(call.Idempotent)), OpenWorldHint: new(false),
	}
	if t.Name == "select_book" {
		// Claude Code would otherwise put a long briefing in a file, where no rule is followed.
		const mostItTakes = 500_000
		listed.Meta = &protocol.Meta{AdditionalFields: map[string]any{"anthropic/maxResultSizeChars": min(s.options.MaxReply, mostItTakes)}}
	}
	return listed
}

func (s *Server) handler(t call.Tool) server.ToolHandlerFunc {
	return func(ctx context.Context, request protocol.CallToolRequest) (*protocol.CallToolResult, error) {
		answer := t.Run(s.withCaller(ctx), s.env, connectionOf(ctx), argumentsOf(ctx, request))
		result := protocol.NewToolResultText(answer.Text)
		result.IsError = answer.IsError
		if answer.Structured {
			result.RawStructuredContent = json.RawMessage(answer.Text)
		}
		return result, nil
	}
}

// Result is what a tool answered.
type Result struct {
	Text    string
	IsError bool
}

// Call runs a tool in process. Unless the context has a service.Caller, that is
// with a person's rights, so that protection does not apply. arguments is a JSON object, or empty.
func (s *Server) Call(ctx context.Context, tool string, arguments []byte) Result {
	at := slices.IndexFunc(s.offered, func(t call.Tool) bool { return t.Name == tool })
	if at < 0 {
		return Result{Text: s.explainUnknown(tool), IsError: true}
	}
	if _, known := service.CallerOf(ctx); !known {
		ctx = service.WithCaller(ctx, service.Caller{Person: true})
	}
	answer := s.offered[at].Run(s.withCaller(ctx), s.env, call.Connection{Local: true, InProcess: true}, arguments)
	return Result{Text: answer.Text, IsError: answer.IsError}
}

// ToolNames lists every tool, sorted.
func ToolNames() (names []string) {
	for _, t := range tools.Catalogue() {
		names = append(names, t.Name)
	}
	return names
}

func (s *Server) explainUnknown(tool string) string {
	known := ToolNames()
	if slices.Contains(known, tool) {
		return fmt.Sprintf("the tool %s is not offered with these options: see --tools and --read-only", tool)
	}
	return fmt.Sprintf("unknown tool %s%s", book.Quote(tool), args.Suggestion(tool, known))
}
