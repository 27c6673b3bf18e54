package mcp

import (
	"context"
	_ "embed" // for the guides
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

var (
	//go:embed guides/instructions.md
	bookInstructions string
	//go:embed guides/keeping-a-book.md
	keepingABook string
	//go:embed guides/snapshot-workflow.md
	snapshotWorkflow string
)

const (
	codeInstructions = `To find your way in source code, call outline with format "signatures", then with symbol to read one declaration.`
	markdownType     = "text/markdown"
)

func (s *Server) instructions() string {
	if s.options.Tools == ProfileCode {
		return codeInstructions
	}
	text := bookInstructions
	if s.options.ReadOnly {
		text += "\nThis server is read-only: the tools that write are not offered.\n"
	}
	if slices.ContainsFunc(s.offered, func(t call.Tool) bool { return t.Is(call.Code) }) {
		text += "\n" + codeInstructions
	}
	return text
}

func (s *Server) resourceOptions() []server.ServerOption {
	if s.options.Tools == ProfileCode {
		return nil
	}
	return []server.ServerOption{
		server.WithResourceCapabilities(false, false),
		server.WithResourceRecovery(),
		server.WithCompletions(),
		server.WithResourceCompletionProvider(slugCompleter{s}),
	}
}

func (s *Server) addResources() {
	if s.options.Tools == ProfileCode {
		return
	}
	s.addGuide("keeping-a-book", "Keeping a book", "How to shape a book, write notes and keep them true.", s.withoutAbsentTools(keepingABook))
	if s.options.Tools != ProfileCore {
		s.addGuide("snapshot-workflow", "Snapshots", "How to take, label, compare, restore and export snapshots.", snapshotWorkflow)
	}
	s.addTemplate("outline://book/{slug}", "book", "A book's table of contents and injected rules.", "select_book")
	s.addTemplate("outline://book/{slug}/node/{id}", "node", "One node in full, by id or toc number.", "node_get")
}

// withoutAbsentTools drops the lines of a guide that name a tool which this server lacks.
func (s *Server) withoutAbsentTools(guide string) string {
	absent := slices.DeleteFunc(ToolNames(), s.env.Offers)
	var kept strings.Builder
	for line := range strings.Lines(guide) {
		if !slices.ContainsFunc(absent, func(tool string) bool { return strings.Contains(line, "`"+tool+"`") }) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func markdown(uri, text string) []protocol.ResourceContents {
	return []protocol.ResourceContents{protocol.TextResourceContents{URI: uri, MIMEType: markdownType, Text: text}}
}

func (s *Server) addGuide(name, title, description, text string) {
	guide := protocol.Resource{
		URI: "outline://guides/" + name, Name: name, Title: title, Description: description, MIMEType: markdownType, Size: new(int64(len(text))),
	}
	s.protocol.AddResource(guide, func(context.Context, protocol.ReadResourceRequest) ([]protocol.ResourceContents, error) {
		return markdown(guide.URI, text), nil
	})
}

// addTemplate serves a template with what a reading tool answers.
func (s *Server) addTemplate(pattern, name, description, tool string) {
	reader := s.offered[slices.IndexFunc(s.offered, func(t call.Tool) bool { return t.Name == tool })]
	template := protocol.NewResourceTemplate(pattern, name, protocol.WithTemplateDescription(description), protocol.WithTemplateMIMEType(markdownType))
	s.protocol.AddResourceTemplate(template, func(ctx context.Context, request protocol.ReadResourceRequest) ([]protocol.ResourceContents, error) {
		variable := func(name string) string {
			values, _ := request.Params.Arguments[name].([]string)
			return strings.Join(values, ",")
		}
		arguments, err := json.Marshal(struct {
			Book   string `json:"book"`
			NodeID string `json:"node_id,omitempty"`
		}{variable("slug"), variable("id")})
		if err != nil {
			return nil, err
		}
		answer := reader.Run(ctx, s.env, call.Connection{Browsing: true}, arguments)
		if answer.Cause != nil {
			return nil, resourceError(ctx, answer.Cause)
		}
		return markdown(request.Params.URI, answer.Text), nil
	})
}

// missingResource is the protocol's error for a URI that names nothing.
type missingResource struct {
	error
	code int
}

func (m missingResource) JSONRPCError() protocol.JSONRPCError {
	return protocol.NewJSONRPCError(protocol.RequestId{}, m.code, m.Error(), nil)
}

func resourceError(ctx context.Context, cause error) error {
	switch {
	case !errors.Is(cause, fault.NotFound) && !errors.Is(cause, fault.Invalid):
		return cause
	case server.IsModernRequest(ctx):
		return server.NewHandlerError(missingResource{cause, protocol.INVALID_PARAMS})
	}
	return server.NewHandlerError(missingResource{cause, protocol.RESOURCE_NOT_FOUND})
}

type slugCompleter struct{ *Server }

func (c slugCompleter) CompleteResourceArgument(ctx context.Context, _ string, argument protocol.CompleteArgument, _ protocol.CompleteContext) (*protocol.Completion, error) {
	const most = 100 // the protocol's limit
	slugs := []string{}
	if argument.Name == "slug" {
		books, err := c.options.Service.Shelf(ctx)
		if err != nil {
			return nil, err
		}
		for _, b := range books {
			if strings.HasPrefix(strings.ToLower(b.Slug), strings.ToLower(argument.Value)) {
				slugs = append(slugs, b.Slug)
			}
		}
	}
	return &protocol.Completion{Values: slugs[:min(most, len(slugs))], Total: len(slugs), HasMore: len(slugs) > most}, nil
}
