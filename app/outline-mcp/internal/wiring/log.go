package wiring

import (
	"log/slog"
	"os"

	"golang.org/x/term"
)

// newLogger logs to stderr: as text on a terminal, otherwise as JSON lines.
func newLogger(level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	var handler slog.Handler = slog.NewJSONHandler(os.Stderr, options)
	if term.IsTerminal(int(os.Stderr.Fd())) {
		handler = slog.NewTextHandler(os.Stderr, options)
	}
	logger := slog.New(handler)
	slog.SetDefault(logger) // libraries log there
	return logger
}
