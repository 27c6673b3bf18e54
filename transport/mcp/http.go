package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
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

// HTTPHandler returns a new handler, which must be closed. A request's context may
// hold a service.Caller, and its path value "book" names a default book. Callers
// with different rights need different accounts or Servers, so that they share no session.
func (s *Server) HTTPHandler() *HTTPHandler {
	h := &HTTPHandler{selections: newSelections(maxSelections)}
	h.closed, h.endStreams = context.WithCancel(context.Background())
	h.library = server.NewStreamableHTTPServer(s.protocol,
		server.WithSessionIdManagerResolver(sessionIDs{}),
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
	connection := call.Connection{Book: cmp.Or(strings.TrimSpace(r.URL.Query().Get("book")), r.PathValue("book"))}
	for _, list := range r.URL.Query()["also"] {
		connection.Also = append(connection.Also, strings.Fields(strings.ReplaceAll(list, ",", " "))...)
	}
	id := sessionOf(r)
	if id != "" {
		connection.Selection = h.selections.of(id)
	}
	return withConnection(withSessionClient(ctx, holderOf(id).client), connection)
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
	case session == "" && r.Method == http.MethodGet:
		w.Header().Set("Allow", "POST")
		http.Error(w, "There is no event stream without the Mcp-Session-Id that initialize gave. The pages for a browser are at /ui/.", http.StatusMethodNotAllowed)
	case session == "" && !isModern(r):
		http.Error(w, "DELETE needs the Mcp-Session-Id that initialize gave.", http.StatusBadRequest)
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
	switch {
	case isBatch(body):
		h.batch(w, r, session, body)
	case hasNullID(body):
		refuse(w, http.StatusBadRequest, nullIDRefusal)
	default:
		h.message(w, r, session, body)
	}
}

func (h *HTTPHandler) message(w http.ResponseWriter, r *http.Request, session string, body []byte) {
	ctx, body, err := setArgumentsAside(r.Context(), body)
	if err != nil {
		refuse(w, http.StatusRequestEntityTooLarge, err.Error())
		return
	}
	r = r.WithContext(ctx)
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	var envelope struct {
		Method protocol.MCPMethod `json:"method"`
		Params struct {
			ClientInfo struct{ Name string } `json:"clientInfo"`
		} `json:"params"`
	}
	_ = json.Unmarshal(body, &envelope) // the library answers a malformed message
	if envelope.Method == protocol.MethodNotificationCancelled && session == "" {
		// The library would cancel any caller's request with that id. Without a
		// session a client cancels by closing the connection.
		w.WriteHeader(http.StatusAccepted)
		return
	}
	if envelope.Method == protocol.MethodInitialize {
		r = r.WithContext(withSessionClient(r.Context(), envelope.Params.ClientInfo.Name))
	}
	if envelope.Method == protocol.MethodToolsCall {
		w = toolReplyWriter{w}
	}
	h.call(w, r)
}

func (h *HTTPHandler) call(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), callTimeout)
	defer cancel()
	h.library.ServeHTTP(w, r.WithContext(ctx))
	if errors.Is(ctx.Err(), context.DeadlineExceeded) && w.Header().Get("Content-Type") == "" {
		refuse(w, http.StatusGatewayTimeout, "the call ran over the limit of 5 minutes; if it was a write, check whether it took effect before sending it again")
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
