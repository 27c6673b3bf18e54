package command

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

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

// openCode gives the workspace its access to source code, if it is to have any.
func (w *workspace) openCode() (err error) {
	switch root := w.cmd.String(flagCodeRoot); {
	case strings.TrimSpace(root) != "":
		w.source, err = treesitter.Confined(root)
	case w.cmd.IsSet(flagCodeRoot):
		// Most likely a variable that failed to expand, which must not lift the confinement.
		err = fault.Invalid.Errorf("the code root is blank: give %s or --%s a folder, or remove it", envName(flagCodeRoot), flagCodeRoot)
	case !w.cmd.Bool(flagHTTP):
		if w.source, err = treesitter.Unconfined("."); err != nil {
			w.logger.Warn("going on without access to code", "error", err)
			return nil
		}
	}
	if w.source != nil {
		w.anchors = code.NewAnchors(w.source)
	}
	return err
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
	// Nearly all that this short run allocates is kept until it ends.
	debug.SetGCPercent(400)
	// With every processor in a cgo call and none spare, the scheduler keeps taking
	// them away and waking threads that have nothing to do.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2)
	w, err := newWorkspace(cmd, quiet)
	if err != nil {
		return err
	}
	return errors.Join(printOutline(ctx, w), w.close())
}

func printOutline(ctx context.Context, w *workspace) error {
	if w.source == nil {
		return fault.Invalid.Errorf("there is no code to read here: pass --%s DIR", flagCodeRoot)
	}
	request := code.Request{
		Patterns: w.cmd.Args().Slice(), Format: code.Format(w.cmd.String(flagFormat)), All: w.cmd.Bool(flagAll), Symbol: w.cmd.String(flagSymbol),
	}
	if w.cmd.IsSet(flagDepth) {
		request.Depth = new(w.cmd.Int(flagDepth))
	}
	result, err := code.Outline(ctx, w.source, request)
	if err != nil {
		return err
	}
	if _, err := os.Stdout.WriteString(result.Text); err != nil || result.Failures == "" {
		return err
	}
	fmt.Fprint(os.Stderr, result.Failures)
	return errReported
}
