package command

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/adapters/treesitter"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

const (
	flagCodeRoot = "code-root"
	flagAll      = "all"
	flagSymbol   = "symbol"
)

func codeRootFlag() cli.Flag {
	return &cli.StringFlag{
		Name: flagCodeRoot, Sources: fromEnv(flagCodeRoot), TakesFile: true,
		Usage: "read source code only under `DIR`, which anchors are relative to (default: anywhere, with anchors relative to the git top level; over HTTP, nowhere)",
	}
}

func codeCommand() *cli.Command {
	return &cli.Command{
		Name:      "code",
		Usage:     "outline source files, with no store and no bound on the output",
		ArgsUsage: "PATTERN…",
		Description: "A pattern is a file, a folder or a glob.\n\n" +
			examples("outline-mcp code --format signatures src", "outline-mcp code 'src/**/*.go' --symbol Server.Start"),
		Hidden: !treesitter.Available,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: flagFormat, Value: string(code.LLMText), Usage: "`FORMAT` is llmtext, json, yaml, ascii or signatures"},
			&cli.IntFlag{Name: flagDepth, Usage: "show `N` levels; 0 lists files only", HideDefault: true},
			&cli.BoolFlag{Name: flagAll, Usage: "also show nameless syntax nodes"},
			&cli.StringFlag{Name: flagSymbol, Usage: "print the source of the declaration `NAME` or Type.Method instead"},
		},
		Action: codeAction,
	}
}

func codeAction(ctx context.Context, cmd *cli.Command) error {
	if err := wantArgs(cmd, 1, math.MaxInt); err != nil {
		return err
	}
	if !treesitter.Available {
		return fault.Invalid.Errorf("this binary was built without cgo, so it cannot parse code: build it with CGO_ENABLED=1")
	}

	w, err := newWorkspace(cmd, quiet)
	if err != nil {
		return err
	}
	return errors.Join(printOutline(ctx, w), w.Close())
}

func printOutline(ctx context.Context, w *workspace) error {
	if w.Source == nil {
		return fault.Invalid.Errorf("there is no code to read here: pass --%s DIR", flagCodeRoot)
	}
	request := code.Request{
		Patterns: w.cmd.Args().Slice(), Format: code.Format(w.cmd.String(flagFormat)), All: w.cmd.Bool(flagAll), Symbol: w.cmd.String(flagSymbol),
	}
	if w.cmd.IsSet(flagDepth) {
		request.Depth = new(w.cmd.Int(flagDepth))
	}
	result, err := code.Outline(ctx, w.Source, request)
	if err != nil {
		return err
	}
	if _, err := os.Stdout.WriteString(result.Text); err != nil || result.Failures == "" {
		return err
	}
	fmt.Fprint(os.Stderr, result.Failures)
	return errReported
}
