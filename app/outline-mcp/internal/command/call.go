package command

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/textfile"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

const flagAsModel = "as-model"

func callCommand() *cli.Command {
	return &cli.Command{
		Name:      "call",
		Usage:     "call any tool, with a person's rights",
		ArgsUsage: "TOOL [JSON]",
		Description: "JSON is the tool's arguments; - reads them from stdin. Protected nodes can be changed from here; with --server the token's role decides.\n\n" +
			examples(`outline-mcp call node_update '{"node_id": "1-2", "properties_patch": {"inject": "true"}}' --book team`),
		Flags:         []cli.Flag{&cli.BoolFlag{Name: flagAsModel, Usage: "call with a model's rights, so that protection applies"}},
		Action:        withStore(1, 2, callTool),
		ShellComplete: completeToolNames,
	}
}

func callTool(ctx context.Context, w *workspace) (err error) {
	arguments := []byte(w.cmd.Args().Get(1))
	if string(arguments) == "-" {
		if arguments, err = io.ReadAll(textfile.NewReader(os.Stdin)); err != nil {
			return fmt.Errorf("read the arguments from stdin: %w", err)
		}
	}
	if w.server() != nil {
		return w.callServer(ctx, w.cmd.Args().First(), arguments)
	}
	return w.callHere(ctx, w.cmd.Args().First(), arguments)
}

func (w *workspace) callHere(ctx context.Context, tool string, arguments []byte) error {
	if w.cmd.Bool(flagAsModel) {
		ctx = service.WithCaller(ctx, service.Caller{Name: "model", ReadOnly: w.ReadOnly})
	}
	options := w.ServerOptions()
	options.Advise = advise
	return printCall(ctx, options, tool, arguments)
}

func completeToolNames(ctx context.Context, cmd *cli.Command) {
	if cmd.Args().Present() {
		cli.DefaultCompleteWithFlags(ctx, cmd)
		return
	}
	for _, name := range mcp.ToolNames() {
		fmt.Println(name)
	}
}
