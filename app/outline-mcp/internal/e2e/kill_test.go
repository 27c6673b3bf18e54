package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

func numberFromEnv(t *testing.T, name string, otherwise int) int {
	t.Helper()
	text := os.Getenv(name)
	if text == "" {
		return otherwise
	}
	number, err := strconv.Atoi(text)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return number
}

// faultRounds is how long a fault test runs: briefly, unless scripts/faults asks for more.
func faultRounds(t *testing.T, short int) int {
	t.Helper()
	return numberFromEnv(t, "OUTLINE_MCP_TEST_ROUNDS", short)
}

func faultRandom(t *testing.T, stream int) *rand.Rand {
	t.Helper()
	return rand.New(rand.NewPCG(uint64(numberFromEnv(t, "OUTLINE_MCP_TEST_SEED", 1)), uint64(stream)))
}

// ledger is a book in which every write leaves its own number in three nodes.
type ledger struct {
	u            *user
	section      string
	pages        []string
	sent         int
	acknowledged []int
}

type ledgerView struct {
	Version int
	Nodes   []struct{ ID, Body string }
}

func (l *ledger) read() (view ledgerView) {
	l.u.t.Helper()
	if err := json.Unmarshal([]byte(l.u.ok("show", "1", "--depth", "1", "--json")), &view); err != nil {
		l.u.t.Fatal(err)
	}
	return view
}

func newLedger(u *user, slug string) *ledger {
	l := &ledger{u: u.with("OUTLINE_MCP_BOOK=" + slug)}
	l.u.ok("call", "init", `{"slug":"`+slug+`","title":"Ledger"}`)
	l.u.ok("call", "node_batch_create", `{"nodes":[{"key":"s","title":"Log"},{"parent":"@s","title":"A"},{"parent":"@s","title":"B"},{"parent":"@s","title":"C"}]}`)
	nodes := l.read().Nodes
	l.section, l.pages = nodes[0].ID, []string{nodes[1].ID, nodes[2].ID, nodes[3].ID}
	return l
}

// write sends the next write: three new nodes, or an addition to each page.
func (l *ledger) write(c *stdioClient) error {
	l.sent++
	tool, list := "node_batch_update", "updates"
	var items []string
	for _, page := range l.pages {
		item := fmt.Sprintf(`{"node_id":%q,"append":"%d "}`, page, l.sent)
		if l.sent%2 == 0 {
			tool, list = "node_batch_create", "nodes"
			item = fmt.Sprintf(`{"parent":%q,"title":"Entry","body":"%d%s"}`, l.section, l.sent, strings.Repeat(" ", l.sent%7*700))
		}
		items = append(items, item)
	}
	_, err := c.call(tool, fmt.Sprintf(`{%q:[%s]}`, list, strings.Join(items, ",")))
	if err == nil {
		l.acknowledged = append(l.acknowledged, l.sent)
	}
	return err
}

// audit checks the book from a new process, and returns how many writes it holds.
func (l *ledger) audit() int {
	l.u.t.Helper()
	view, marks := l.read(), map[string]int{}
	for _, n := range view.Nodes {
		for mark := range strings.FieldsSeq(n.Body) {
			marks[mark]++
		}
	}
	for mark, count := range marks {
		if count != len(l.pages) {
			l.u.t.Fatalf("write %s is in %d nodes: it is torn or doubled", mark, count)
		}
	}
	for _, write := range l.acknowledged {
		if marks[strconv.Itoa(write)] == 0 {
			l.u.t.Fatalf("write %d was acknowledged, and is lost", write)
		}
	}
	if view.Version != 2+len(marks) {
		l.u.t.Fatalf("%d writes made version %d", len(marks), view.Version)
	}
	return len(marks)
}

// killDuringWrites writes without pause, and kills the server after a delay.
func (l *ledger) killDuringWrites(delay time.Duration) {
	l.u.t.Helper()
	c := l.u.connect()
	if err := l.write(c); err != nil {
		l.u.t.Fatalf("the first write after a kill failed: %v", err)
	}
	time.AfterFunc(delay, func() { _ = c.process.Process.Kill() })
	var err error
	for err == nil {
		err = l.write(c)
	}
	if _, refused := errors.AsType[refusal](err); refused {
		l.u.t.Fatal(err)
	}
	if _ = c.close(); c.process.ProcessState.Exited() {
		l.u.t.Fatalf("the server ended by itself: %s", c.logs.String())
	}
}

func TestKilledServersLoseNothing(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		const killsPerBook = 25
		random, kills := faultRandom(t, 0), faultRounds(t, 15)
		acknowledged, stored := 0, 0
		for done := 0; done < kills; done += killsPerBook {
			l := newLedger(u, fmt.Sprint("ledger-", done))
			for range min(killsPerBook, kills-done) {
				l.killDuringWrites(time.Duration(random.Int64N(int64(30 * time.Millisecond))))
				l.audit()
			}
			writes := l.audit()
			contains(t, l.u.ok("call", "book_delete", fmt.Sprintf(`{"slug":"ledger-%d","dry_run":true}`, done)), fmt.Sprintf(" %d history entries", 4+3*writes))
			u.ok("doctor")
			acknowledged, stored = acknowledged+len(l.acknowledged), stored+writes
		}
		t.Logf("%d kills: %d writes acknowledged and all found; %d more landed whole, unacknowledged", kills, acknowledged, stored-acknowledged)
	})
}

func TestAServerKilledWhileCreatingItsStoreLeavesAUsableOne(t *testing.T) {
	random := faultRandom(t, 1)
	for cutShort, tries := 0, 0; cutShort < faultRounds(t, 10); tries++ {
		if tries > 20*faultRounds(t, 10) {
			t.Fatalf("only %d of %d kills came before the work was done", cutShort, tries)
		}
		u := newUser(t)
		first := u.command("call", "init", `{"slug":"first","title":"First"}`)
		if err := first.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- first.Wait() }()
		for len(ended) == 0 {
			if _, err := os.Stat(u.embeddedStore()); err == nil {
				break
			}
		}
		time.Sleep(time.Duration(random.Int64N(int64(5 * time.Millisecond))))
		_ = first.Process.Kill()
		if <-ended != nil {
			cutShort++
		}

		u.ok("call", "init", `{"slug":"second","title":"Second"}`)
		u.ok("doctor")
	}
}
