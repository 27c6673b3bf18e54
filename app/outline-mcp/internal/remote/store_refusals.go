package remote

import (
	"context"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// withoutPast refuses the rest of service.Store. Only the server can check a
// write, so writes, history and snapshots go through its tools.
type withoutPast struct{}

var errToolsOnly = fault.Forbidden.Errorf("with --server this only reads books as they are now: for changes, history and snapshots use `outline-mcp call`, and give it the argument book")

func (withoutPast) Commit(context.Context, book.Version, service.BookInfo, service.Commit) error {
	return errToolsOnly
}

func (withoutPast) CommitAt(context.Context, string, int64) (service.Commit, error) {
	return service.Commit{}, errToolsOnly
}

func (withoutPast) History(context.Context, string, service.HistoryQuery) (service.HistoryPage, error) {
	return service.HistoryPage{}, errToolsOnly
}

func (withoutPast) Exclusively(context.Context, string, func(service.Log) error) error {
	return errToolsOnly
}

func (withoutPast) Usage(context.Context, string) (service.Usage, error) {
	return service.Usage{}, errToolsOnly
}

func (withoutPast) Delete(context.Context, string, service.Usage) error { return errToolsOnly }

func (withoutPast) SaveSnapshot(context.Context, string, service.Snapshot) (book.Time, error) {
	return 0, errToolsOnly
}

func (withoutPast) Snapshots(context.Context, string) ([]service.SnapshotInfo, error) {
	return nil, errToolsOnly
}

func (withoutPast) LoadSnapshot(context.Context, string, book.Time) (service.Snapshot, error) {
	return service.Snapshot{}, errToolsOnly
}

func (withoutPast) LabelSnapshot(context.Context, string, book.Time, string) error {
	return errToolsOnly
}

func (withoutPast) DeleteSnapshot(context.Context, string, book.Time) error { return errToolsOnly }

func (withoutPast) Export(context.Context, string, func(service.Archive) error) error {
	return errToolsOnly
}

func (withoutPast) Install(context.Context, service.Archive, bool) error { return errToolsOnly }
