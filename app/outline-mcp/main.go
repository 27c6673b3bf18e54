// Command outline-mcp keeps a lasting tree of knowledge for a model, over MCP.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/command"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(command.Run(ctx, os.Args))
}
