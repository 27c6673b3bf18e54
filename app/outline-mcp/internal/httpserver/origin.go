package httpserver

import (
	"net"
	"net/http"
	"strconv"
	"strings"
)

func isLocalHost(host string) bool {
	if name, port, err := net.SplitHostPort(host); err == nil {
		if _, err := strconv.ParseUint(port, 10, 16); err != nil {
			return false
		}
		host = name
	}
	return strings.EqualFold(host, "localhost") || host == "127.0.0.1" || host == "[::1]" || host == "::1"
}

// hasForeignOrigin also covers GET, which http.CrossOriginProtection lets through
// and which opens an event stream here. The scheme cannot be compared: a proxy may have ended TLS.
func hasForeignOrigin(r *http.Request, publicURL string) bool {
	origin := r.Header.Get("Origin")
	return origin != "" && origin != publicURL && !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host)
}
