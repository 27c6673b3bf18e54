package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

const codexConfig = ".codex/config.toml"

type codexHook struct{ Key, CurrentHash string }

// trustCodexHooks saves what Codex saves when its user approves the hooks that it lists.
func trustCodexHooks(u *user) error {
	hooks, err := listCodexHooks(u)
	if err != nil {
		return fmt.Errorf("list the hooks: %w", err)
	}
	config, err := os.ReadFile(filepath.Join(u.home, codexConfig))
	if err != nil {
		return err
	}
	for _, hook := range hooks {
		config = fmt.Appendf(config, "\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash)
	}
	return u.write(codexConfig, string(config))
}

func listCodexHooks(u *user) (hooks []codexHook, err error) {
	const requests = `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"clientcheck","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{}}
`
	ctx, cancel := context.WithTimeout(u.ctx, commandTimeLimit)
	defer cancel()
	server := u.command(ctx, u.client("codex"), "app-server")
	input, inputErr := server.StdinPipe()
	output, outputErr := server.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, server.Start()); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, input.Close(), server.Wait()) }()
	if _, err := io.WriteString(input, requests); err != nil {
		return nil, err
	}
	var reply struct {
		ID     int
		Result struct{ Data []struct{ Hooks []codexHook } }
	}
	for replies := json.NewDecoder(output); reply.ID != 2; {
		if err := replies.Decode(&reply); err != nil {
			return nil, err
		}
	}
	if len(reply.Result.Data) == 0 || len(reply.Result.Data[0].Hooks) == 0 {
		return nil, errors.New("Codex found none")
	}
	return reply.Result.Data[0].Hooks, nil
}
