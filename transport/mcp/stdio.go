package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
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

const readAheadAfter = 20 * time.Millisecond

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
	c := &stdioConnection{
		server: s, in: bufio.NewReaderSize(in, 64<<10), out: out,
		queue: make(chan stdioLine, backlogLines), backlog: semaphore.NewWeighted(backlogBytes),
	}
	done := make(chan error, 1)
	go func() { done <- c.serve(ctx) }()
	for {
		select {
		case err := <-done:
			stop()
			c.listeners.Wait()
			return err
		case notification := <-session.notifications:
			if err := c.write(notification); err != nil {
				return err
			}
		case <-ctx.Done():
			c.answering.Lock() // a call under way ends first; a read cannot be interrupted
			defer c.answering.Unlock()
			return nil
		}
	}
}

// stdioConnection reads and answers on one goroutine, since waking another costs
// as much as a call. Only during a slow call does a second one read ahead, so
// that the client can cancel it and never blocks on a full pipe.
type stdioConnection struct {
	server    *Server
	in        *bufio.Reader
	answering sync.Mutex
	busySince atomic.Int64
	listeners sync.WaitGroup

	queue      chan stdioLine
	backlog    *semaphore.Weighted
	unanswered atomic.Int64

	writing sync.Mutex
	out     io.Writer
}

func (c *stdioConnection) serve(ctx context.Context) error {
	slow := time.AfterFunc(math.MaxInt64, func() { c.readAhead(ctx) })
	defer slow.Stop()
	for readingAhead := false; ; {
		var line stdioLine
		if readingAhead {
			select {
			case line = <-c.queue:
			case <-ctx.Done():
				return nil
			}
			c.backlog.Release(int64(len(line.message)))
			readingAhead = !line.lastReadAhead
		} else {
			line = c.read(ctx)
			c.unanswered.Add(1)
		}
		watched := !readingAhead && line.end == nil
		if watched {
			slow.Reset(readAheadAfter)
		}
		if err := c.answerInTurn(ctx, line); err != nil || errors.Is(line.end, io.EOF) || ctx.Err() != nil {
			return err
		}
		if line.end != nil {
			return fmt.Errorf("read from the client: %w", line.end)
		}
		readingAhead = readingAhead || watched && !slow.Stop()
		c.unanswered.Add(-1)
	}
}

// read returns the next line that must wait its turn, or the end of the input.
func (c *stdioConnection) read(ctx context.Context) stdioLine {
	for {
		line := readLine(c.in)
		if line.end != nil || len(line.message) > 0 && !c.overtakes(ctx, line) {
			return line
		}
	}
}

// readAhead queues lines until one finds all before it answered.
func (c *stdioConnection) readAhead(ctx context.Context) {
	for {
		line := c.read(ctx)
		line.lastReadAhead = c.unanswered.Add(1) == 1
		if c.backlog.Acquire(ctx, int64(len(line.message))) != nil {
			return
		}
		select {
		case c.queue <- line:
		case <-ctx.Done():
			return
		}
		if line.lastReadAhead || line.end != nil {
			return
		}
	}
}

func (c *stdioConnection) answerInTurn(ctx context.Context, line stdioLine) error {
	c.answering.Lock()
	defer c.answering.Unlock()
	// A last line without its newline has had no chance to overtake.
	if len(line.message) == 0 || ctx.Err() != nil || line.end != nil && c.overtakes(ctx, line) {
		return nil
	}
	c.busySince.Store(time.Now().UnixNano())
	defer c.busySince.Store(0)
	return c.answer(ctx, line)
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
