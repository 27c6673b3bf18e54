package dsn

import (
	"cmp"
	"maps"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
)

// WithoutPassword returns a URL that may be shown. It spells out what the
// variables and defaults supply, so that it names the same database in any shell.
func WithoutPassword(text string) (string, error) {
	p, err := split(text)
	if err != nil {
		return "", err
	}
	for name, variable := range variables {
		p[name] = cmp.Or(p[name], os.Getenv(variable))
	}
	p["options"] = honouredOptions(p["options"])
	user := cmp.Or(p["user"], systemUser())
	public := url.URL{Scheme: "postgres", User: url.User(user), Path: "/" + cmp.Or(p["dbname"], user)}
	host, port := cmp.Or(p["host"], "localhost"), cmp.Or(p["port"], "5432")
	if !strings.HasPrefix(host, "/") {
		public.Host, p["host"], p["port"] = net.JoinHostPort(host, port), "", ""
	}
	public.RawPath = strings.ReplaceAll(public.EscapedPath(), "@", "%40")
	p["user"], p["password"], p["dbname"] = "", "", ""
	var query []string
	for _, name := range slices.Sorted(maps.Keys(p)) {
		if p[name] != "" {
			query = append(query, name+"="+strings.ReplaceAll(url.QueryEscape(p[name]), "+", "%20"))
		}
	}
	public.RawQuery = strings.Join(query, "&")
	return public.String(), nil
}

// honouredOptions drops what only PGOPTIONS may hold.
func honouredOptions(options string) string {
	var kept []string
	for _, match := range option.FindAllStringSubmatch(options, -1) {
		if slices.Contains(settings, strings.ReplaceAll(strings.ToLower(match[1]), "-", "_")) {
			kept = append(kept, strings.TrimSpace(match[0]))
		}
	}
	return strings.Join(kept, " ")
}
