package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// folderLedger is a ledger in a folder, which a person edits too. Some of its
// writes retitle the section, and so move every file.
type folderLedger struct {
	ledger
	// title is the number in the last title that was acknowledged.
	title     int
	handEdits int
}

func newFolderLedger(t *testing.T) *folderLedger {
	l := &folderLedger{ledger: ledger{u: newUser(t).with("OUTLINE_MCP_BOOK=./notes")}}
	l.u.ok("call", "node_batch_create", `{"nodes":[{"key":"s","title":"Log 0","node_type":"section"},{"parent":"@s","title":"A"},{"parent":"@s","title":"B"},{"parent":"@s","title":"C"}]}`)
	nodes := l.read().Nodes
	l.section, l.pages = nodes[0].ID, []string{nodes[1].ID, nodes[2].ID, nodes[3].ID}
	return l
}

func (l *folderLedger) write(c *stdioClient) error {
	if l.sent%3 != 2 {
		return l.ledger.write(c)
	}
	l.sent++
	_, err := c.call("node_update", fmt.Sprintf(`{"node_id":%q,"title":"Log %d"}`, l.section, l.sent))
	if err == nil {
		l.title = l.sent
	}
	return err
}

// killMidway kills the server a moment after one of its writes has begun on the
// files, and reports whether that write was left unfinished.
func (l *folderLedger) killMidway(delay time.Duration) (unfinished bool) {
	l.u.t.Helper()
	c := l.u.connect()
	if err := l.write(c); err != nil {
		l.u.t.Fatalf("the first write after a kill failed: %v", err)
	}
	journals := func(state string) bool {
		found, _ := filepath.Glob(filepath.Join(l.u.home, "data", "outline-mcp", "folders", "*", "write."+state))
		return len(found) > 0
	}
	go func() {
		for start := time.Now(); !journals("applying") && time.Since(start) < time.Second; {
			time.Sleep(50 * time.Microsecond)
		}
		time.Sleep(delay)
		_ = c.process.Process.Kill()
	}()
	var err error
	for err == nil {
		err = l.write(c)
	}
	if _, refused := errors.AsType[refusal](err); refused {
		l.u.t.Fatal(err)
	}
	_ = c.close()
	return journals("applying")
}

// editByHand adds a line to one of the pages' files, in whatever state a kill left it.
func (l *folderLedger) editByHand(pick func(int) int) {
	pages, _ := filepath.Glob(filepath.Join(l.u.dir, "notes", "Log *", "[ABC].md"))
	page := pages[pick(len(pages))]
	l.handEdits++
	if err := os.WriteFile(page, fmt.Appendf([]byte(readPage(l.u.t, page)), "hand-%d \n", l.handEdits), 0o644); err != nil {
		l.u.t.Fatal(err)
	}
}

// audit checks the book from a new process, and the files.
func (l *folderLedger) audit() {
	t := l.u.t
	t.Helper()
	marks := map[string]int{}
	for _, n := range l.read().Nodes {
		for mark := range strings.FieldsSeq(n.Body) {
			marks[mark]++
		}
	}
	for edit := range l.handEdits {
		mark := fmt.Sprint("hand-", edit+1)
		if marks[mark] != 1 {
			t.Fatalf("the edit %s is in %d nodes", mark, marks[mark])
		}
		delete(marks, mark)
	}
	for mark, count := range marks {
		if count != len(l.pages) {
			t.Fatalf("write %s is in %d nodes: it is torn or doubled", mark, count)
		}
	}
	for _, write := range l.acknowledged {
		if marks[strconv.Itoa(write)] == 0 {
			t.Fatalf("write %d was acknowledged, and is lost", write)
		}
	}
	top, err := os.ReadDir(filepath.Join(l.u.dir, "notes"))
	if err != nil || len(top) != 1 {
		t.Fatalf("the folder holds %v, not one section: %v", top, err)
	}
	if title, _ := strconv.Atoi(strings.TrimPrefix(top[0].Name(), "Log ")); title < l.title {
		t.Fatalf("the title %d was acknowledged, and the folder is %s", l.title, top[0].Name())
	}
}

func TestKillsDuringFolderWritesLoseNothing(t *testing.T) {
	const killsPerBook = 10
	random, kills := faultRandom(t, 2), faultRounds(t, 10)
	unfinished, acknowledged, handEdits := 0, 0, 0
	for done := 0; done < kills; done += killsPerBook {
		l := newFolderLedger(t)
		for kill := range min(killsPerBook, kills-done) {
			// Half of the kills come while files are replaced, and half at any point of the next writes.
			longest := []time.Duration{300 * time.Microsecond, 100 * time.Millisecond}[kill%2]
			if l.killMidway(time.Duration(random.Int64N(int64(longest)))) {
				unfinished++
			}
			if random.IntN(2) == 0 {
				l.editByHand(random.IntN)
			}
			l.audit()
		}
		l.u.ok("doctor")
		acknowledged, handEdits = acknowledged+len(l.acknowledged), handEdits+l.handEdits
	}
	t.Logf("%d kills, %d of them while files were being replaced: %d acknowledged writes and %d hand edits, all found", kills, unfinished, acknowledged, handEdits)
}

func TestFourProcessesWritingOneFolderLoseNothing(t *testing.T) {
	const writers = 4
	u, rounds := newFolderUser(t), min(faultRounds(t, 5), 50)
	var all sync.WaitGroup
	for writer := range writers {
		c := u.connect()
		all.Go(func() {
			for round := range rounds {
				_, updateErr := c.call("node_update", fmt.Sprintf(`{"node_id":"Backups","append":" <%d-%d>"}`, writer, round))
				_, createErr := c.call("node_create", fmt.Sprintf(`{"parent":"Ideas","title":"Same title","body":"<%d-%d>"}`, writer, round))
				if err := errors.Join(updateErr, createErr); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	all.Wait()

	u.dropMirrors()
	marks := map[string]int{}
	for _, mark := range regexp.MustCompile(`<\d+-\d+>`).FindAllString(u.ok("show", "Backups")+u.ok("show", "Ideas", "--depth", "1"), -1) {
		marks[mark]++
	}
	for writer := range writers {
		for round := range rounds {
			if mark := fmt.Sprintf("<%d-%d>", writer, round); marks[mark] != 2 {
				t.Errorf("%s was written twice, and is there %d times", mark, marks[mark])
			}
		}
	}
}
