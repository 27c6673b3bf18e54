package httpserver

import (
	"net"
	"time"
)

// stallListener drops a client that stops reading. http.Server's WriteTimeout
// would end healthy event streams and long downloads as well.
type stallListener struct {
	net.Listener
	patience time.Duration
}

func (l stallListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return stallConn{conn, l.patience}, nil
}

type stallConn struct {
	net.Conn
	patience time.Duration
}

func (c stallConn) Write(p []byte) (written int, err error) {
	const chunk = 64 << 10
	for written < len(p) && err == nil {
		if err = c.SetWriteDeadline(time.Now().Add(c.patience)); err == nil {
			var n int
			n, err = c.Conn.Write(p[written:min(len(p), written+chunk)])
			written += n
		}
	}
	return written, err
}

// CloseWrite lets net/http deliver a refusal to a client that is still sending.
func (c stallConn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}
