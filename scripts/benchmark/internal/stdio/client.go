// Package stdio is a minimal MCP client for timing any stdio server. It makes one
// call at a time on the caller's goroutine, so it adds little to what it measures.
package stdio

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// Hello is the params of initialize.
const Hello = `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`

// Client is a connection to a server process. It is not safe for concurrent use.
type Client struct {
	command  *exec.Cmd
	input    io.WriteCloser
	requests *json.Encoder
	replies  *bufio.Reader
	log      strings.Builder // the server's stderr; read only once it has ended
	lastID   int
}

// Start runs the server and returns once it has answered initialize.
func Start(command *exec.Cmd) (*Client, error) {
	c := &Client{command: command}
	command.Stderr = &c.log
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, command.Start()); err != nil {
		return nil, fmt.Errorf("start %s: %w", command.Path, err)
	}
	c.input, c.requests, c.replies = input, json.NewEncoder(input), bufio.NewReaderSize(output, 64<<10)
	_, err := c.request("initialize", json.RawMessage(Hello))
	if err == nil {
		err = c.requests.Encode(Message{Version: "2.0", Method: "notifications/initialized"})
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Call runs a tool and returns its text. A refusal is an error.
func (c *Client) Call(tool string, arguments any) (string, error) {
	return CallThrough(c.request, tool, arguments)
}

// CallThrough is Call over any transport.
func CallThrough(request func(method string, params any) (Result, error), tool string, arguments any) (string, error) {
	r, err := request("tools/call", struct {
		Name      string `json:"name"`
		Arguments any    `json:"arguments"`
	}{tool, arguments})
	if err != nil {
		return "", fmt.Errorf("%s: %w", tool, err)
	}
	var text string
	for _, part := range r.Content {
		text += part.Text
	}
	if r.IsError {
		return "", fmt.Errorf("%s was refused: %s", tool, text)
	}
	return text, nil
}

// Ping makes the cheapest round trip that there is.
func (c *Client) Ping() error {
	_, err := c.request("ping", nil)
	return err
}

// PeakBytes returns the most memory that the server has had resident. It reads
// /proc, since the figure that wait reports includes the parent's.
func (c *Client) PeakBytes() (int64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.command.Process.Pid))
	if err != nil {
		return 0, fmt.Errorf("peak memory is measured on Linux only: %w", err)
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, err = fmt.Sscan(peak, &kibibytes)
	return kibibytes << 10, err
}

// Close ends the server's input and waits for it. If it failed, the error holds its log.
func (c *Client) Close() error {
	_ = c.input.Close()
	if err := c.command.Wait(); err != nil {
		return fmt.Errorf("%s: %w\n%s", c.command.Path, err, c.log.String())
	}
	return nil
}

// Message is a JSON-RPC request, or without an ID a notification.
type Message struct {
	Version string `json:"jsonrpc"`
	ID      int    `json:"id,omitempty"`
	Method  string `json:"method"`
	Params  any    `json:"params,omitempty"`
}

// Reply is a JSON-RPC response.
type Reply struct {
	ID     int
	Result Result
	Error  *struct{ Message string }
}

// Result is what a tool answered.
type Result struct {
	Content []struct{ Text string }
	IsError bool
}

func (c *Client) request(method string, params any) (Result, error) {
	c.lastID++
	if err := c.requests.Encode(Message{"2.0", c.lastID, method, params}); err != nil {
		return Result{}, fmt.Errorf("send %s: %w", method, err)
	}
	for {
		var reply Reply
		line, err := c.replies.ReadBytes('\n')
		if err == nil {
			err = json.Unmarshal(line, &reply)
		}
		switch {
		case err != nil:
			return Result{}, fmt.Errorf("read the reply to %s: %w", method, err)
		case reply.Error != nil:
			return Result{}, fmt.Errorf("%s failed: %s", method, reply.Error.Message)
		case reply.ID == c.lastID: // Anything else is a notification.
			return reply.Result, nil
		}
	}
}
