package command

import (
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

// Flag names. Each flag is also the variable that envName gives.
const (
	flagDatabaseURL     = "database-url"
	flagRequireDatabase = "require-database"
	flagBook            = "book"
	flagAlso            = "also"
	flagProject         = "project"
	flagNoSelection     = "no-selection"
	flagTools           = "tools"
	flagReadOnly        = "read-only"
	flagFilesDir        = "files-dir"
	flagMaxReply        = "max-reply"
	flagJSON            = "json"
)

func envName(flag string) string {
	return "OUTLINE_MCP_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

func fromEnv(flag string) cli.ValueSourceChain { return cli.EnvVars(envName(flag)) }

// sharedFlags are those of the server that every subcommand takes too.
func sharedFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name: flagDatabaseURL, Sources: fromEnv(flagDatabaseURL), HideDefault: true,
			Usage: "the store's `URL`: postgres://…, sqlite:PATH or memory: (default: the embedded store in your data folder)",
		},
		serverFlag(),
		&cli.BoolFlag{Name: flagRequireDatabase, Sources: fromEnv(flagRequireDatabase), Usage: "refuse to start without a database URL"},
		&cli.StringFlag{Name: flagBook, Sources: fromEnv(flagBook), Usage: "the default book, a `LAYER`: SLUG, PATH or SLUG=PATH (default: those in the nearest .outline-book file)"},
		&cli.StringSliceFlag{Name: flagAlso, Sources: fromEnv(flagAlso), Usage: "also read the rules and notes of a `LAYER`"},
		&cli.StringFlag{Name: flagProject, Sources: fromEnv(flagProject), TakesFile: true, Usage: "the project's folder `DIR` (default: the working directory)"},
		&cli.BoolFlag{Name: flagNoSelection, Sources: fromEnv(flagNoSelection), Usage: "select_book and init leave the default book as it is"},
		&cli.BoolFlag{Name: flagReadOnly, Sources: fromEnv(flagReadOnly), Usage: "change no book"},
		&cli.StringFlag{
			Name: flagFilesDir, Sources: fromEnv(flagFilesDir), TakesFile: true,
			Usage: "keep the tools' imports and exports inside the folder `DIR` (default: any file on stdio, none over HTTP)",
		},
		&cli.IntFlag{Name: flagMaxReply, Sources: fromEnv(flagMaxReply), Value: mcp.DefaultMaxReply, Usage: "at most `N` characters in a tool's reply"},
		codeRootFlag(),
	}
}

// serverFlags mean something to the server alone.
func serverFlags() []cli.Flag {
	return append([]cli.Flag{toolsFlag(), httpFlag(), bindFlag()}, oauthFlags()...)
}

func toolsFlag() cli.Flag {
	return &cli.StringFlag{Name: flagTools, Sources: fromEnv(flagTools), Value: string(mcp.ProfileAll), Local: true, Usage: "the `PROFILE` of tools to offer: all, core or code"}
}

func jsonFlag() cli.Flag { return &cli.BoolFlag{Name: flagJSON, Usage: "print JSON, for programs"} }
