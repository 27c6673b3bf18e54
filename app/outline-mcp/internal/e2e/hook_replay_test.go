package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const totalSource = "package billing\n\nfunc Total(price, count int) int {\n\treturn price * count\n}\n"

// shopTexts are what the hook may give in the project of newShop, by a short name.
var shopTexts = [][2]string{
	{"rule", "Every change needs one approval."},
	{"agents", "Run the linter before each commit."},
	{"note", "Refunds of cancelled orders go back to the original card."},
	{"scoped", "Amounts are whole cents, never floats."},
	{"anchored", "Total leaves out shipping on purpose."},
	{"drift", "node_verify"},
}

// newShop returns a user in the project that scripts/clients records its events in.
func newShop(t *testing.T) *user {
	t.Helper()
	u := newUser(t)
	u.writeFile("billing/total.go", totalSource)
	u.writeFile("AGENTS.md", "# Agents\n\n"+shopTexts[1][1]+"\n")
	u.writeFile(".outline-book", "shop\n./AGENTS.md\n")
	u.ok("call", "init", `{"slug":"shop","title":"Shop"}`)
	for _, fields := range []string{
		`"title":"Reviews","body":"` + shopTexts[0][1] + `","properties":{"inject":"true"}`,
		`"title":"Refunds","body":"` + shopTexts[2][1] + `"`,
		`"title":"Money","body":"` + shopTexts[3][1] + `","properties":{"applies_to":"billing/**"}`,
		`"title":"Shipping","body":"` + shopTexts[4][1] + `","anchors":["billing/total.go#Total"]`,
	} {
		u.ok("call", "node_create", "{"+fields+"}")
	}
	return u
}

// hookReply has the fields of every client's format.
type hookReply struct {
	Nested struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	} `json:"hookSpecificOutput"`
	Snake  string `json:"additional_context"`
	Camel  string `json:"additionalContext"`
	Prompt string `json:"modifiedTransformedPrompt"`
}

// textForModel returns what a client would take from the hook's reply to an event.
func textForModel(t *testing.T, client, event, output string) string {
	t.Helper()
	if output == "" {
		return ""
	}
	var reply hookReply
	var sent struct {
		Name              string `json:"hook_event_name"`
		TransformedPrompt string
	}
	decoder := json.NewDecoder(strings.NewReader(output))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&reply) != nil || json.Unmarshal([]byte(event), &sent) != nil {
		t.Fatalf("%s is no reply to %s", output, event)
	}
	switch {
	case client == "cursor":
		return reply.Snake
	case sent.TransformedPrompt != "" && strings.HasPrefix(reply.Prompt, sent.TransformedPrompt+"\n"):
		return reply.Prompt
	case sent.Name == "":
		return reply.Camel
	case reply.Nested.Event != sent.Name:
		t.Errorf("the reply to %s names the event %q", sent.Name, reply.Nested.Event)
	}
	return reply.Nested.Context
}

func TestRecordedEventsGetTheirNotes(t *testing.T) {
	const read = "scoped anchored"
	// One entry for each event in the client's file. Only Gemini does not load AGENTS.md by itself.
	for client, replies := range map[string][]string{
		"claude-code": {
			"rule", "note", read, "drift",
			"", "", "", // resumed
			"", "rule", "", "", read, // compacted
			"rule", "", "rule", read, read, "", // with a subagent
		},
		"codex": {
			"rule", "note", read, "drift",
			"", "", "", // resumed
			"rule", "", "rule", read, read, // with a subagent
		},
		"gemini": {
			"rule agents", "note", read, "drift",
			"rule agents", "", // resumed
			"rule agents", "", "", "rule agents " + read, "", read, // with a subagent
		},
		"cursor": {
			"rule", "", read, "drift", "",
			"", "rule " + read, // compacted
		},
		"vscode": {
			"rule", "note", read, "drift", "",
			"", "rule " + read, // compacted
			"rule",       // a subagent
			"rule", read, // the Local engine
		},
	} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			u := newShop(t)
			recorded := readPage(t, filepath.Join("testdata", "hooks", client+".jsonl"))
			events := slices.Collect(strings.Lines(strings.ReplaceAll(recorded, "/home/kim", u.home)))
			if len(events) != len(replies) {
				t.Fatalf("there are %d events for %d replies", len(events), len(replies))
			}
			elsewhere := *u
			elsewhere.dir = u.home // the project must come from the event
			for i, event := range events {
				if replies[i] == "drift" {
					u.writeFile("billing/total.go", strings.Replace(totalSource, "price * count", "price*count + 1", 1))
				}
				o := elsewhere.run(event, "hook", client)
				text := textForModel(t, client, event, o.stdout)
				if got := shopTextsIn(text); got != replies[i] || o.status != 0 || o.stderr != "" || got == "" && o.stdout != "" {
					t.Errorf("event %d gave %q, want %q:\n%s%+v", i+1, got, replies[i], event, o)
				}
			}
		})
	}
}

// shopTextsIn names each text as often as it occurs.
func shopTextsIn(text string) string {
	var names []string
	for _, known := range shopTexts {
		names = append(names, slices.Repeat(known[:1], strings.Count(text, known[1]))...)
	}
	return strings.Join(names, " ")
}

// claudeEvent runs the hook for an event of Claude Code, which must end with status 0.
func (u *user) claudeEvent(session, fields string, options ...string) outcome {
	u.t.Helper()
	event := fmt.Sprintf(`{"session_id":%q,"cwd":%q,%s}`, session, u.dir, fields)
	o := u.run(event, append([]string{"hook", "claude-code"}, options...)...)
	if o.status != 0 {
		u.t.Errorf("%s: %+v", event, o)
	}
	return o
}
