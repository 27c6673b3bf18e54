package httpserver

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// DefaultBind is the address of a server that is given none.
const DefaultBind = "127.0.0.1:8486"

// Resolve reads HOST:PORT. A name is looked up here, once, so that the address
// that is judged is the one that is bound.
func Resolve(ctx context.Context, bind string) (netip.AddrPort, error) {
	host, portText, splitErr := net.SplitHostPort(bind)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	// The value is not repeated: a URL given here by mistake may hold a password.
	if splitErr != nil || portErr != nil || strings.ContainsAny(host, "/@") {
		return netip.AddrPort{}, fault.Invalid.Errorf("--bind needs HOST:PORT with a port up to 65535, such as %s, [::1]:8486 or 0.0.0.0:8486", DefaultBind)
	}
	if host == "" {
		return netip.AddrPortFrom(netip.IPv4Unspecified(), uint16(port)), nil
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		return netip.AddrPortFrom(ip.Unmap(), uint16(port)), nil
	}
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return netip.AddrPort{}, fault.Invalid.Errorf("--bind names a host that cannot be found; check it, or give an IP address: %w", err)
	}
	// IPv4 first, as net.Listen would choose.
	first := max(0, slices.IndexFunc(ips, func(ip netip.Addr) bool { return ip.Unmap().Is4() }))
	return netip.AddrPortFrom(ips[first].Unmap(), uint16(port)), nil
}
