package folders

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/adapters/sqlite"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// mirror is a folder book's embedded store. It may be deleted at any time, and is then made anew.
type mirror struct {
	folder string

	mu    sync.Mutex
	store *sqlite.Store
	file  fs.FileInfo
	// inMemory, unless nil, stands in for a store that cannot be written.
	inMemory service.Store
}

func (m *mirror) path() string { return filepath.Join(m.folder, "mirror.db") }

// forReading returns nil if there is no mirror yet, or it does not open.
func (m *mirror) forReading(ctx context.Context) service.Store {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.inMemory != nil {
		return m.inMemory
	}
	file, err := os.Stat(m.path())
	if err != nil || m.open(ctx, file) != nil {
		return nil
	}
	return m.store
}

func (m *mirror) onDisk(ctx context.Context) (*sqlite.Store, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	file, _ := os.Stat(m.path()) // nil if there is none
	if err := m.open(ctx, file); err != nil {
		return nil, m.explain(err)
	}
	return m.store, nil
}

func (m *mirror) open(ctx context.Context, file fs.FileInfo) (err error) {
	if m.store != nil && file != nil && os.SameFile(file, m.file) {
		return nil
	}
	if m.store != nil {
		_ = m.store.Close() // its file is gone
	}
	if m.store, err = sqlite.Open(ctx, m.path()); err != nil {
		return err
	}
	m.file, err = os.Stat(m.path())
	return err
}

func (m *mirror) explain(err error) error {
	return fault.Unavailable.Errorf("cannot use the mirror in %s, which holds only local history and may be deleted: %w", m.folder, err)
}

func (m *mirror) standIn() service.Store {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.inMemory == nil {
		m.inMemory = memory.New()
	}
	return m.inMemory
}

func (m *mirror) dropStandIn() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.inMemory = nil
}

func (m *mirror) close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.store == nil {
		return nil
	}
	return m.store.Close()
}
