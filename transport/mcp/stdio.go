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

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"golang.org/x/sync/semaphore"
)

// How far a client may send ahead of the replies.
const (
	backlogLines = 10_000
	backlogBytes = 4 * maxRequestBytes
)

// ServeStdio serves one client over a stream of lines. Calls take effect in the
// order sent, and all that were not cancelled are answered before it returns at the
// end of in. It also returns nil when ctx ends. The library's own loop offers none of this.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	session := newStdioSession()
	if err := s.protocol.RegisterSession(ctx, session); err != nil {
		return fmt.Errorf("start the stdio session: %w", err)
	}
	defer s.protocol.UnregisterSession(ctx, session.SessionID())

	ctx, stop := context.WithCancel(withConnection(s.protocol.WithContext(ctx, session), call.Connection{Selection: session, Local: true}))
	defer stop()
	c := &stdioConnection{
		server: s, session: session, in: bufio.NewReaderSize(in, 64<<10), out: out,
		queue: make(chan stdioLine, backlogLines), backlog: semaphore.NewWeighted(backlogBytes),
	}
	done := make(chan error, 1)
	go c.readAll(ctx)
	go func() { done <- c.answerAll(ctx) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		c.answering.Lock() // a call under way ends first; a read cannot be interrupted
		defer c.answering.Unlock()
		return nil
	}
}

// stdioConnection reads ahead of the call that it answers, so that the client
// can cancel that call and never blocks on a full pipe.
type stdioConnection struct {
	server        *Server
	session       *stdioSession
	in            *bufio.Reader
	answering     sync.Mutex
	busySince     atomic.Int64
	cancellations cancellations

	queue   chan stdioLine
	backlog *semaphore.Weighted

	writing sync.Mutex
	out     io.Writer
}

// readAll queues the lines that must wait their turn, and then the end of the input.
func (c *stdioConnection) readAll(ctx context.Context) {
	for number := 1; ; number++ {
		line := readLine(c.in)
		line.number = number
		if c.overtakes(ctx, line) {
			line.message = nil
		}
		if c.backlog.Acquire(ctx, int64(len(line.message))) != nil {
			return
		}
		select {
		case c.queue <- line:
		case <-ctx.Done():
			return
		}
		if line.end != nil {
			return
		}
		runtime.Gosched() // or the line waits for another thread to wake, while this one blocks in the next read
	}
}

func (c *stdioConnection) answerAll(ctx context.Context) error {
	for {
		var line stdioLine
		select {
		case line = <-c.queue:
		case <-ctx.Done():
			return nil
		}
		c.backlog.Release(int64(len(line.message)))
		err := c.answerInTurn(ctx, line)
		if err != nil || errors.Is(line.end, io.EOF) {
			return err
		}
		if line.end != nil {
			return fmt.Errorf("read from the client: %w", line.end)
		}
	}
}

func (c *stdioConnection) answerInTurn(ctx context.Context, line stdioLine) error {
	c.answering.Lock()
	defer c.answering.Unlock()
	defer c.cancellations.passed(line)
	if len(line.message) == 0 || ctx.Err() != nil {
		return nil
	}
	c.busySince.Store(time.Now().UnixNano())
	defer c.busySince.Store(0)
	if line.tooLong {
		return c.send(refusalOf(line.message, "the request is over the limit of 16 MiB: send less in one call, or import from a file"))
	}
	return c.send(answerAll(line.message, func(message []byte) []byte {
		return c.cancellations.run(ctx, message, c.answer)
	}))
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
	case envelope.Method == protocol.MethodNotificationCancelled:
		c.cancellations.cancel(line)
	case envelope.Method == protocol.MethodPing && since != 0 && time.Since(time.Unix(0, since)) > slowCall:
		_ = c.send(c.answer(ctx, line.message)) // a broken output ends the main loop
	default:
		return false
	}
	return true
}

func (c *stdioConnection) answer(ctx context.Context, message []byte) []byte {
	ctx, message, err := setArgumentsAside(ctx, message)
	if err != nil {
		return refusalOf(message, err.Error())
	}
	response := c.server.protocol.HandleMessage(ctx, message)
	if response == nil {
		return nil
	}
	encoded, err := json.Marshal(response)
	if err != nil {
		return encodedError(protocol.INTERNAL_ERROR, "encode the reply: "+err.Error())
	}
	return withIsError(encoded)
}

func (c *stdioConnection) send(reply []byte) error {
	if err := c.sendNotifications(); err != nil || reply == nil {
		return err
	}
	return c.write(reply)
}

// sendNotifications goes ahead of each reply. The server has nothing to subscribe
// to, so its only notifications acknowledge a request that then ends at once.
func (c *stdioConnection) sendNotifications() error {
	for {
		select {
		case notification := <-c.session.notifications:
			encoded, err := json.Marshal(notification)
			if err != nil {
				return fmt.Errorf("encode a notification: %w", err)
			}
			if err := c.write(encoded); err != nil {
				return err
			}
		default:
			return nil
		}
	}
}

func (c *stdioConnection) write(message []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := c.out.Write(append(message, '\n')); err != nil {
		return fmt.Errorf("write to the client: %w", err)
	}
	return nil
}
