package mcp

import (
	"cmp"
	"context"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"

	"github.com/mark3labs/mcp-go/server"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

type connectionKey struct{}

// withConnection is how a transport tells the tools how their calls arrive.
func withConnection(ctx context.Context, connection call.Connection) context.Context {
	return context.WithValue(ctx, connectionKey{}, connection)
}

func connectionOf(ctx context.Context) call.Connection {
	connection, _ := ctx.Value(connectionKey{}).(call.Connection)
	return connection
}

// withCaller names the caller after the client, and holds it to the server's
// options. Limits that the context has already stay.
func (s *Server) withCaller(ctx context.Context) context.Context {
	caller, _ := service.CallerOf(ctx)
	caller.ReadOnly = caller.ReadOnly || s.options.ReadOnly
	caller.Name = clientName(ctx)
	if book.CheckName("name", caller.Name) != nil {
		caller.Name = ""
	}
	if !overHTTP(ctx) {
		caller.Name = cmp.Or(caller.Name, s.options.User)
	}
	return service.WithCaller(ctx, caller)
}

func clientName(ctx context.Context) string {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil {
		return info.ClientInfo.Name
	}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		return cmp.Or(session.GetClientInfo().Name, clientOfSession(ctx))
	}
	return clientOfSession(ctx)
}
