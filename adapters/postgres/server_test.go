//go:build unix

package postgres

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const serverPassword = "p@ss/wörd?#%& '"

// server is a PostgreSQL that one test may configure and restart.
type server struct {
	t        *testing.T
	programs string
	folder   string
	port     string
	url      string
	owner    *syscall.Credential // nil unless the test runs as root, which the server refuses
}

func newServer(t *testing.T) *server {
	s := &server{t: t, programs: postgrestest.Programs(t), folder: get(os.MkdirTemp("/tmp", "outline-mcp-postgres."))(t)}
	t.Cleanup(func() { os.RemoveAll(s.folder) })
	if os.Geteuid() == 0 {
		nobody := get(user.Lookup("nobody"))(t)
		s.owner = &syscall.Credential{Uid: uint32(get(strconv.Atoi(nobody.Uid))(t)), Gid: uint32(get(strconv.Atoi(nobody.Gid))(t))}
	}
	s.own(s.folder)
	s.write("password", []byte(serverPassword))
	must(t, s.run("initdb", "--pgdata=data", "--username=ann", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--no-sync"))

	// Below the ephemeral range, no other connection takes the port during a restart.
	for port := 10_000 + os.Getpid()%9000; s.port == ""; port++ {
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			listener.Close()
			s.port = strconv.Itoa(port)
		}
	}
	s.url = fmt.Sprintf("postgres://%s@127.0.0.1:%s/postgres", url.UserPassword("ann", serverPassword), s.port)
	t.Cleanup(func() { _ = s.run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate") })
	return s
}

func (s *server) own(path string) {
	if s.owner != nil {
		must(s.t, os.Chown(path, int(s.owner.Uid), int(s.owner.Gid)))
	}
}

func (s *server) write(name string, content []byte) string {
	path := filepath.Join(s.folder, name)
	must(s.t, os.WriteFile(path, content, 0o600))
	s.own(path)
	return path
}

func (s *server) run(program string, args ...string) error {
	command := exec.Command(filepath.Join(s.programs, program), args...)
	command.Dir, command.SysProcAttr = s.folder, &syscall.SysProcAttr{Credential: s.owner}
	if output, err := command.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.folder, "log"))
		return fmt.Errorf("%s: %w\n%s%s", program, err, output, log[max(0, len(log)-1000):])
	}
	return nil
}

func (s *server) start(options string) {
	must(s.t, s.run("pg_ctl", "start", "--pgdata=data", "--log=log", "--wait", "-o",
		fmt.Sprintf("-p %s -c listen_addresses=127.0.0.1 -c unix_socket_directories=%s %s", s.port, s.folder, options)))
}

func (s *server) stop(mode string) {
	must(s.t, s.run("pg_ctl", "stop", "--pgdata=data", "--wait", "--mode="+mode))
}

// certify writes a self-signed certificate for 127.0.0.1, and its key.
func (s *server) certify(name string) (certificate, key string) {
	private := get(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(s.t)
	template := &x509.Certificate{IPAddresses: []net.IP{{127, 0, 0, 1}}, NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true}
	template.Subject.CommonName = name
	signed := get(x509.CreateCertificate(rand.Reader, template, template, private.Public(), private))(s.t)
	return s.write(name+".crt", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})),
		s.write(name+".key", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: get(x509.MarshalPKCS8PrivateKey(private))(s.t)}))
}

func TestWaysToConnect(t *testing.T) {
	s := newServer(t)
	connects := func(url string, encrypted bool) {
		t.Helper()
		if got := selectOne[bool](t, open(t, url), "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"); got != encrypted {
			t.Errorf("encrypted is %t", got)
		}
	}
	fails := func(url string, words ...string) {
		t.Helper()
		_, err := Open(t.Context(), url)
		wantError(t, err, fault.Unavailable, words...)
	}

	s.start("")
	connects(migrated(t, s.url), false)
	connects(with(t, s.url, "sslmode", "allow"), false)
	connects(with(t, s.url, "host", s.folder), false)
	fails(with(t, s.url, "sslmode", "require"), "unreachable over TLS", "sslmode")
	fails(with(t, s.url, "ssl", "true"), "unreachable over TLS", "parameter ssl demands")
	fails(with(t, s.url, "channel_binding", "require"), "unreachable over TLS", "parameter channel_binding demands")
	fails(with(t, s.url, "sslrootcert", "system"), "unreachable over TLS", "parameter sslrootcert demands")
	fails(with(t, s.url, "password", "wrong"), "rejected the login", "password")
	postgrestest.Exec(t, s.url, "CREATE USER bob PASSWORD 'bob'")
	postgrestest.Exec(t, s.url, "CREATE DATABASE bobs OWNER bob")
	unprivileged := with(t, s.url, "user", "bob", "password", "bob")
	fails(unprivileged, "permission denied", "grant this user")
	must(t, addNotes(t.Context(), serve(t, open(t, migrated(t, with(t, unprivileged, "dbname", "bobs")))), "note"))
	t.Setenv("PGPASSWORD", serverPassword)
	connects("postgresql://ann@"+url.PathEscape(s.folder)+":"+s.port+"/postgres", false)
	s.stop("immediate")

	certificate, key := s.certify("server")
	own, ownKey := s.certify("ann")
	s.write("data/pg_hba.conf", []byte("hostssl postgres ann 127.0.0.1/32 scram-sha-256\n"+
		"hostssl template1 ann 127.0.0.1/32 cert\nhostnossl plain ann 127.0.0.1/32 scram-sha-256\n"))
	s.start("-c ssl=on -c ssl_cert_file=" + certificate + " -c ssl_key_file=" + key + " -c ssl_ca_file=" + own)
	connects(s.url, true)
	connects(with(t, s.url, "sslmode", "require"), true)
	connects(with(t, s.url, "sslmode", "verify-full", "sslrootcert", certificate), true)
	connects(with(t, s.url, "sslmode", "verify-ca", "sslrootcert", certificate, "host", "localhost"), true)
	fails(with(t, s.url, "sslmode", "verify-full", "sslrootcert", certificate, "host", "localhost"), "unreachable over TLS", "localhost")
	fails(with(t, s.url, "sslrootcert", "system"), "unreachable over TLS")
	for _, mode := range []string{"require", "verify-ca", "verify-full"} {
		fails(with(t, s.url, "sslmode", mode, "sslrootcert", own), "unreachable over TLS", "unknown authority")
	}
	fails(with(t, s.url, "sslmode", "disable"), "rejected the login", "pg_hba.conf")
	fails(with(t, s.url, "dbname", "template1"), "rejected the login", "certificate")
	postgrestest.Exec(t, s.url, "CREATE DATABASE plain")
	connects(migrated(t, with(t, s.url, "dbname", "plain")), false)
	connects(migrated(t, with(t, s.url, "dbname", "template1", "sslcert", own, "sslkey", ownKey)), true)
}

// Left to these settings, the server would lose its latest commits in a crash.
const careless = "-c synchronous_commit=off -c wal_writer_delay=10s"

func TestRestartsUnderLoadLoseAndDoubleNothing(t *testing.T) {
	s, random := newServer(t), seeded()
	s.start(careless)
	idle := open(t, migrated(t, s.url))
	idleService := serve(t, idle)

	var (
		writing       sync.WaitGroup
		done          atomic.Bool
		progress      = make(chan struct{}, 1)
		mu            sync.Mutex
		stored, doubt []string
	)
	for writer := range 3 {
		notes := service.New(open(t, s.url), service.Options{})
		writing.Go(func() {
			for i := 0; !done.Load(); i++ {
				title := fmt.Sprint(writer, "-", i)
				err := addNotes(t.Context(), notes, title)
				mu.Lock()
				switch {
				case err == nil:
					stored = append(stored, title)
				case !errors.Is(err, fault.Unavailable):
					t.Errorf("%s: %v", title, err)
				case strings.Contains(err.Error(), "unknown whether"):
					doubt = append(doubt, title)
				}
				mu.Unlock()
				if err == nil {
					select {
					case progress <- struct{}{}:
					default:
					}
				}
				time.Sleep(2 * time.Millisecond)
			}
		})
	}
	finish := func() { done.Store(true); writing.Wait() }
	defer finish()

	var afterwards []string
	for round := range rounds(t, 4) {
		for range 5 + random.IntN(20) {
			select {
			case <-progress:
			case <-time.After(time.Minute):
				t.Fatal("the writers did not recover")
			}
		}
		s.stop([]string{"immediate", "fast"}[round%2])
		s.start(careless)
		// This store has only dead connections, and its very next call works.
		if round%4 >= 2 {
			get(idle.SaveSnapshot(t.Context(), slug, service.Snapshot{}))(t)
		}
		afterwards = append(afterwards, fmt.Sprint("after restart ", round))
		must(t, addNotes(t.Context(), idleService, afterwards[round]))
	}
	finish()

	// An outage longer than the service waits leaves a write free to go either way.
	for n := range get(idleService.Open(t.Context(), slug))(t).Nodes() {
		if slices.Contains(doubt, n.Title) {
			afterwards = append(afterwards, n.Title)
		}
	}
	t.Logf("%d writes acknowledged, %d left in doubt", len(stored), len(doubt))
	wantNotes(t, idle, append(stored, afterwards...)...)
}
