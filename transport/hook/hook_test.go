package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
)

// testProject is a book with no store.
type testProject struct {
	t     testing.TB
	root  string
	state string
	book  *book.Book
	// before, unless nil, runs ahead of each delivery and may fail it.
	before func(context.Context) error
}

func newProject(t testing.TB) *testProject {
	t.Helper()
	b, err := book.New("team", "Team", book.DefaultDepth)
	if err != nil {
		t.Fatal(err)
	}
	return &testProject{t: t, root: t.TempDir(), state: filepath.Join(t.TempDir(), "state"), book: b}
}

var (
	alwaysOn = map[string]string{"inject": "true"}
	forGo    = map[string]string{"applies_to": "*.go"}
)

func (p *testProject) add(title, body string, properties map[string]string) {
	p.t.Helper()
	edit := p.book.Edit(book.Actor{Name: "kim"}, 1)
	_, err := edit.Create(book.Root, book.Last, book.NewNode{Title: title, Body: body, Properties: properties})
	if err == nil {
		p.book, _, err = edit.Finish()
	}
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *testProject) Root() string { return p.root }

func (p *testProject) Close() error { return nil }

func (p *testProject) Files(paths ...string) (files []delivery.File) {
	for _, path := range paths {
		if relative, inside := within(p.root, path); inside {
			files = append(files, delivery.File{Path: relative})
		}
	}
	return files
}

func (p *testProject) Deliver(ctx context.Context, r delivery.Request, _ func(string) bool) (delivery.Result, error) {
	if p.before != nil {
		if err := p.before(ctx); err != nil {
			return delivery.Result{}, err
		}
	}
	r.Books = []*book.Book{p.book}
	return delivery.Deliver(ctx, r), nil
}

func (p *testProject) hook(name string) Hook {
	client, _ := FindClient(name)
	return Hook{Client: client, StateDir: p.state, Find: func(string) (Project, error) { return p, nil }}
}

// The fields of some events of Claude Code.
const (
	start  = `"hook_event_name":"SessionStart"`
	prompt = `"hook_event_name":"UserPromptSubmit","prompt":"hello"`
	readGo = `"hook_event_name":"PostToolUse","tool_name":"Read","tool_input":{"file_path":"a.go"}`
)

// try returns the hook's output for an event of one conversation.
func (p *testProject) try(client, fields string) (string, error) {
	var output strings.Builder
	event := fmt.Sprintf(`{"session_id":"one","cwd":%q,%s}`, p.root, fields)
	err := p.hook(client).Run(context.Background(), strings.NewReader(event), &output)
	return output.String(), err
}

// expect fails unless the reply to an event of Claude Code has the text. For no text there must be no reply.
func (p *testProject) expect(fields, text string) string {
	p.t.Helper()
	output, err := p.try("claude-code", fields)
	if err != nil || !strings.Contains(output, text) || text == "" && output != "" {
		p.t.Errorf("%s gave %q (%v), want %q", fields, output, err, text)
	}
	return output
}

func TestANoteThatChangesBackComesAgain(t *testing.T) {
	for name, c := range map[string]struct {
		properties map[string]string
		event      string
	}{"always on": {alwaysOn, prompt}, "scoped": {forGo, readGo}} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.expect(start, "Book: team")
			p.add("Packages", "Use npm.", c.properties)
			onMain := p.book
			edit := onMain.Edit(book.Actor{Name: "kim"}, 2)
			_, updateErr := edit.Update(onMain.Child(book.Root, 0).ID, book.Patch{Body: new("Use pnpm.")})
			onBranch, _, err := edit.Finish()
			if err != nil || updateErr != nil {
				t.Fatal(err, updateErr)
			}
			for _, checkout := range []*book.Book{onMain, onBranch, onMain, onBranch} {
				p.book = checkout
				p.expect(c.event, checkout.Child(book.Root, 0).Body)
				p.expect(c.event, "")
			}
		})
	}
}

func TestASessionThatMovesIsToldThatItsToolsStayBehind(t *testing.T) {
	const warning = "in which this session began"
	p := newProject(t)
	p.add("Tabs", "Use tabs.", forGo)
	if output := p.expect(start, "Book: team"); strings.Contains(output, warning) {
		t.Errorf("the start has %q", output)
	}
	p.root = filepath.Join(p.root, "work tree")
	p.expect(prompt, "")
	p.expect(readGo, "--as-model --project '"+p.root+"'")
	p.add("Errors", "Wrap errors.", forGo)
	if output := p.expect(readGo, "Wrap errors."); strings.Contains(output, warning) {
		t.Errorf("warned twice: %q", output)
	}
	p.expect(readGo+`,"agent_id":"helper"`, warning)
	p.expect(start+`,"source":"compact"`, warning)

	// A client that is started anew starts its server anew.
	p.expect(start+`,"source":"resume"`, "")
	if output := p.expect(readGo+`,"agent_id":"another"`, "Use tabs."); strings.Contains(output, warning) {
		t.Errorf("warned after a restart: %q", output)
	}
}

func TestANoteComesOnceUntilTheContextIsLost(t *testing.T) {
	p := newProject(t)
	p.add("Reviews", "One approval.", alwaysOn)
	p.add("Errors", "Wrap them.", forGo)
	for _, source := range []string{"startup", "compact", "clear"} {
		p.expect(start+`,"source":"`+source+`"`, "One approval.")
		p.expect(readGo, "Wrap them.")
		p.expect(readGo, "")
		p.expect(prompt, "")
		p.expect(start+`,"source":"resume"`, "")
	}
	p.expect(readGo+`,"agent_id":"helper"`, "Wrap them.")
	p.expect(readGo+`,"agent_id":"helper"`, "")
}

func TestGeminisSubagentsCountApart(t *testing.T) {
	const (
		begin  = `"hook_event_name":"BeforeTool","tool_name":"invoke_agent"`
		end    = `"hook_event_name":"AfterTool","tool_name":"invoke_agent"`
		read   = `"hook_event_name":"AfterTool","tool_name":"read_file","tool_input":{"file_path":"a.go"}`
		prompt = `"hook_event_name":"BeforeAgent","prompt":"hello"`
	)
	p := newProject(t)
	p.add("Reviews", "One approval.", alwaysOn)
	p.add("Errors", "Wrap them.", forGo)
	for i, step := range []struct {
		fields       string
		rule, scoped bool
	}{
		{start, true, false}, {begin, false, false}, {read, true, true}, {read, false, false}, {end, false, false},
		{begin, false, false}, {read, true, true}, {prompt, false, false}, {read, false, true},
		{`"hook_event_name":"PreCompress","trigger":"auto"`, false, false}, {prompt, false, false},
		{`"hook_event_name":"PreCompress","trigger":"manual"`, false, false}, {prompt, true, false},
	} {
		output, err := p.try("gemini", step.fields)
		if err != nil || strings.Contains(output, "One approval.") != step.rule || strings.Contains(output, "Wrap them.") != step.scoped {
			t.Errorf("step %d, %+v, gave %q (%v)", i, step, output, err)
		}
	}
}

func TestARuleAddedMeanwhileComesWithTheNextEvent(t *testing.T) {
	p := newProject(t)
	p.add("Reviews", "One approval.", alwaysOn)
	p.expect(prompt, "") // the hook has not seen this conversation start
	p.expect(start, "One approval.")
	p.add("Deploys", "From main.", alwaysOn)
	if output := p.expect(prompt, "From main."); strings.Contains(output, "Reviews") {
		t.Errorf("the earlier rule or the contents came again: %s", output)
	}
	p.expect(prompt, "")
}

func TestRulesBeyondOneReplyFollowInTheNext(t *testing.T) {
	for name, text := range map[string]string{"plain": "word ", "Japanese": "規則です。", "emoji": "🙂", "escaped": "\"\\\t<\n"} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			const rules = 40
			for i := range rules {
				p.add(fmt.Sprint("Rule ", i), strings.Repeat(text, 500/len(text))+fmt.Sprintf("end %d.", i), alwaysOn)
			}
			p.add("Too long", strings.Repeat("word ", 3000), alwaysOn)
			all := ""
			for _, fields := range []string{start, prompt, readGo, prompt, prompt, prompt, prompt} {
				output, err := p.try("claude-code", fields)
				if err != nil || len(output) >= 10_000 {
					t.Fatalf("%d bytes, %v", len(output), err)
				}
				all += output
			}
			for i := range rules {
				if times := strings.Count(all, fmt.Sprintf("end %d.", i)); times != 1 {
					t.Errorf("rule %d came %d times", i, times)
				}
			}
			if !strings.Contains(all, "Too long") {
				t.Error("the rule that fits no reply was not named")
			}
			p.expect(prompt, "")
		})
	}
}

func TestParallelToolCallsGetANoteOnce(t *testing.T) {
	p := newProject(t)
	p.add("Errors", "Wrap them.", forGo)
	outputs := make([]string, 8)
	var calls sync.WaitGroup
	for i := range outputs {
		calls.Go(func() { outputs[i], _ = p.try("claude-code", readGo) })
	}
	calls.Wait()
	if times := strings.Count(strings.Join(outputs, ""), "Wrap them."); times != 1 {
		t.Errorf("it came %d times", times)
	}
}

func TestAFailedStartSaysSoAndIsMadeGood(t *testing.T) {
	for name, failure := range map[string]func(context.Context) error{
		"refused":        func(context.Context) error { return errors.New("connection\nrefused") },
		"internal error": func(context.Context) error { panic("a bug") },
	} {
		p := newProject(t)
		p.add("Reviews", "One approval.", alwaysOn)
		p.before = failure
		output, err := p.try("claude-code", start)
		if err == nil || !strings.Contains(output, "rules are missing") || !strings.Contains(output, name) || strings.Contains(output, `\n`) {
			t.Errorf("the start gave %q (%v)", output, err)
		}
		if output, err := p.try("claude-code", prompt); err == nil || output != "" {
			t.Errorf("the prompt gave %q (%v)", output, err)
		}
		p.before = nil
		p.expect(prompt, "One approval.")
	}
}

func TestAHookGivesUpAfterThreeSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newProject(t)
		p.add("Reviews", "One approval.", alwaysOn)
		p.before = func(context.Context) error {
			time.Sleep(time.Minute) // deaf to its context
			return nil
		}
		began := time.Now()
		output, err := p.try("claude-code", start)
		if took := time.Since(began); took != 3*time.Second || err == nil || !strings.Contains(output, "rules are missing") {
			t.Errorf("after %v it gave %q (%v)", took, output, err)
		}
		time.Sleep(time.Hour)
		synctest.Wait() // for the answer that came too late
		p.before = nil
		p.expect(prompt, "One approval.") // what came too late does not count as given

		silent, client := io.Pipe()
		defer client.Close()
		began = time.Now()
		if err := p.hook("codex").Run(t.Context(), silent, io.Discard); err == nil || time.Since(began) != 3*time.Second {
			t.Errorf("without an event it waited %v (%v)", time.Since(began), err)
		}
	})
}

func TestNotesComeEvenIfNothingCanBeRemembered(t *testing.T) {
	p := newProject(t)
	p.add("Reviews", "One approval.", alwaysOn)
	writeFile(t, p.state, "a file in the folder's place")
	if output, err := p.try("claude-code", start); err == nil || !strings.Contains(output, "One approval.") || strings.Contains(output, "missing") {
		t.Errorf("got %q (%v)", output, err)
	}
}

func TestALedgerHoldsNoTextAndEndsAfterAMonth(t *testing.T) {
	p := newProject(t)
	p.add("Reviews", "One approval.", alwaysOn)
	p.expect(start, "One approval.")
	old, _ := filepath.Glob(filepath.Join(p.state, "*"))
	then := time.Now().Add(-ledgerLife - day)
	for _, path := range old {
		if content := readText(path); strings.Contains(content, "approval") || strings.Contains(content, "Reviews") {
			t.Errorf("%s holds %q", path, content)
		}
		if err := os.Chtimes(path, then, then); err != nil {
			t.Fatal(err)
		}
	}
	p.expect(start+`,"session_id":"two"`, "One approval.")
	if now, _ := filepath.Glob(filepath.Join(p.state, "*")); len(now) != len(old) {
		t.Errorf("the files were %q, and are %q", old, now)
	}
}

func TestAClientThatRunsClaudesHooksGetsItsOwnFormat(t *testing.T) {
	for fields, key := range map[string]string{
		`"hook_event_name":"sessionStart","cursor_version":"3"`: `{"additional_context":`,
		`"sessionId":"two","source":"new"`:                      `{"additionalContext":`,
	} {
		p := newProject(t)
		p.add("Reviews", "One approval.", alwaysOn)
		p.expect(fields, key)
	}
}

func FuzzHookEvents(f *testing.F) {
	for _, fields := range []string{
		start, prompt, readGo, start + `,"source":"compact"`, `"hook_event_name":"SubagentStart","agent_id":"a"`,
		`"hook_event_name":"BeforeAgent","prompt":"<hook_context>x</hook_context> wrap errors"`,
		`"hook_event_name":"PreCompress","trigger":"manual"`,
		`"hook_event_name":"postToolUse","cursor_version":"3","workspace_roots":["/c:/x"],"tool_name":"Shell","tool_input":{"command":"cat a.go"}`,
		`"sessionId":"s","toolName":"view","toolArgs":"{\"path\":\"a.go\"}"`, `"sessionId":"s","transformedPrompt":"wrap errors"`,
		`"hook_event_name":"PostToolUse","tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Update File: a.go\n"}`,
	} {
		f.Add("{" + fields + "}")
	}
	p := newProject(f)
	p.state = ""
	p.root, _ = os.Getwd() // an event without cwd is from here
	p.add("Reviews", strings.Repeat(`"One" approval. `, 400), alwaysOn)
	p.add("Errors", strings.Repeat("Wrap errors.\n", 500), forGo)
	f.Fuzz(func(t *testing.T, event string) {
		if strings.ContainsAny(event, "*?") && !strings.Contains(event, "*** ") {
			t.Skip("a glob may walk the machine")
		}
		for _, client := range Clients() {
			var output strings.Builder
			err := p.hook(client.Name).Run(t.Context(), strings.NewReader(event), &output)
			if err != nil && strings.Contains(err.Error(), "internal error") {
				t.Error(err)
			}
			if reply := output.String(); len(reply) >= 10_000 || reply != "" && !json.Valid([]byte(reply)) {
				t.Errorf("%s got %d bytes: %.200q", client.Name, len(reply), reply)
			}
		}
	})
}
