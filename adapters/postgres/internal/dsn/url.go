// Package dsn reads PostgreSQL URLs as libpq does. The driver's own reader
// panics on bad ones, prints their passwords and ignores the environment.
//
// No error of this package holds a value from the URL.
package dsn

import (
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

func errMalformed(problem string) error {
	return fault.Invalid.Errorf("the database URL is not a valid Postgres URL: %s. The form is postgres://USER:PASSWORD@HOST:PORT/DATABASE", problem)
}

// split takes a URL apart into libpq's parameters. net/url will not do: it
// refuses a socket's folder as the host, and quotes its input in errors.
func split(text string) (parameters, error) {
	scheme, rest, found := strings.Cut(strings.TrimSpace(text), "://")
	if scheme = strings.ToLower(scheme); !found || scheme != "postgres" && scheme != "postgresql" {
		return nil, errMalformed("it must start with postgres:// or postgresql://")
	}
	address, query, _ := strings.Cut(rest, "?")
	authority, database, _ := strings.Cut(address, "/")
	// Read any further, the pieces of such a password would pass for a host or a
	// parameter, and be shown.
	if strings.Contains(rest, "#") || strings.Contains(database+userParameter.ReplaceAllString(query, ""), "@") {
		return nil, errMalformed("in a password or another value, write @ as %40, / as %2F, ? as %3F and # as %23")
	}
	at := strings.LastIndex(authority, "@")
	user, password, _ := strings.Cut(authority[:max(at, 0)], ":")
	host, port, err := splitHost(authority[at+1:])
	if err != nil {
		return nil, err
	}
	p := parameters{"user": user, "password": password, "host": host, "port": port, "dbname": database}
	if err := p.addQuery(query); err != nil {
		return nil, err
	}
	for name, escaped := range p {
		value, err := url.PathUnescape(escaped)
		if err != nil || strings.Contains(value, "\x00") || !utf8.ValidString(value) {
			return nil, errMalformed("it holds a bad escape or character; write % as %25")
		}
		p[name] = value
	}
	return p, nil
}

func splitHost(text string) (host, port string, err error) {
	if strings.Contains(text, ",") {
		return "", "", errMalformed("it may name only one host")
	}
	if !strings.HasPrefix(text, "[") {
		host, port, _ = strings.Cut(text, ":")
		return host, port, nil
	}
	host, rest, closed := strings.Cut(text[1:], "]")
	port, hasPort := strings.CutPrefix(rest, ":")
	if !closed || rest != "" && !hasPort {
		return "", "", errMalformed("an IPv6 address is written [::1]:5432")
	}
	return host, port, nil
}

var (
	parameterName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_.-]{0,62}$`)
	// userParameter may hold an email address.
	userParameter = regexp.MustCompile(`(^|&)user=[^&/:]*(&|$)`)
	// optionParameter is sqlx's form of an option.
	optionParameter = regexp.MustCompile(`(?i)^options(?:\[|%5B)(\w+)(?:\]|%5D)$`)
)

func (p parameters) addQuery(query string) error {
	afterPassword := false
	for pair := range strings.SplitSeq(query, "&") {
		name, value, hasValue := strings.Cut(pair, "=")
		name = optionParameter.ReplaceAllString(name, "$1")
		if usual, found := otherNames[strings.ToLower(name)]; found {
			name = usual
		}
		known := isKnown(strings.ToLower(name))
		switch {
		case pair == "":
			continue
		case !known && afterPassword:
			return fault.Invalid.Errorf("the database URL has a parameter after password that outline-mcp cannot honour. If it is part of the password, write & as %%26; otherwise put password last to see its name")
		case !hasValue || !parameterName.MatchString(name):
			return errMalformed("its parameters are written ?name=value&name=value")
		case !known:
			return errParameter(name, "is not one that outline-mcp can honour: remove it")
		}
		name = strings.ToLower(name)
		if name == "options" {
			value = strings.ReplaceAll(value, "+", " ")
		}
		p[name] = value
		afterPassword = afterPassword || name == "password"
	}
	return nil
}
