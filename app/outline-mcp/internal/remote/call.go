package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// revision is the one of MCP that needs no session, so a call is one request.
const revision = "2026-07-28"

// ErrNoTool says that the server does not offer a tool to this caller.
var ErrNoTool = errors.New("the server has no such tool")

// ToolCall is one call of a tool.
type ToolCall struct {
	Tool string
	// Arguments is a JSON object, or empty.
	Arguments []byte
	// Book is the default book, and Also are further layers.
	Book string
	Also []string
	// Version is this program's.
	Version string
}

type (
	rpcRequest struct {
		JSONRPC string    `json:"jsonrpc"`
		ID      int       `json:"id"`
		Method  string    `json:"method"`
		Params  rpcParams `json:"params"`
	}
	rpcParams struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments,omitempty"`
		Meta      rpcMeta         `json:"_meta"`
	}
	rpcMeta struct {
		Revision     string    `json:"io.modelcontextprotocol/protocolVersion"`
		Capabilities struct{}  `json:"io.modelcontextprotocol/clientCapabilities"`
		Client       rpcClient `json:"io.modelcontextprotocol/clientInfo"`
	}
	rpcClient struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	}
	rpcResponse struct {
		Result struct {
			Content []struct{ Text string }
			IsError bool
		}
	}
)

// Call runs a tool on the server and returns its text. A refusal is an error with the tool's words.
func (c *Client) Call(ctx context.Context, call ToolCall) (string, error) {
	arguments := bytes.TrimSpace(call.Arguments)
	if len(arguments) > 0 {
		if err := json.Unmarshal(arguments, new(map[string]json.RawMessage)); err != nil {
			return "", fault.Invalid.Errorf("the arguments must be a JSON object: %w", err)
		}
	}
	query := url.Values{}
	if call.Book != "" {
		query.Set("book", call.Book)
	}
	if len(call.Also) > 0 {
		query["also"] = slices.Clone(call.Also)
	}
	header := http.Header{}
	header.Set("Accept", "application/json, text/event-stream")
	header.Set("MCP-Protocol-Version", revision)
	header.Set("Mcp-Method", "tools/call")
	header.Set("Mcp-Name", call.Tool)
	meta := rpcMeta{Revision: revision, Client: rpcClient{"outline-mcp", call.Version}}
	var response rpcResponse
	err := c.exchange(ctx, strings.TrimSuffix("/mcp?"+query.Encode(), "?"), header, rpcRequest{"2.0", 1, "tools/call", rpcParams{call.Tool, arguments, meta}}, &response)
	switch {
	case err != nil:
		return "", err
	case len(response.Result.Content) == 0:
		return "", c.garbled(errors.New("it holds no result"))
	case response.Result.IsError:
		return "", errors.New(response.Result.Content[0].Text)
	}
	return response.Result.Content[0].Text, nil
}
