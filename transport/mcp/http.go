package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools"
)

const (
	callTimeout     = 5 * time.Minute
	streamHeartbeat = 15 * time.Second
	// sessionIdle frees what the library keeps of a session. Its id and its
	// selected book stay good.
	sessionIdle = time.Hour
)

// HTTPHandler serves streamable HTTP, to clients with sessions and without. It
// leaves the checks of token, Host and Origin to whoever mounts it.
type HTTPHandler struct {
	library    *server.StreamableHTTPServer
	selections selections
	closed     context.Context
	endStreams context.CancelFunc
}

// HTTPHandler returns a new handler, which must be closed. Callers with different
// rights need different Servers, so that they share no session.
func (s *Server) HTTPHandler() *HTTPHandler {
	h := &HTTPHandler{selections: newSelections(maxSelections)}
	h.closed, h.endStreams = context.WithCancel(context.Background())
	h.library = server.NewStreamableHTTPServer(s.protocol,
		server.WithSessionIdManager(sessionIDs{}),
		server.WithSessionIdleTTL(sessionIdle),
		server.WithHeartbeatInterval(streamHeartbeat),
		server.WithMaxRequestBodyBytes(maxRequestBytes),
		server.WithDisableLocalhostProtection(true),
		server.WithStreamableHTTPLogger(libraryLogger(s.options.Logger)),
		server.WithHTTPContextFunc(h.identify),
	)
	return h
}

// Close ends the open event streams, which would hold up a graceful shutdown.
// Calls in flight go on.
func (h *HTTPHandler) Close() {
	_ = h.library.Shutdown(context.Background()) // it fails only with a listener of its own
	h.endStreams()
}

func (h *HTTPHandler) identify(ctx context.Context, r *http.Request) context.Context {
	caller := tools.Caller{Book: strings.TrimSpace(r.URL.Query().Get("book"))}
	if id := sessionOf(r); id != "" {
		caller.Selection = h.selections.of(id)
	}
	return withCaller(ctx, caller)
}

func (h *HTTPHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	session := sessionOf(r)
	if session == "" {
		// Callers that made up the same id must not meet in the library's state.
		r = r.Clone(r.Context())
		r.Header.Del(server.HeaderKeySessionID)
	}
	switch {
	case r.Method == http.MethodPost:
		h.post(w, r, session)
	case r.Method != http.MethodGet && r.Method != http.MethodDelete:
		w.Header().Set("Allow", "GET, POST, DELETE")
		http.Error(w, "MCP messages are sent with POST.", http.StatusMethodNotAllowed)
	case session == "" && !isModern(r):
		http.Error(w, r.Method+" needs the Mcp-Session-Id that initialize gave. The pages for a browser are at /ui/.", http.StatusBadRequest)
	case r.Method == http.MethodGet:
		h.stream(w, r)
	default:
		h.selections.forget(session)
		h.library.ServeHTTP(w, r)
	}
}

func (h *HTTPHandler) post(w http.ResponseWriter, r *http.Request, session string) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		refuse(w, http.StatusUnsupportedMediaType, "Content-Type must be application/json")
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		refuse(w, http.StatusRequestEntityTooLarge, "the request is over the limit of 16 MiB: send less in one call")
		return
	} else if err != nil {
		refuse(w, http.StatusBadRequest, "the request did not arrive whole: send it again")
		return
	}
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) {
		refuse(w, http.StatusBadRequest, "JSON-RPC batches are not supported: send one message in each request")
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	var envelope struct {
		Method protocol.MCPMethod `json:"method"`
	}
	_ = json.Unmarshal(body, &envelope) // the library answers a malformed message
	if envelope.Method == protocol.MethodNotificationCancelled && session == "" {
		// The library would cancel any caller's request with that id. Without a
		// session a client cancels by closing the connection.
		w.WriteHeader(http.StatusAccepted)
		return
	}
	h.call(w, r)
}

func (h *HTTPHandler) call(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), callTimeout)
	defer cancel()
	h.library.ServeHTTP(w, r.WithContext(ctx))
	if errors.Is(ctx.Err(), context.DeadlineExceeded) && w.Header().Get("Content-Type") == "" {
		refuse(w, http.StatusGatewayTimeout, "the call ran over the limit of 5 minutes; if it was a write, check book_history before sending it again")
	}
}

func (h *HTTPHandler) stream(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(h.closed, cancel)()
	h.library.ServeHTTP(w, r.WithContext(ctx))
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(protocol.NewJSONRPCError(protocol.RequestId{}, protocol.INVALID_REQUEST, message, nil)) // the caller has gone
}
