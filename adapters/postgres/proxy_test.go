package postgres

import (
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/dsn"
)

// cut is a way to lose a connection at one request.
type cut string

const (
	cutBefore    cut = "before"    // the server never gets it
	cutDuring    cut = "during"    // the server gets half of it
	cutAfter     cut = "after"     // the server carries it out, and the answer is lost
	cutOvertaken cut = "overtaken" // it reaches the server after the client has moved on
)

var cuts = []cut{cutBefore, cutDuring, cutAfter, cutOvertaken}

// proxy stands on loopback before a test's database, and cuts connections to it.
type proxy struct {
	url    string
	relays sync.WaitGroup

	mu       sync.Mutex
	requests int
	cutAt    int
	how      cut
	cutting  int
	// movedOn counts the signs that a client has gone on: a new connection, or the end of its call.
	movedOn int
	settled *sync.Cond
}

func newProxy(t *testing.T, url string) *proxy {
	server := get(dsn.Parse(url))(t)
	listener := get(net.Listen("tcp", "127.0.0.1:0"))(t)
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	p := &proxy{url: with(t, url, "host", "127.0.0.1", "port", port)}
	p.settled = sync.NewCond(&p.mu)
	p.relays.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.relays.Go(func() { p.relay(client, server) })
		}
	})
	t.Cleanup(func() {
		listener.Close()
		p.relays.Wait()
	})
	return p
}

// plan cuts the connection that carries the nth request from now.
func (p *proxy) plan(n int, how cut) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests, p.cutAt, p.how = 0, n, how
}

// disarm reports whether the planned cut came, once the server has felt it.
func (p *proxy) disarm() (came bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	came, p.cutAt = p.requests >= p.cutAt, 0
	p.movedOn++
	p.settled.Broadcast()
	for p.cutting > 0 {
		p.settled.Wait()
	}
	return came
}

func (p *proxy) requestsSincePlan() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.requests
}

// fate counts a request, and returns "" if it is to pass.
func (p *proxy) fate() cut {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.requests++; p.requests != p.cutAt {
		return ""
	}
	p.cutting++
	return p.how
}

func (p *proxy) settle() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cutting--
	p.settled.Broadcast()
}

// holdUntilOvertaken cuts a client off, and waits until it has gone on without an answer.
func (p *proxy) holdUntilOvertaken(client net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := p.movedOn
	client.Close()
	for p.movedOn == before && p.cutAt != 0 {
		p.settled.Wait()
	}
}

func (p *proxy) relay(client net.Conn, config dsn.Config) {
	defer client.Close()
	p.mu.Lock()
	p.movedOn++
	p.settled.Broadcast()
	p.mu.Unlock()
	server, err := net.Dial(config.Network, config.Address)
	if err != nil {
		return
	}
	defer server.Close()

	var muted atomic.Bool
	ended := make(chan struct{})
	p.relays.Go(func() {
		defer close(ended)
		defer client.Close()
		for buffer := make([]byte, 1<<16); ; {
			n, err := server.Read(buffer)
			if err != nil {
				return
			}
			if !muted.Load() {
				_, _ = client.Write(buffer[:n])
			}
		}
	})
	// The client waits for each answer, so one read is one request, or a part of a long one.
	for buffer := make([]byte, 1<<20); ; {
		n, err := client.Read(buffer)
		if err != nil {
			return
		}
		how := p.fate()
		switch muted.Store(how != ""); how {
		case cutBefore:
			n = 0
		case cutDuring:
			n /= 2
		case cutOvertaken:
			p.holdUntilOvertaken(client)
		}
		_, _ = server.Write(buffer[:n])
		if how != "" {
			// The server works through what it has got before it sees the end.
			_ = server.(interface{ CloseWrite() error }).CloseWrite()
			<-ended
			p.settle()
			return
		}
	}
}
