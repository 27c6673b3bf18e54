package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
)

// noteCall reads a note's body or, if it has a token, appends that to it.
type noteCall struct {
	note  int
	token string
}

const contestedNotes = 2

// notesModel is what one process alone would do. An append whose server was
// killed never returns, so it may take effect at any later time or not at all.
var notesModel = porcupine.Model{
	Partition: func(history []porcupine.Operation) [][]porcupine.Operation {
		byNote := make([][]porcupine.Operation, contestedNotes)
		for _, op := range history {
			note := op.Input.(noteCall).note
			byNote[note] = append(byNote[note], op)
		}
		return byNote
	},
	Init: func() any { return "" },
	Step: func(body, input, output any) (bool, any) {
		if token := input.(noteCall).token; token != "" {
			return true, body.(string) + token
		}
		return output == body, body
	},
}

// contest records the calls of several processes on one book.
type contest struct {
	u       *user
	start   time.Time
	mu      sync.Mutex
	history []porcupine.Operation
}

func (c *contest) perform(server *stdioClient, call noteCall) error {
	op := porcupine.Operation{Input: call, Call: int64(time.Since(c.start)), Return: math.MaxInt64}
	tool, argument := "node_get", `"format":"json"`
	if call.token != "" {
		tool, argument = "node_update", fmt.Sprintf(`"append":%q`, call.token)
	}
	text, err := server.call(tool, fmt.Sprintf(`{"node_id":%d,%s}`, call.note+1, argument))
	if err == nil {
		op.Return = int64(time.Since(c.start))
	}
	if call.token == "" {
		var view ledgerView
		if err != nil {
			return err // an unanswered read says nothing
		}
		if err := json.Unmarshal([]byte(text), &view); err != nil {
			return refusal(err.Error())
		}
		op.Output = view.Nodes[0].Body
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.history = append(c.history, op)
	return err
}

// compete makes calls through a server that is killed in the middle of some.
func (c *contest) compete(name int, random *rand.Rand) (err error) {
	const calls, callsPerKill = 60, 20
	var server *stdioClient
	for i := range calls {
		if server == nil {
			if server, err = c.u.startStdio(); err != nil {
				return err
			}
		}
		call := noteCall{note: random.IntN(contestedNotes)}
		if random.IntN(2) == 0 {
			call.token = fmt.Sprintf("<%d.%d>", name, i)
		}
		if process := server.process.Process; i%callsPerKill == callsPerKill/2 {
			time.AfterFunc(time.Duration(random.Int64N(int64(3*time.Millisecond))), func() { _ = process.Kill() })
		}
		if err := c.perform(server, call); err != nil {
			_ = server.close()
			if _, refused := errors.AsType[refusal](err); refused || server.process.ProcessState.Exited() {
				return fmt.Errorf("%w: %s", err, server.logs.String())
			}
			server = nil
		}
	}
	if server != nil {
		_ = server.close()
	}
	return nil
}

// withoutUnseenAppends drops the unanswered appends that no read saw. Such an
// append fits at the very end, so this changes no verdict; it spares the checker a long search.
func withoutUnseenAppends(history []porcupine.Operation) []porcupine.Operation {
	seen := ""
	for _, op := range history {
		if body, isRead := op.Output.(string); isRead {
			seen += body
		}
	}
	return slices.DeleteFunc(history, func(op porcupine.Operation) bool {
		return op.Return == math.MaxInt64 && !strings.Contains(seen, op.Input.(noteCall).token)
	})
}

func TestConcurrentHistoriesAreLinearizable(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		const processes = 4
		calls, rounds := 0, faultRounds(t, 3)
		for round := range rounds {
			slug := fmt.Sprint("contest-", round)
			c := &contest{u: u.with("OUTLINE_MCP_BOOK=" + slug), start: time.Now()}
			c.u.ok("call", "init", `{"slug":"`+slug+`","title":"Contest"}`)
			c.u.ok("call", "node_batch_create", `{"nodes":[{"title":"A"},{"title":"B"}]}`)

			failures := make([]error, processes)
			var all sync.WaitGroup
			for name := range processes {
				random := faultRandom(t, round*processes+name)
				all.Go(func() { failures[name] = c.compete(name, random) })
			}
			all.Wait()
			last := c.u.connect()
			for note := range contestedNotes {
				failures = append(failures, c.perform(last, noteCall{note: note}))
			}
			if err := errors.Join(append(failures, last.close())...); err != nil {
				t.Fatal(err)
			}
			calls += len(c.history)
			if verdict := porcupine.CheckOperationsTimeout(notesModel, withoutUnseenAppends(c.history), 5*time.Minute); verdict != porcupine.Ok {
				t.Fatalf("round %d: the checker's verdict is %s", round, verdict)
			}
		}
		t.Logf("%d histories of %d processes, %d calls in all", rounds, processes, calls)
	})
}

func TestTheCheckerRejectsALostWriteAndAStaleRead(t *testing.T) {
	for body, want := range map[string]bool{"ab": true, "ba": true, "b": false, "": false} {
		history := []porcupine.Operation{
			{Input: noteCall{token: "a"}, Call: 1, Return: 3},
			{Input: noteCall{token: "b"}, Call: 2, Return: 4},
			{Input: noteCall{}, Output: body, Call: 5, Return: 6},
		}
		if got := porcupine.CheckOperations(notesModel, history); got != want {
			t.Errorf("a read of %q was judged %t", body, got)
		}
	}
}
