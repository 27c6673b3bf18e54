package mcp

import (
	"context"
	"encoding/json"
	"maps"
	"sync"

	protocol "github.com/mark3labs/mcp-go/mcp"
)

// cancellations end the running request, and remember those that still wait.
// Lines are numbered as they are read, and a cancellation concerns only earlier ones.
type cancellations struct {
	mu sync.Mutex
	// waiting has, for a request's id, the number of the line that cancelled it.
	waiting map[string]int
	running []byte
	stop    context.CancelFunc
}

// cancel takes the notification on a line.
func (c *cancellations) cancel(line stdioLine) {
	var notification struct {
		Params struct {
			RequestID protocol.RequestId `json:"requestId"`
		} `json:"params"`
	}
	if json.Unmarshal(line.message, &notification) != nil || notification.Params.RequestID.IsNil() {
		return
	}
	id := notification.Params.RequestID.String()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running != nil && requestID(c.running) == id {
		c.stop()
		return
	}
	if c.waiting == nil {
		c.waiting = map[string]int{}
	}
	c.waiting[id] = line.number
}

// passed forgets the cancellations that no line after this one can concern.
func (c *cancellations) passed(line stdioLine) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.waiting, func(_ string, number int) bool { return number <= line.number })
}

// run answers a request, unless it is cancelled before or meanwhile.
func (c *cancellations) run(ctx context.Context, message []byte, answer func(context.Context, []byte) []byte) []byte {
	call, stop := context.WithCancel(ctx)
	defer stop()
	if !c.begin(message, stop) {
		return nil
	}
	reply := answer(call, message)
	c.end()
	if call.Err() != nil && ctx.Err() == nil {
		return nil
	}
	return reply
}

func (c *cancellations) begin(message []byte, stop context.CancelFunc) (wanted bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.waiting) > 0 && c.waiting[requestID(message)] > 0 {
		return false
	}
	c.running, c.stop = message, stop
	return true
}

func (c *cancellations) end() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running, c.stop = nil, nil
}

// requestID returns "" for a message that has no id.
func requestID(message []byte) string {
	var envelope struct {
		ID protocol.RequestId `json:"id"`
	}
	if json.Unmarshal(message, &envelope) != nil || envelope.ID.IsNil() {
		return ""
	}
	return envelope.ID.String()
}
