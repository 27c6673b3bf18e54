package command

import (
	"log/slog"
	"os"

	"golang.org/x/term"
)

// quiet is the log level of subcommands: only what a tool could not explain in its result.
const quiet = slog.LevelError

// newLogger logs to stderr: as text on a terminal, otherwise as JSON lines.
func newLogger(level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	var handler slog.Handler = slog.NewJSONHandler(os.Stderr, options)
	if isTerminal(os.Stderr) {
		handler = slog.NewTextHandler(os.Stderr, options)
	}
	logger := slog.New(handler)
	slog.SetDefault(logger) // libraries log there
	return logger
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
