package dsn

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

func clearEnvironment(t testing.TB) {
	for _, variable := range variables {
		t.Setenv(variable, "")
	}
}

func summary(c Config) string {
	encryption := "plain"
	switch {
	case c.TLSOptional:
		encryption = "optional"
	case c.TLS != nil && c.TLS.InsecureSkipVerify:
		encryption = "encrypted"
	case c.TLS != nil:
		encryption = "verified"
	}
	return strings.Join([]string{c.Network, c.Address, c.User, c.Password, c.Database, encryption}, " ")
}

func TestURLsAreReadAsLibpqDoes(t *testing.T) {
	clearEnvironment(t)
	for text, want := range map[string]string{
		"postgres://ann:pw@db.example/notes":                              "tcp db.example:5432 ann pw notes optional",
		"PostgreSQL://ann:pw@db.example:6432/notes\n":                     "tcp db.example:6432 ann pw notes optional",
		"postgres://ann:p%40%2F+ö:@[::1]/my%20notes?":                     "tcp [::1]:5432 ann p@/+ö: my notes optional",
		"postgres://ann@corp:p@w@[::1]:5/notes?sslmode=disable":           "tcp [::1]:5 ann@corp p@w notes plain",
		"postgres://ann@h/d?sslmode=require&channel_binding=require":      "tcp h:5432 ann  d verified",
		"postgres://ann@h/d?ssl=true&tcp_user_timeout=9&sslcompression=0": "tcp h:5432 ann  d encrypted",
		"postgres://ann@h/d?ssl=true&sslsni=1&keepalives_idle=30":         "tcp h:5432 ann  d encrypted",
		"postgres://ann@h/d?ssl-mode=disable&pgbouncer=true":              "tcp h:5432 ann  d plain",
		"postgres://h/d?user=me@x.com&password=pw":                        "tcp h:5432 me@x.com pw d optional",
		"postgres://ann@h":                                          "tcp h:5432 ann  ann optional",
		"postgres://ann@/notes?sslmode=require":                     "tcp localhost:5432 ann  notes encrypted",
		"postgres://ann@db.example/notes?sslrootcert=system":        "tcp db.example:5432 ann  notes verified",
		"postgres://?host=h&port=7&user=u&dbname=d&password=a=b":    "tcp h:7 u a=b d optional",
		"postgres://ann@/notes?host=/run/postgresql":                "unix /run/postgresql/.s.PGSQL.5432 ann  notes plain",
		"postgres://ann@%2Frun%2Fpg:6/notes":                        "unix /run/pg/.s.PGSQL.6 ann  notes plain",
		"postgres://ann@/notes?host=/run/pg/.s.PGSQL.7":             "unix /run/pg/.s.PGSQL.7 ann  notes plain",
		"postgres://ann@h/d?channel_binding=prefer&TimeZone=Europe": "tcp h:5432 ann  d optional",
	} {
		if c, err := Parse(text); err != nil || summary(c) != want {
			t.Errorf("%s: got %q, %v; want %q", text, summary(c), err, want)
		}
	}
}

func TestEnvironmentFillsOnlyTheGaps(t *testing.T) {
	clearEnvironment(t)
	for name, value := range map[string]string{"PGHOST": "h", "PGPORT": "7", "PGUSER": "u", "PGPASSWORD": "100%", "PGDATABASE": "d", "PGSSLMODE": "require"} {
		t.Setenv(name, value)
	}
	for text, want := range map[string]string{
		"postgres://": "tcp h:7 u 100% d encrypted",
		"postgres://ann:pw@db:1/notes?sslmode=disable": "tcp db:1 ann pw notes plain",
	} {
		if c, err := Parse(text); err != nil || summary(c) != want {
			t.Errorf("%s: got %q, %v; want %q", text, summary(c), err, want)
		}
	}
}

func TestLimitsAndSettings(t *testing.T) {
	clearEnvironment(t)
	c, err := Parse("postgres://u@h/d?connect_timeout=9&pool_max_conns=3&lock_timeout=1s&options=-c%20search_path%3Da,b+--statement-timeout=5")
	const want = "map[lock_timeout:1s search_path:a,b statement_timeout:5]"
	if err != nil || c.ConnectTimeout != 9*time.Second || c.PoolSize != 3 || fmt.Sprint(c.Settings) != want {
		t.Errorf("got %s, %d, %v, %v", c.ConnectTimeout, c.PoolSize, c.Settings, err)
	}
}

func TestOtherProgramsSpellingsAreHonouredOrNoted(t *testing.T) {
	for _, test := range []struct{ query, options, settings, notice string }{
		{"schema=team", "", "map[search_path:team]", ""},
		{"options[search_path]=team", "", "map[search_path:team]", ""},
		{"options%5Bsearch_path%5D=team", "", "map[search_path:team]", ""},
		{"", "-c search_path=team", "map[search_path:team]", ""},
		{"", "-c work_mem=1GB -c lock_timeout=1s", "map[lock_timeout:1s]", "PGOPTIONS"},
		{"statement-cache-capacity=0", "", "map[]", "statement-cache-capacity"},
		{"channel_binding=require", "", "map[]", "verified instead"},
	} {
		clearEnvironment(t)
		t.Setenv("PGOPTIONS", test.options)
		c, err := Parse("postgres://u@h/d?" + test.query)
		notices := strings.Join(c.Notices, "\n")
		if err != nil || fmt.Sprint(c.Settings) != test.settings || !strings.Contains(notices, test.notice) || (notices == "") != (test.notice == "") {
			t.Errorf("%+v: got %v, %q, %v", test, c.Settings, notices, err)
		}
	}
}

// secret stands wherever a user might have meant a password.
const secret = "zq9secret"

var refusals = map[string]string{
	"mysql://u:zq9secret@h/d":   "must start with postgres://",
	"host=h password=zq9secret": "must start with postgres://",

	"postgres://u:zq9secret/d":                                 "port must be a number",
	"postgres://u:zq9secret@h:70000/d":                         "port must be a number",
	"postgres://u:zq9secret%zz@h/d":                            "write % as %25",
	"postgres://u:zq9secret%00@h/d":                            "bad escape or character",
	"postgres://u:1/zq9secret@h/d":                             "/ as %2F",
	"postgres://u:1?zq9secret=@h/d":                            "? as %3F",
	"postgres://u:1#zq9secret@h/d":                             "# as %23",
	"postgres://u@h/d?password=a&zq9secret=1":                  "write & as %26",
	"postgres://u:zq9secret@a,b/d":                             "only one host",
	"postgres://u:zq9secret@h/d?host=a,b":                      "one name",
	"postgres://u:zq9secret@[::1/d":                            "IPv6",
	"postgres://u@h/d?zq9secret":                               "name=value",
	"postgres://u@h/d?sslpassword=zq9secret":                   "parameter sslpassword",
	"postgres://u@h/d?sslmode=zq9secret":                       "parameter sslmode",
	"postgres://u@h/d?sslmode=verify-ca":                       "parameter sslrootcert",
	"postgres://u@h/d?sslrootcert=zq9secret":                   "no such file",
	"postgres://u@h/d?sslcert=zq9secret":                       "parameter sslcert",
	"postgres://u@h/d?channel_binding=require&sslmode=disable": "parameter channel_binding",
	"postgres://u@h/d?target_session_attrs=standby":            "parameter target_session_attrs",
	"postgres://u@h/d?options=-c+fsync=off":                    "parameter options",
	"postgres://u@h/d?synchronous_commit=off":                  "parameter synchronous_commit",
	"postgres://u@h/d?pool_max_conns=1":                        "from 2 to 1000",
	"postgres://u@h/d?sslrootcert=system&sslmode=allow":        "verify-full",
}

func TestRefusalsNameTheCauseAndNoSecret(t *testing.T) {
	clearEnvironment(t)
	for text, want := range refusals {
		_, err := Parse(text)
		if !errors.Is(err, fault.Invalid) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// FuzzParse reads any text as a URL and as the password of one, escaped and not.
func FuzzParse(f *testing.F) {
	clearEnvironment(f)
	for text := range refusals {
		f.Add(strings.ReplaceAll(text, secret, "x"), "1/")
	}
	f.Add("postgres://u:p@[::1]:5/d?options=-c+search_path=a", "@h/d?")
	f.Fuzz(func(t *testing.T, text, password string) {
		if strings.Contains(text+password, secret) || namesAFile(text+password) {
			t.Skip()
		}
		password = password + secret + password
		for _, text := range []string{text, "postgres://u:" + password + "@h/d", "postgres://u:" + secret + "@" + text} {
			c, err := Parse(text)
			if err != nil && !errors.Is(err, fault.Invalid) || strings.Contains(fmt.Sprint(c, err), secret) {
				t.Errorf("%q: got %v, %v", text, c, err)
			}
		}
		if utf8.ValidString(password) && !strings.Contains(password, "\x00") {
			if c, err := Parse("postgres://" + url.UserPassword("u", password).String() + "@h/d"); err != nil || c.Password != password {
				t.Errorf("password %q: got %q, %v", password, c.Password, err)
			}
		}
	})
}

// namesAFile keeps the fuzzer from opening files at random.
func namesAFile(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "cert=") || strings.Contains(text, "key=")
}
