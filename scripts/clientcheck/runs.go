package main

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/scripts/clientcheck/internal/model"
)

// run is one start of a client.
type run struct {
	// arguments come after the client's own, and end with the prompt.
	arguments []string
	steps     []model.Step
	arrivals  []arrival
}

// firstRun is a prompt, a read, an edit and a call of one of the server's tools.
func firstRun(arguments []string, read, edit, call model.Step) run {
	return run{arguments: append(arguments, prompt), steps: []model.Step{read, edit, call}, arrivals: []arrival{
		{what: "a rule at the start", text: ruleText, request: 1},
		{what: "a note at the prompt", text: promptNoteText, request: 1},
		{what: "a scoped rule after the read", text: scopedRuleText, request: 2},
		{what: "an anchored note after the read", text: anchoredNoteText, request: 2},
		{what: "a drift notice after the edit", text: "edit changed the code behind", request: 3},
		{what: "AGENTS.md, from the client or the hook", text: agentsRuleText, request: 1},
		{what: "a note that the model asked the server for", text: askedNoteText, request: 4},
	}}
}

// resumedRun goes on with the conversation, and may read the file again.
func resumedRun(arguments []string, steps ...model.Step) run {
	return run{arguments: append(arguments, "Go on"), steps: steps, arrivals: []arrival{
		{what: "the rule, once, in a resumed conversation", text: ruleText, request: 1},
		{what: "the scoped rule, still once", text: scopedRuleText},
	}}
}

// compactedRun follows a compaction, whose scripted summary keeps nothing.
func compactedRun(arguments []string, read model.Step) run {
	return run{arguments: append(arguments, "Go on"), steps: []model.Step{read}, arrivals: []arrival{
		{what: "the rule again after a compaction", text: ruleText, request: 1},
		{what: "the scoped rule again, after a read", text: scopedRuleText, request: 2},
	}}
}

func fromParent(request string) bool { return strings.Contains(request, parentPrompt) }

func fromSubagent(request string) bool { return !fromParent(request) }

// subagentRun has the model hand subagentTask over by these steps. The subagent reads the file, and so does its parent.
func subagentRun(arguments []string, read model.Step, delegate ...model.Step) run {
	r := run{arguments: append(arguments, parentPrompt), arrivals: []arrival{
		{what: "the rule in a subagent", text: ruleText, among: fromSubagent},
		{what: "the scoped rule in the subagent", text: scopedRuleText, request: 2, among: fromSubagent},
		{what: "the scoped rule in its parent too", text: scopedRuleText, among: fromParent},
	}}
	for _, step := range append(delegate, read) {
		step.For = fromParent
		r.steps = append(r.steps, step)
	}
	read.For = fromSubagent
	r.steps = append(r.steps, read)
	return r
}
