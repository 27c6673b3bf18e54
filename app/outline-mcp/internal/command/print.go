package command

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

// printTool calls a tool with a person's rights and prints its result, unbounded
// unless --max-reply was given. arguments is marshalled to JSON.
func (w *workspace) printTool(ctx context.Context, tool string, arguments any) error {
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return err
	}
	options := w.ServerOptions()
	options.Advise = advise
	if !w.cmd.IsSet(flagMaxReply) {
		options.MaxReply = math.MaxInt32
	}
	return printCall(ctx, options, tool, encoded)
}

func printCall(ctx context.Context, options mcp.Options, tool string, arguments []byte) error {
	server, err := mcp.New(options)
	if err != nil {
		return err
	}
	result := server.Call(ctx, tool, arguments)
	if result.IsError {
		return errors.New(result.Text)
	}
	return printText(result.Text)
}

func printText(text string) error {
	_, err := fmt.Println(strings.TrimSuffix(text, "\n"))
	return err
}

func printJSON(v any) error {
	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	return out.Encode(v)
}

// formatOf gives a tool's format argument for --json.
func formatOf(cmd *cli.Command) string {
	if cmd.Bool(flagJSON) {
		return "json"
	}
	return "text"
}
