package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func TestABookOutlivesItsServer(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		const body = `"printf(\"hi\\n\") C:\\new ? % \\u0000 設計 😀\r\n"`
		c := u.connect()
		c.ok("init", `{"slug":"go","title":"Go Rules"}`)
		c.ok("node_create", `{"title":"Style","node_type":"section"}`)
		c.ok("node_create", `{"title":"Naming","body":`+body+`,"properties":{"inject":true}}`)
		c.ok("node_move", `{"node_id":"Naming","action":"move","new_parent":1}`)
		before := c.ok("node_get", `{"node_id":"1-1","format":"json"}`)
		contains(t, before, `"body":`+body)
		if err := c.close(); err != nil {
			t.Fatal(err)
		}

		c = u.connect()
		contains(t, c.refused("toc", `{}`), "No book selected", "go")
		contains(t, c.ok("select_book", `{"book":"go"}`), "  1-1. Naming [inject]", "# Injected Context (1 rules)")
		if after := c.ok("node_get", `{"node_id":"1-1","format":"json"}`); after != before {
			t.Errorf("after a restart:\n%s\nbefore:\n%s", after, before)
		}
	})
}

func TestPipelinedCallsRunInOrderAndAreAllAnswered(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		const writes = 200
		input := "\ufeff" + requestLine(1, "initialize", initializeParams) + "\r\n" + requestLine(2, "tools/call", callParams("init", `{"slug":"b","title":"B"}`))
		for i := 1; i <= writes; i++ {
			input += requestLine(2+i, "tools/call", callParams("node_create", fmt.Sprintf(`{"title":"note %d"}`, i)))
		}
		o := u.run(strings.TrimSuffix(input, "\n"))
		lines := strings.Split(strings.TrimSpace(o.stdout), "\n")
		if o.status != 0 || len(lines) != 2+writes {
			t.Fatalf("status %d, %d replies: %s", o.status, len(lines), o.stderr)
		}
		for i := 1; i <= writes; i++ {
			contains(t, lines[1+i], fmt.Sprintf(`"id":%d,`, 2+i), fmt.Sprintf("Created: %d. note %d (", i, i))
		}
	})
}

func TestProcessesThatStartTogetherLoseNothing(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		const processes, nodes = 8, 50
		work := func(process int) error {
			c, err := u.startStdio("--book", "shared")
			if err != nil {
				return err
			}
			if _, err := c.call("init", `{"slug":"shared","title":"Shared"}`); err != nil && !strings.Contains(err.Error(), "already exists") {
				return err
			}
			for i := range nodes {
				if _, err := c.call("node_create", fmt.Sprintf(`{"title":"p%d n%d"}`, process, i)); err != nil {
					return err
				}
			}
			return c.close()
		}
		failures := make([]error, processes)
		var all sync.WaitGroup
		for process := range processes {
			all.Go(func() { failures[process] = work(process) })
		}
		all.Wait()
		if err := errors.Join(failures...); err != nil {
			t.Fatal(err)
		}

		var toc struct {
			Version int
			Nodes   []struct{ Title string }
		}
		if err := json.Unmarshal([]byte(u.ok("toc", "--book", "shared", "--json")), &toc); err != nil {
			t.Fatal(err)
		}
		titles := map[string]bool{}
		for _, n := range toc.Nodes {
			titles[n.Title] = true
		}
		if want := processes * nodes; len(toc.Nodes) != want || len(titles) != want || toc.Version != want+1 {
			t.Errorf("%d nodes, %d titles at version %d; want %d", len(toc.Nodes), len(titles), toc.Version, want)
		}
	})
}

func TestBadLinesAreAnsweredAndTheServerGoesOn(t *testing.T) {
	huge := strings.Repeat("x", 16<<20)
	input := "not json\n" +
		`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"init","arguments":{"title":"` + huge + `"}}}` + "\n" +
		`{"method":"tools/call","params":{"name":"init","arguments":{"title":"` + huge + `"}},"jsonrpc":"2.0","id":8}` + "\n" +
		requestLine(9, "ping", `{}`)
	o := newUser(t).run(input)
	lines := strings.Split(strings.TrimSpace(o.stdout), "\n")
	if o.status != 0 || len(lines) != 4 {
		t.Fatalf("status %d:\n%.1000s\n%s", o.status, o.stdout, o.stderr)
	}
	contains(t, lines[0], "-32700")
	contains(t, lines[1], `"id":7`, "16 MiB")
	contains(t, lines[2], `"id":8`, "16 MiB")
	contains(t, lines[3], `"id":9`, `"result"`)
}

func TestASignalEndsTheServerCleanly(t *testing.T) {
	c := newUser(t).connect()
	c.ok("shelf", `{}`)
	if err := errors.Join(c.process.Process.Signal(syscall.SIGTERM), c.process.Wait()); err != nil {
		t.Fatal(err)
	}
}
