package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
)

// shareBooks serves the user's store as a team's server would, and leaves the user
// with a token and an empty store. It returns the server's URL.
func (u *user) shareBooks() (url string, stop func(), err error) {
	added, err := u.run(u.binary(), "access", "add", "kim", "--role", "write")
	if err != nil {
		return "", nil, err
	}
	ctx, cancel := context.WithCancel(u.ctx)
	server := u.command(ctx, u.binary(), "--mcp-http", "--bind", "127.0.0.1:0")
	log, err := server.StderrPipe()
	if err := errors.Join(err, server.Start()); err != nil {
		cancel()
		return "", nil, err
	}
	stop = func() {
		cancel()
		_ = server.Wait() // it was killed
	}
	var started struct{ MCP string }
	for lines := bufio.NewScanner(log); started.MCP == "" && lines.Scan(); {
		_ = json.Unmarshal(lines.Bytes(), &started) // other lines say nothing of the address
	}
	if started.MCP == "" {
		stop()
		return "", nil, errors.New("the server did not start")
	}
	go io.Copy(io.Discard, log) //nolint:errcheck // It ends with the server.
	words := strings.Fields(added)
	u.env = append(u.env, "OUTLINE_MCP_TOKEN="+words[len(words)-1], "XDG_DATA_HOME="+u.home+"/laptop")
	return started.MCP, stop, nil
}
