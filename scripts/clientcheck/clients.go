package main

import (
	"errors"
	"fmt"

	"github.com/outlinemcp/outline-mcp/scripts/clientcheck/internal/model"
)

// client is a coding client, and how to run it without an account.
type client struct {
	// name is the one that setup knows.
	name, program string
	// configure points the client at the scripted model.
	configure func(u *user, modelURL string) error
	// afterSetup, unless nil, does what setup leaves to the user.
	afterSetup func(u *user) error
	// arguments are those of every run.
	arguments []string
	// runs is given the full path of the project's source file.
	runs func(file string) []run
}

const askForNote = `{"query":"staging host"}`

var clients = []client{
	{
		name: "claude-code", program: "claude", configure: configureClaudeCode, runs: claudeCodeRuns,
		arguments: []string{"--allowedTools", "Read,Edit,Agent,mcp__outline", "--print"},
	},
	{
		name: "codex", program: "codex", configure: configureCodex, afterSetup: trustCodexHooks, runs: codexRuns,
		arguments: []string{"exec", "--sandbox", "workspace-write"},
	},
	{
		name: "gemini", program: "gemini", configure: configureGemini, runs: geminiRuns,
		arguments: []string{"--model", "gemini-2.5-pro", "--approval-mode", "auto_edit", "--allowed-tools", "mcp_outline_search"},
	},
}

func claudeCodeRuns(file string) []run {
	read := model.Step{Tool: "Read", Input: fmt.Sprintf(`{"file_path":%q}`, file)}
	edit := model.Step{Tool: "Edit", Input: fmt.Sprintf(`{"file_path":%q,"old_string":%q,"new_string":%q}`, file, oldLine, newLine)}
	delegate := model.Step{Tool: "Agent", Input: fmt.Sprintf(`{"description":"Look","prompt":%q,"subagent_type":"general-purpose"}`, subagentTask)}
	return []run{
		firstRun(nil, read, edit, model.Step{Tool: "mcp__outline__search", Input: askForNote}),
		resumedRun([]string{"--continue"}, read),
		{arguments: []string{"--continue", "/compact"}},
		compactedRun([]string{"--continue"}, read),
		subagentRun(nil, read, delegate),
	}
}

func codexRuns(string) []run {
	read := model.Step{Tool: "exec_command", Input: fmt.Sprintf(`{"cmd":"sed -n '1,80p' %s"}`, sourceFile)}
	edit := model.Step{Tool: "apply_patch", Input: fmt.Sprintf("*** Begin Patch\n*** Update File: %s\n@@\n-\t%s\n+\t%s\n*** End Patch\n", sourceFile, oldLine, newLine)}
	spawn := model.Step{Namespace: "collaboration", Tool: "spawn_agent", Input: fmt.Sprintf(`{"task_name":"look","message":%q,"fork_turns":"none"}`, subagentTask)}
	return []run{
		firstRun(nil, read, edit, model.Step{Namespace: "mcp__outline", Tool: "search", Input: askForNote}),
		resumedRun([]string{"resume", "--last"}, read),
		subagentRun(nil, read, spawn, model.Step{Namespace: "collaboration", Tool: "wait_agent", Input: `{"timeout_ms":120000}`}),
	}
}

func geminiRuns(string) []run {
	read := model.Step{Tool: "read_file", Input: fmt.Sprintf(`{"file_path":%q}`, sourceFile)}
	edit := model.Step{Tool: "replace", Input: fmt.Sprintf(`{"file_path":%q,"instruction":"Round up.","old_string":%q,"new_string":%q}`, sourceFile, oldLine, newLine)}
	return []run{
		firstRun([]string{"--prompt"}, read, edit, model.Step{Tool: "mcp_outline_search", Input: askForNote}),
		resumedRun([]string{"--resume", "latest", "--prompt"}),
		subagentRun([]string{"--prompt"}, read, model.Step{Tool: "invoke_agent", Input: fmt.Sprintf(`{"agent_name":"generalist","prompt":%q}`, subagentTask)}),
	}
}

func configureClaudeCode(u *user, modelURL string) error {
	u.env = append(u.env, "ANTHROPIC_BASE_URL="+modelURL, "ANTHROPIC_API_KEY=scripted", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	return nil
}

func configureCodex(u *user, modelURL string) error {
	return u.write(codexConfig, fmt.Sprintf(`model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[feedback]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
wire_api = "responses"
`, modelURL))
}

func configureGemini(u *user, modelURL string) error {
	u.env = append(u.env, "GOOGLE_GEMINI_BASE_URL="+modelURL, "GEMINI_API_KEY=scripted")
	const settings = `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}
`
	return errors.Join(
		u.write(".gemini/settings.json", settings),
		u.write(".gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, u.project)),
	)
}
