package dsn

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"os/user"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Config is how to reach and use one database.
type Config struct {
	Network, Address         string
	User, Password, Database string
	Application              string
	// TLS is nil for a plain connection. With TLSOptional, a server that takes
	// only plain connections gets one.
	TLS         *tls.Config
	TLSOptional bool
	// TLSParameter names the parameter that demands TLS, when one does.
	TLSParameter string
	// Writable refuses a server that is read-only.
	Writable       bool
	ConnectTimeout time.Duration
	PoolSize       int
	// Settings are the user's own, for each transaction.
	Settings map[string]string
	// Notices say what was not taken literally, for the log.
	Notices []string
}

// String names the database and its server, and nothing secret.
func (c Config) String() string { return fmt.Sprintf("database %q at %s", c.Database, c.Address) }

// parameters holds values by libpq's names, where "" is the same as absent.
type parameters map[string]string

var (
	// variables fill in what a URL leaves out.
	variables = map[string]string{
		"host": "PGHOST", "port": "PGPORT", "user": "PGUSER", "password": "PGPASSWORD", "dbname": "PGDATABASE",
		"sslmode": "PGSSLMODE", "sslrootcert": "PGSSLROOTCERT", "sslcert": "PGSSLCERT", "sslkey": "PGSSLKEY",
		"connect_timeout": "PGCONNECT_TIMEOUT", "application_name": "PGAPPNAME", "channel_binding": "PGCHANNELBINDING",
		"options": "PGOPTIONS",
	}
	// choices are the values that can be honoured, where libpq has a fixed set.
	choices = map[string][]string{
		"sslmode":              {"disable", "allow", "prefer", "require", "verify-ca", "verify-full"},
		"channel_binding":      {"disable", "prefer", "require"},
		"ssl":                  {"true"},
		"gssencmode":           {"disable", "prefer"},
		"target_session_attrs": {"any", "read-write", "primary"},
		"client_encoding":      {"UTF8", "utf8", "UTF-8", "utf-8"},
	}
	// settings are those of the server that a URL may set.
	settings = []string{"search_path", "statement_timeout", "lock_timeout", "timezone"}
	// otherNames are the spellings of sqlx and Prisma.
	otherNames = map[string]string{
		"ssl-mode": "sslmode", "ssl-root-cert": "sslrootcert", "ssl-ca": "sslrootcert", "ssl-cert": "sslcert", "ssl-key": "sslkey", "schema": "search_path",
	}
	// ignored tune what this program does not have, or always does.
	ignored = []string{
		"pgbouncer", "statement-cache-capacity", "sslsni", "keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count",
		"tcp_user_timeout", "fallback_application_name", "sslcompression", "load_balance_hosts",
	}
)

func isKnown(name string) bool {
	return variables[name] != "" || choices[name] != nil || slices.Contains(settings, name) ||
		slices.Contains(ignored, name) || name == "pool_max_conns"
}

func errParameter(name, problem string) error {
	if variable := variables[name]; variable != "" {
		name += " (or " + variable + ")"
	}
	return fault.Invalid.Errorf("the database URL's parameter %s %s", name, problem)
}

// Parse reads a URL, and libpq's environment variables for what it leaves out.
func Parse(url string) (Config, error) {
	p, err := split(url)
	if err != nil {
		return Config{}, err
	}
	optionsInURL := p["options"] != ""
	for name, variable := range variables {
		p[name] = cmp.Or(p[name], os.Getenv(variable))
	}
	for name, allowed := range choices {
		if p[name] != "" && !slices.Contains(allowed, p[name]) {
			return Config{}, errParameter(name, "has a value that outline-mcp cannot honour: remove it, or use one of "+strings.Join(allowed, ", "))
		}
	}
	c := Config{
		User: cmp.Or(p["user"], systemUser()), Password: p["password"], Database: p["dbname"],
		Application: cmp.Or(p["application_name"], "outline-mcp"),
		Writable:    cmp.Or(p["target_session_attrs"], "any") != "any",
	}
	c.Database = cmp.Or(c.Database, c.User)
	for _, name := range ignored {
		if p[name] != "" {
			c.Notices = append(c.Notices, "the database URL's parameter "+name+" is ignored: outline-mcp does not need it")
		}
	}
	if err := cmp.Or(c.setAddress(p), c.setLimits(p), c.setSettings(p, optionsInURL), c.setTLS(p)); err != nil {
		return Config{}, err
	}
	if c.User == "" {
		return Config{}, errMalformed("it names no user")
	}
	return c, nil
}

func systemUser() string {
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return ""
}

func (p parameters) number(name string, fallback, least, most int) (int, error) {
	if p[name] == "" {
		return fallback, nil
	}
	n, err := strconv.Atoi(p[name])
	if err != nil || n < least || n > most {
		return 0, errParameter(name, fmt.Sprintf("must be a number from %d to %d", least, most))
	}
	return n, nil
}

var hostName = regexp.MustCompile(`^[\pL\pN._:%-]+$`)

func (c *Config) setAddress(p parameters) error {
	port, err := p.number("port", 5432, 1, 65535)
	if err != nil {
		return errMalformed("its port must be a number from 1 to 65535")
	}
	switch host := cmp.Or(p["host"], "localhost"); {
	case strings.HasPrefix(host, "/"):
		c.Network, c.Address = "unix", host
		if !strings.HasPrefix(path.Base(host), ".s.PGSQL.") {
			c.Address = path.Join(host, ".s.PGSQL."+strconv.Itoa(port))
		}
	case hostName.MatchString(host):
		c.Network, c.Address = "tcp", net.JoinHostPort(host, strconv.Itoa(port))
	default:
		return errMalformed("its host must be one name, address or socket folder")
	}
	return nil
}

func (c *Config) setLimits(p parameters) error {
	seconds, err := p.number("connect_timeout", 5, 0, 3600)
	if err != nil {
		return err
	}
	c.ConnectTimeout = time.Duration(cmp.Or(seconds, 3600)) * time.Second // libpq's 0 is no limit
	// Moving a book within one database reads on one connection and writes on another.
	c.PoolSize, err = p.number("pool_max_conns", 10, 2, 1000)
	return err
}

var option = regexp.MustCompile(`(?:^|\s)(?:-c\s*|--)([\w-]+)=(\S*)`)

// setSettings refuses an option of the URL that it cannot honour. One in
// PGOPTIONS may be meant for other programs, and is only noted.
func (c *Config) setSettings(p parameters, optionsInURL bool) error {
	c.Settings = map[string]string{}
	skipped := strings.TrimSpace(option.ReplaceAllString(p["options"], "")) != ""
	for _, match := range option.FindAllStringSubmatch(p["options"], -1) {
		name := strings.ReplaceAll(strings.ToLower(match[1]), "-", "_")
		if slices.Contains(settings, name) {
			c.Settings[name] = match[2]
		} else {
			skipped = true
		}
	}
	honoured := "can be honoured only as -c NAME=VALUE, for " + strings.Join(settings, ", ")
	if skipped && optionsInURL {
		return errParameter("options", honoured)
	}
	if skipped {
		c.Notices = append(c.Notices, "part of PGOPTIONS is ignored: it "+honoured)
	}

	for _, name := range settings {
		if p[name] != "" {
			c.Settings[name] = p[name]
		}
	}
	return nil
}
