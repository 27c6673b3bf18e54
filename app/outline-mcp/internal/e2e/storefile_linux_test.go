package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/service"
)

// locksOf counts the file locks that a process holds.
func locksOf(t *testing.T, process *os.Process) (locks int) {
	t.Helper()
	descriptors, err := filepath.Glob(fmt.Sprintf("/proc/%d/fdinfo/*", process.Pid))
	mustDo(t, err)
	for _, descriptor := range descriptors {
		info, _ := os.ReadFile(descriptor) // it may have been closed since
		locks += strings.Count(string(info), "lock:")
	}
	return locks
}

func TestNoToolDropsTheLocksOfTheStoresOwnFile(t *testing.T) {
	u := newUser(t)
	store := filepath.Join(u.dir, "outline.db")
	u = u.with("OUTLINE_MCP_DATABASE_URL=sqlite:"+store, "OUTLINE_MCP_BOOK=team")
	u.writeFile("notes/page.md", "# Page\n")
	mustDo(t, os.Symlink(store+"-shm", filepath.Join(u.dir, "notes", "link.md")), os.Symlink(store+"-shm", filepath.Join(u.dir, "link.go")))
	server := u.connect("--also", "./notes")
	server.ok("init", `{"slug":"team","title":"Team"}`)
	server.ok("node_create", `{"title":"Log"}`)
	server.ok("toc", `{"book":"notes"}`)
	calls := [][2]string{{"import", `{"file_path":"notes"}`}, {"outline", `{"patterns":["."]}`}, {"book_lint", `{"book":"notes"}`}}
	for _, name := range []string{"outline.db", "outline.db-shm", "link.go", "notes/link.md"} {
		calls = append(calls,
			[2]string{"node_update", `{"node_id":"Log","anchors":["` + name + `"]}`},
			[2]string{"import", `{"file_path":"` + name + `","format":"json"}`},
			[2]string{"import", `{"file_path":"` + name + `","format":"markdown"}`},
			[2]string{"outline", `{"patterns":["` + name + `"]}`},
			[2]string{"checklist", `{"output_dir":".","filename":"` + name + `"}`},
		)
	}
	held := locksOf(t, server.process.Process)
	if held < 4 {
		t.Fatalf("the store and the mirror have only %d locks", held)
	}
	for _, call := range calls {
		reply, err := server.call(call[0], call[1])
		if _, refused := errors.AsType[refusal](err); err != nil && !refused {
			t.Fatal(err)
		}
		lacks(t, fmt.Sprint(reply, err), "nknown argument")
		if left := locksOf(t, server.process.Process); left < held {
			t.Fatalf("%s %s left %d of %d locks", call[0], call[1], left, held)
		}
	}
	contains(t, server.refused("import", `{"file_path":"outline.db","format":"json"}`), "a file of the store")

	// Another program that finds no lock removes the log as it closes the file.
	inStore(t, "sqlite:"+store, func(service.Store) {})
	for range 20 {
		server.ok("node_update", `{"node_id":"Log","append":"§"}`)
	}
	mustDo(t, server.process.Process.Kill())
	contains(t, u.ok("show", "Log"), strings.Repeat("§", 20))
}

func TestNoExportTakesTheNameOfTheStoresLog(t *testing.T) {
	u := newUser(t)
	u = u.with("OUTLINE_MCP_DATABASE_URL=sqlite:"+filepath.Join(u.dir, "outline.db"), "OUTLINE_MCP_BOOK=team")
	server := u.connect()
	server.ok("init", `{"slug":"team","title":"Team"}`)
	server.ok("node_create", `{"title":"Kept"}`)
	for _, name := range []string{"outline.db-wal", "outline.db-shm", "outline.db-journal", "outline.db-mark"} {
		contains(t, server.refused("dump", `{"output_dir":".","filename":"`+name+`"}`), "a file of the store")
		contains(t, u.fails(1, "export", "--format", "json", "--out", name), "a file of the store")
	}
	u.ok("export", "--format", "json", "--out", "other-journal")
	mustDo(t, server.process.Process.Kill())
	contains(t, u.ok("toc"), "Kept")
}

func TestABackupPutOverALiveStoreStaysWhole(t *testing.T) {
	copyOver := func(backup, store string) error {
		content, err := os.ReadFile(backup)
		return errors.Join(err, os.WriteFile(store, content, 0o600))
	}
	for how, restore := range map[string]func(backup, store string) error{"moved": os.Rename, "copied": copyOver} {
		for _, then := range []string{"asked", "stopped", "killed"} {
			t.Run(how+" and "+then, func(t *testing.T) {
				u := newUser(t).with("OUTLINE_MCP_BOOK=team")
				server, backup := u.serveHTTP(), filepath.Join(u.dir, "backup.db")
				c := server.client("").initialized()
				c.ok("init", `{"slug":"team","title":"Team"}`)
				c.ok("node_create", `{"title":"Backed up"}`)
				u.ok("copy", "--to", "sqlite:"+backup)
				for i := range 10 {
					c.ok("node_create", fmt.Sprintf(`{"title":"Later %d","body":"%s"}`, i, strings.Repeat("text ", 2000)))
				}
				mustDo(t, restore(backup, u.embeddedStore()))
				if then == "asked" {
					c.refused("node_create", `{"title":"Lost"}`)
					c.refused("toc", `{}`)
					server.await("replaced while in use. Restart")
					c.get("/healthz", http.StatusServiceUnavailable)
				}
				if then == "killed" {
					mustDo(t, server.process.Process.Kill())
				} else {
					server.terminate()
				}
				_ = server.process.Wait()

				toc := u.ok("toc")
				contains(t, toc, "Backed up")
				lacks(t, toc, "Later", "Lost")
				u.ok("call", "node_create", `{"title":"After the restore"}`)
				u.ok("doctor")
			})
		}
	}
}
