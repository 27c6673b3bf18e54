package mcp

import (
	"context"
	"log/slog"
	"strings"
)

// libraryLogger drops the session ids from the library's log lines: whoever has
// an id can change that session's book and cancel its calls.
func libraryLogger(logger *slog.Logger) *slog.Logger {
	return slog.New(withoutSessions{logger.Handler()})
}

type withoutSessions struct{ slog.Handler }

func (h withoutSessions) Handle(ctx context.Context, record slog.Record) error {
	kept := slog.NewRecord(record.Time, record.Level, record.Message, record.PC)
	for attribute := range record.Attrs {
		if !strings.Contains(attribute.Key, "session") {
			kept.AddAttrs(attribute)
		}
	}
	return h.Handler.Handle(ctx, kept)
}
