package hook

import (
	"slices"
	"strings"
)

// Client is a coding client that runs hooks.
type Client struct {
	// Name is the client's name on the command line.
	Name    string
	aliases []string
	events  []Subscription
	// loads reports whether the client gives a file of the project to the model by itself.
	loads func(p workplace, file string) bool
	// personalFiles, unless nil, returns the user's files that it gives in every project.
	personalFiles func() []string
	// forgetsOnResume marks a client that resumes a conversation without the context of its start.
	forgetsOnResume bool
	// subagentTool is set for a client whose events do not say that they are a subagent's.
	// Those between the start and the end of this tool are.
	subagentTool string
}

// Subscription is one of a client's events that the hook answers.
type Subscription struct {
	// Event is the client's name for it.
	Event string
	// Matcher narrows the event, in the client's syntax. Empty means always.
	Matcher string
	kind    kind
	reply   replyFormat
	// implied marks an event that arrives without being asked for by this name.
	implied bool
}

// kind is what an event means, whichever client sent it.
type kind int

const (
	ignored kind = iota
	sessionStart
	subagentStart
	promptSent
	toolUsed
	// compacting comes before a compaction, in clients that add no context after one.
	compacting
	// delegating and delegated come before and after a Client.subagentTool.
	delegating
	delegated
)

var clients = []Client{
	{Name: "claude-code", aliases: []string{"claude"}, loads: claudeLoads, personalFiles: claudePersonalFiles, events: []Subscription{
		{Event: "SessionStart", kind: sessionStart, reply: nestedContext},
		{Event: "SubagentStart", kind: subagentStart, reply: nestedContext},
		{Event: "UserPromptSubmit", kind: promptSent, reply: nestedContext},
		{Event: "PostToolUse", Matcher: "Read|Edit|MultiEdit|Write|NotebookEdit|Grep|Bash|PowerShell", kind: toolUsed, reply: nestedContext},
	}},
	{Name: "codex", loads: codexLoads, personalFiles: codexPersonalFiles, events: []Subscription{
		{Event: "SessionStart", kind: sessionStart, reply: nestedContext},
		{Event: "SubagentStart", kind: subagentStart, reply: nestedContext},
		{Event: "UserPromptSubmit", kind: promptSent, reply: nestedContext},
		{Event: "PostToolUse", Matcher: "Bash|apply_patch", kind: toolUsed, reply: nestedContext},
	}},
	{Name: "gemini", aliases: []string{"geminicli"}, loads: geminiLoads, personalFiles: geminiPersonalFiles, forgetsOnResume: true, subagentTool: "invoke_agent", events: []Subscription{
		{Event: "SessionStart", kind: sessionStart, reply: nestedContext},
		{Event: "BeforeAgent", kind: promptSent, reply: nestedContext},
		{Event: "BeforeTool", Matcher: "invoke_agent", kind: delegating},
		{Event: "AfterTool", Matcher: "read_file|read_many_files|write_file|replace|run_shell_command|invoke_agent", kind: toolUsed, reply: nestedContext},
		{Event: "PreCompress", Matcher: "manual", kind: compacting},
	}},
	{Name: "cursor", loads: cursorLoads, events: []Subscription{
		{Event: "sessionStart", kind: sessionStart, reply: snakeContext},
		{Event: "postToolUse", Matcher: "Read|Write|Delete|Grep|Shell", kind: toolUsed, reply: snakeContext},
		{Event: "preCompact", kind: compacting},
	}},
	{Name: "vscode", aliases: []string{"code", "copilot"}, loads: vscodeLoads, events: []Subscription{
		{Event: "sessionStart", kind: sessionStart, reply: camelContext},
		{Event: "subagentStart", kind: subagentStart, reply: camelContext},
		{Event: "userPromptTransformed", kind: promptSent, reply: longerPrompt},
		{Event: "postToolUse", kind: toolUsed, reply: camelContext},
		{Event: "preCompact", kind: compacting},
		// The editor's Local engine reads the same file, and renames the events.
		{Event: "SessionStart", kind: sessionStart, reply: nestedContext, implied: true},
		{Event: "SubagentStart", kind: subagentStart, reply: nestedContext, implied: true},
		{Event: "PostToolUse", kind: toolUsed, reply: nestedContext, implied: true},
		{Event: "PreCompact", kind: compacting, implied: true},
	}},
}

// Clients returns every client.
func Clients() []Client { return slices.Clone(clients) }

// FindClient returns the client of that name, however it is spaced and capitalised.
func FindClient(name string) (Client, bool) {
	squeeze := strings.NewReplacer("-", "", "_", "", " ", "").Replace
	name = squeeze(strings.ToLower(name))
	for _, c := range clients {
		if squeeze(c.Name) == name || slices.Contains(c.aliases, name) {
			return c, true
		}
	}
	return Client{}, false
}

// Subscriptions returns the events that the client's settings must send to the hook.
func (c Client) Subscriptions() []Subscription {
	return slices.DeleteFunc(slices.Clone(c.events), func(s Subscription) bool { return s.implied })
}

// subscription returns the entry for an event, or one of the kind ignored.
func (c Client) subscription(event string) Subscription {
	for _, s := range c.events {
		if s.Event == event {
			return s
		}
	}
	return Subscription{Event: event}
}

// forgetsAt reports whether a start for this reason leaves the model without what it was given.
func (c Client) forgetsAt(source string) bool {
	return source == "compact" || source == "clear" || source == "resume" && c.forgetsOnResume
}
