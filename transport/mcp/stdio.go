package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"golang.org/x/sync/semaphore"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools"
)

// How far a client may send ahead of the replies.
const (
	backlogLines = 10_000
	backlogBytes = 4 * maxRequestBytes
)

// ServeStdio serves one client over a stream of lines. Calls take effect in the
// order sent, and all are answered before it returns at the end of in. It also
// returns nil when ctx ends. The library's own loop offers none of this.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	session := newStdioSession()
	if err := s.protocol.RegisterSession(ctx, session); err != nil {
		return fmt.Errorf("start the stdio session: %w", err)
	}
	defer s.protocol.UnregisterSession(ctx, session.SessionID())

	ctx, stop := context.WithCancel(withCaller(s.protocol.WithContext(ctx, session), tools.Caller{Selection: session, Local: true}))
	defer stop()
	c := &stdioConnection{server: s, out: out, queue: make(chan stdioLine, backlogLines), backlog: semaphore.NewWeighted(backlogBytes)}
	go c.read(ctx, in)
	for {
		select {
		case line, open := <-c.queue:
			if !open {
				stop()
				c.listeners.Wait()
				return c.readErr
			}
			c.busySince.Store(time.Now().UnixNano())
			err := c.answer(ctx, line)
			c.busySince.Store(0)
			c.backlog.Release(int64(len(line.message)))
			if err != nil {
				return err
			}
		case notification := <-session.notifications:
			if err := c.write(notification); err != nil {
				return err
			}
		case <-ctx.Done():
			return nil
		}
	}
}

type stdioConnection struct {
	server    *Server
	queue     chan stdioLine
	backlog   *semaphore.Weighted
	readErr   error
	busySince atomic.Int64
	listeners sync.WaitGroup

	writing sync.Mutex
	out     io.Writer
}

func (c *stdioConnection) read(ctx context.Context, in io.Reader) {
	defer close(c.queue)
	lines := bufio.NewReaderSize(in, 64<<10)
	for {
		line, err := readLine(lines)
		if len(line.message) > 0 && !c.overtakes(ctx, line) {
			if c.backlog.Acquire(ctx, int64(len(line.message))) != nil {
				return
			}
			select {
			case c.queue <- line:
				// The call starts on this thread at once, rather than when another has woken.
				runtime.Gosched()
			case <-ctx.Done():
				return
			}
		}
		if err != nil {
			if !errors.Is(err, io.EOF) {
				c.readErr = fmt.Errorf("read from the client: %w", err)
			}
			return
		}
	}
}

// overtakes handles at once the messages that must not wait for a running call,
// or hold up the next, and reports whether line was one.
func (c *stdioConnection) overtakes(ctx context.Context, line stdioLine) bool {
	const longestSuch, slowCall = 8 << 10, time.Second
	if len(line.message) > longestSuch || line.tooLong || bytes.Contains(line.message, []byte(`"tools/call"`)) {
		return false
	}
	var envelope struct {
		Method protocol.MCPMethod `json:"method"`
	}
	_ = json.Unmarshal(line.message, &envelope) // a malformed line is answered in its turn
	since := c.busySince.Load()
	switch {
	case envelope.Method == protocol.MethodSubscriptionsListen:
		c.listeners.Go(func() { _ = c.answer(ctx, line) })
	case envelope.Method == protocol.MethodNotificationCancelled,
		envelope.Method == protocol.MethodPing && since != 0 && time.Since(time.Unix(0, since)) > slowCall:
		_ = c.answer(ctx, line) // a broken output ends the main loop
	default:
		return false
	}
	return true
}

func (c *stdioConnection) answer(ctx context.Context, line stdioLine) error {
	if line.tooLong {
		return c.write(line.refusal())
	}
	if response := c.server.protocol.HandleMessage(ctx, line.message); response != nil {
		return c.write(response)
	}
	return nil
}

func (c *stdioConnection) write(message any) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	if err := json.NewEncoder(c.out).Encode(message); err != nil {
		return fmt.Errorf("write to the client: %w", err)
	}
	return nil
}
