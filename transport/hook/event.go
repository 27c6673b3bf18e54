package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/textfile"
	"github.com/outlinemcp/outline-mcp/transport/hook/internal/touched"
)

// maxEventBytes bounds an event, which may hold a tool's whole result.
const maxEventBytes = 64 << 20

// event is what a client reported, in terms common to all clients.
type event struct {
	Subscription
	client Client
	// session is shared by a conversation and its subagents.
	session string
	// launched says that the client has just started, and its servers with it.
	launched bool
	// conversation is empty if the event does not say whose context it is about.
	conversation string
	// forgotten says that the model no longer has what it was given before.
	forgotten bool
	// dir is the absolute path of a folder in the project.
	dir               string
	prompt            string
	transformedPrompt string
	files             touched.Files
}

func (e event) isStart() bool { return e.kind == sessionStart || e.kind == subagentStart }

// wireEvent has the fields of every client's events. Their names do not clash.
type wireEvent struct {
	Name           string          `json:"hook_event_name"`
	SessionID      string          `json:"session_id"`
	AgentID        string          `json:"agent_id"`
	Cwd            string          `json:"cwd"`
	Source         string          `json:"source"`
	Trigger        string          `json:"trigger"`
	Prompt         string          `json:"prompt"`
	Tool           string          `json:"tool_name"`
	ToolInput      json.RawMessage `json:"tool_input"`
	ConversationID string          `json:"conversation_id"`
	CursorVersion  string          `json:"cursor_version"`
	WorkspaceRoots []string        `json:"workspace_roots"`

	CamelName         string          `json:"hookEventName"`
	CamelSessionID    string          `json:"sessionId"`
	CamelTool         string          `json:"toolName"`
	CamelToolArgs     json.RawMessage `json:"toolArgs"`
	AgentName         string          `json:"agentName"`
	TransformedPrompt string          `json:"transformedPrompt"`
}

// readEvent reads one event. It does not wait for the input to be closed.
func readEvent(client Client, input io.Reader) (event, error) {
	var w wireEvent
	if err := json.NewDecoder(textfile.NewReader(io.LimitReader(input, maxEventBytes))).Decode(&w); err != nil {
		return event{}, fmt.Errorf("the input is not an event of %s: %w", client.Name, err)
	}
	client = w.sender(client)
	e := event{
		Subscription: client.subscription(w.name()), client: client,
		prompt: usersWords(cmp.Or(w.Prompt, w.TransformedPrompt)), transformedPrompt: w.TransformedPrompt,
	}
	e.kind = e.narrowedKind(w)
	e.forgotten = e.kind == compacting || e.kind == sessionStart && client.forgetsAt(w.Source)

	e.launched = e.kind == sessionStart && w.Source != "compact" && w.Source != "clear"

	e.session = cmp.Or(w.ConversationID, w.SessionID, w.CamelSessionID)
	if e.session != "" && (e.kind != subagentStart || w.AgentID != "") {
		e.conversation = e.session + "\n" + w.AgentID
	}
	var err error
	if e.dir, err = filepath.Abs(w.workingDir()); err != nil {
		return event{}, err
	}
	if e.kind == toolUsed {
		e.files = touched.ByTool(e.dir, cmp.Or(w.Tool, w.CamelTool), w.toolInput())
	}
	e.dir = cmp.Or(w.rootOf(e.files), e.dir)
	return e, nil
}

// narrowedKind tells apart what a client sends under one name.
func (e event) narrowedKind(w wireEvent) kind {
	isSubagent := w.Tool != "" && w.Tool == e.client.subagentTool
	switch {
	case e.kind == compacting && e.Matcher != "" && e.Matcher != w.Trigger:
		return ignored // Gemini announces an automatic compression before every request, whether or not one follows.
	case e.kind == delegating && !isSubagent:
		return ignored
	case e.kind == toolUsed && isSubagent:
		return delegated
	}
	return e.kind
}

// sender returns the client that sent the event. Cursor and Copilot also run the hooks in Claude Code's settings.
func (w wireEvent) sender(named Client) Client {
	name := named.Name
	switch {
	case name != "claude-code":
	case w.CursorVersion != "":
		name = "cursor"
	case w.CamelSessionID != "":
		name = "vscode"
	}
	client, _ := FindClient(name)
	return client
}

// name returns the event's name. Copilot sends none, so there its fields tell.
func (w wireEvent) name() string {
	switch {
	case w.Name != "" || w.CamelName != "":
		return cmp.Or(w.Name, w.CamelName)
	case w.CamelTool != "":
		return "postToolUse"
	case w.TransformedPrompt != "":
		return "userPromptTransformed"
	case w.Source != "":
		return "sessionStart"
	case w.Trigger != "":
		return "preCompact"
	case w.AgentName != "":
		return "subagentStart"
	}
	return ""
}

func (w wireEvent) toolInput() json.RawMessage {
	if len(w.ToolInput) > 0 {
		return w.ToolInput
	}
	return w.CamelToolArgs
}

func (w wireEvent) workingDir() string {
	if w.Cwd == "" && len(w.WorkspaceRoots) > 0 {
		return rootPath(w.WorkspaceRoots[0])
	}
	return w.Cwd
}

// rootOf returns the workspace root that holds the first of the files, if the working directory lies outside it.
func (w wireEvent) rootOf(files touched.Files) string {
	for _, file := range files.All() {
		for _, root := range w.WorkspaceRoots {
			root = rootPath(root)
			if _, holdsFile := within(root, file); !holdsFile {
				continue
			}
			if _, holdsDir := within(root, w.workingDir()); holdsDir {
				return ""
			}
			return root
		}
	}
	return ""
}

// rootPath reads a workspace root, which on Windows is written /c:/folder.
func rootPath(root string) string {
	if rest, rooted := strings.CutPrefix(root, "/"); rooted && filepath.VolumeName(rest) != "" {
		return filepath.Clean(rest)
	}
	return root
}

// usersWords drops what a client passes off as a prompt: Claude Code's notice
// that a background task has ended, and the start context that Gemini puts first.
func usersWords(prompt string) string {
	if strings.HasPrefix(prompt, "<task-notification>") {
		return ""
	}
	for strings.HasPrefix(prompt, "<hook_context>") {
		_, rest, closed := strings.Cut(prompt, "</hook_context>")
		if !closed {
			break
		}
		prompt = strings.TrimSpace(rest)
	}
	return prompt
}
