package mcp

import (
	"sync"
	"sync/atomic"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// stdioSession is the state of one stdio connection. It keeps the selected book
// for session-less clients too: on stdio no other caller could see it.
type stdioSession struct {
	id            string
	notifications chan protocol.JSONRPCNotification
	initialized   atomic.Bool

	mu           sync.Mutex
	client       protocol.Implementation
	capabilities protocol.ClientCapabilities
	selected     string
}

var (
	_ server.SessionWithClientInfo = (*stdioSession)(nil)
	_ call.Selection               = (*stdioSession)(nil)
)

func newStdioSession() *stdioSession {
	return &stdioSession{id: "stdio-" + book.NewID().String(), notifications: make(chan protocol.JSONRPCNotification, 16)}
}

func (s *stdioSession) SessionID() string { return s.id }
func (s *stdioSession) Initialize()       { s.initialized.Store(true) }
func (s *stdioSession) Initialized() bool { return s.initialized.Load() }

func (s *stdioSession) NotificationChannel() chan<- protocol.JSONRPCNotification {
	return s.notifications
}

func (s *stdioSession) GetClientInfo() protocol.Implementation     { return load(&s.mu, &s.client) }
func (s *stdioSession) SetClientInfo(info protocol.Implementation) { store(&s.mu, &s.client, info) }

func (s *stdioSession) GetClientCapabilities() protocol.ClientCapabilities {
	return load(&s.mu, &s.capabilities)
}

func (s *stdioSession) SetClientCapabilities(capabilities protocol.ClientCapabilities) {
	store(&s.mu, &s.capabilities, capabilities)
}

func (s *stdioSession) Get() string     { return load(&s.mu, &s.selected) }
func (s *stdioSession) Set(slug string) { store(&s.mu, &s.selected, slug) }

func load[T any](mu *sync.Mutex, from *T) T {
	mu.Lock()
	defer mu.Unlock()
	return *from
}

func store[T any](mu *sync.Mutex, to *T, value T) {
	mu.Lock()
	defer mu.Unlock()
	*to = value
}
