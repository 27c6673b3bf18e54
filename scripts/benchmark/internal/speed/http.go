package speed

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"syscall"

	"github.com/outlinemcp/outline-mcp/scripts/benchmark/internal/stdio"
)

// httpClient is one MCP session on one kept-alive connection.
type httpClient struct {
	url     string
	http    http.Client
	token   string
	session string
	lastID  int
	server  *exec.Cmd // set if closing the client ends it
}

// startHTTP starts a server on a free loopback port and connects to it.
func (r *run) startHTTP(store string) (*httpClient, error) {
	server := r.binary.Command(r.ctx, "--mcp-http", "--bind", "127.0.0.1:0", "--database-url", r.urls[store])
	server.Env = append(server.Env, "OUTLINE_MCP_HTTP_TOKEN="+r.token)
	logs, err := server.StderrPipe()
	if err := errors.Join(err, server.Start()); err != nil {
		return nil, err
	}
	listening, lines := regexp.MustCompile(`streamable HTTP.*?(127\.0\.0\.1:\d+)`), bufio.NewScanner(logs)
	for lines.Scan() {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			go func() {
				for lines.Scan() {
					if !strings.Contains(lines.Text(), `"level":"INFO"`) {
						log.Print(lines.Text())
					}
				}
			}()
			c, err := connectHTTP("http://"+match[1]+"/mcp", r.token)
			if c.server = server; err != nil {
				return nil, errors.Join(err, c.Close())
			}
			return c, nil
		}
	}
	return nil, fmt.Errorf("the HTTP server did not start: %w", server.Wait())
}

func connectHTTP(url, token string) (*httpClient, error) {
	c := &httpClient{url: url, token: token, http: http.Client{Transport: &http.Transport{}}}
	_, err := c.request("initialize", json.RawMessage(stdio.Hello))
	return c, err
}

func (c *httpClient) request(method string, params any) (stdio.Result, error) {
	c.lastID++
	body, err := json.Marshal(stdio.Message{Version: "2.0", ID: c.lastID, Method: method, Params: params})
	if err != nil {
		return stdio.Result{}, err
	}
	request, err := http.NewRequest(http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return stdio.Result{}, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	if c.session != "" {
		request.Header.Set("Mcp-Session-Id", c.session)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return stdio.Result{}, err
	}
	defer response.Body.Close()
	if c.session == "" {
		c.session = response.Header.Get("Mcp-Session-Id")
	}
	var reply stdio.Reply
	if body, err = io.ReadAll(response.Body); err != nil || json.Unmarshal(body, &reply) != nil || reply.Error != nil {
		return stdio.Result{}, errors.Join(err, fmt.Errorf("%s got %s: %.300s", method, response.Status, body))
	}
	return reply.Result, nil
}

func (c *httpClient) Call(tool string, arguments any) (string, error) {
	return stdio.CallThrough(c.request, tool, arguments)
}

func (c *httpClient) Ping() error {
	_, err := c.request("ping", nil)
	return err
}

func (c *httpClient) Close() error {
	c.http.CloseIdleConnections()
	if c.server == nil {
		return nil
	}
	return errors.Join(c.server.Process.Signal(syscall.SIGTERM), c.server.Wait())
}
