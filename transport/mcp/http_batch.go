package mcp

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"

	protocol "github.com/mark3labs/mcp-go/mcp"
)

// lastWithBatches is the last revision of the protocol that has batches. Later ones name themselves in a header.
const lastWithBatches = "2025-03-26"

// batch answers each message as if it had come alone, in the order sent.
func (h *HTTPHandler) batch(w http.ResponseWriter, r *http.Request, session string, body []byte) {
	if r.Header.Get(protocol.HeaderProtocolVersion) > lastWithBatches {
		refuse(w, http.StatusBadRequest, "this revision of MCP has no JSON-RPC batches: send one message in each request")
		return
	}
	replies := answerAll(body, func(message []byte) []byte {
		reply := &heldReply{header: http.Header{}}
		h.message(reply, r.Clone(r.Context()), session, message)
		if reply.Len() > 0 && !json.Valid(reply.Bytes()) {
			return encodedError(protocol.INVALID_REQUEST, strings.TrimSpace(reply.String()))
		}
		return reply.Bytes()
	})
	if replies == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if !isBatch(replies) {
		w.WriteHeader(http.StatusBadRequest)
	}
	_, _ = w.Write(replies) // the caller has gone
}

// heldReply keeps the body of a response.
type heldReply struct {
	bytes.Buffer
	header http.Header
}

func (r *heldReply) Header() http.Header { return r.header }
func (r *heldReply) WriteHeader(int)     {}

// toolReplyWriter applies withIsError. The library writes a reply in one piece.
type toolReplyWriter struct{ http.ResponseWriter }

func (w toolReplyWriter) Write(reply []byte) (int, error) {
	_, err := w.ResponseWriter.Write(withIsError(reply))
	return len(reply), err
}

func (w toolReplyWriter) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }
