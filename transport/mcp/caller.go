package mcp

import (
	"context"

	"github.com/mark3labs/mcp-go/server"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools"
)

type callerKey struct{}

// withCaller is how a transport tells the tools what it knows of a caller.
func withCaller(ctx context.Context, caller tools.Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// callerOf completes the transport's caller with the client's name.
func (s *Server) callerOf(ctx context.Context) tools.Caller {
	caller, _ := ctx.Value(callerKey{}).(tools.Caller)
	caller.ReadOnly = caller.ReadOnly || s.options.ReadOnly
	if caller.Name = clientName(ctx); book.CheckLine("name", caller.Name) != nil {
		caller.Name = s.options.User
	}
	return caller
}

func clientName(ctx context.Context) string {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil {
		return info.ClientInfo.Name
	}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		return session.GetClientInfo().Name
	}
	return ""
}
