package e2e

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"
)

// stdioClient is an MCP client of one server process. It is not safe for concurrent use.
type stdioClient struct {
	t       *testing.T
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	logs    strings.Builder // readable once the process has ended
	lastID  int
}

const initializeParams = `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test-client","version":"1"}}`

// startStdio starts a server and greets it. It may be called from any goroutine.
func (u *user) startStdio(args ...string) (*stdioClient, error) {
	c := &stdioClient{t: u.t, process: u.command(args...)}
	c.process.Stderr = &c.logs
	in, inErr := c.process.StdinPipe()
	out, outErr := c.process.StdoutPipe()
	if err := errors.Join(inErr, outErr, c.process.Start()); err != nil {
		return nil, err
	}
	c.in, c.out = in, bufio.NewReader(out)
	u.t.Cleanup(func() { _ = c.close() })
	if _, err := c.request("initialize", initializeParams); err != nil {
		return nil, errors.Join(err, c.close())
	}
	_, err := fmt.Fprintln(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c, err
}

// connect is startStdio for a server that must start.
func (u *user) connect(args ...string) *stdioClient {
	u.t.Helper()
	c, err := u.startStdio(args...)
	if err != nil {
		u.t.Fatal(err)
	}
	return c
}

// close ends the input and waits for the server to exit.
func (c *stdioClient) close() error {
	if c.process.ProcessState != nil {
		return nil
	}
	_ = c.in.Close()
	if err := c.process.Wait(); err != nil {
		return fmt.Errorf("%w: %s", err, c.logs.String())
	}
	return nil
}

func requestLine(id int, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, strings.NewReplacer("\n", " ", "\t", " ").Replace(params))
}

func callParams(tool, arguments string) string {
	return fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments)
}

type rpcResponse struct {
	ID     int             `json:"id"`
	Result json.RawMessage `json:"result"`
	Error  *struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
}

func (c *stdioClient) request(method, params string) (json.RawMessage, error) {
	c.lastID++
	if _, err := io.WriteString(c.in, requestLine(c.lastID, method, params)); err != nil {
		return nil, err
	}
	line, err := c.out.ReadBytes('\n')
	if err != nil {
		return nil, err
	}
	var response rpcResponse
	if err := json.Unmarshal(line, &response); err != nil || response.ID != c.lastID {
		return nil, fmt.Errorf("request %d got %.300s", c.lastID, line)
	}
	if response.Error != nil {
		return nil, fmt.Errorf("JSON-RPC error %d: %s", response.Error.Code, response.Error.Message)
	}
	return response.Result, nil
}

// refusal is a tool result with isError set.
type refusal string

func (r refusal) Error() string { return string(r) }

func toolText(result json.RawMessage) (string, error) {
	var decoded struct {
		Content []struct{ Text string }
		IsError bool
	}
	if err := json.Unmarshal(result, &decoded); err != nil || len(decoded.Content) != 1 {
		return "", fmt.Errorf("not one text item: %.300s", result)
	}
	if decoded.IsError {
		return "", refusal(decoded.Content[0].Text)
	}
	return decoded.Content[0].Text, nil
}

// call returns a tool's text, a refusal, or the error of the connection.
func (c *stdioClient) call(tool, arguments string) (string, error) {
	result, err := c.request("tools/call", callParams(tool, arguments))
	if err != nil {
		return "", err
	}
	return toolText(result)
}

// ok returns the text of a call that must succeed.
func (c *stdioClient) ok(tool, arguments string) string {
	c.t.Helper()
	text, err := c.call(tool, arguments)
	if err != nil {
		c.t.Fatalf("%s %.300s: %v", tool, arguments, err)
	}
	return text
}

// refused returns the text of a call that must be refused.
func (c *stdioClient) refused(tool, arguments string) string {
	c.t.Helper()
	text, err := c.call(tool, arguments)
	if _, ok := errors.AsType[refusal](err); !ok {
		c.t.Fatalf("%s %.300s should be refused, but gave %.300q, %v", tool, arguments, text, err)
	}
	return err.Error()
}
