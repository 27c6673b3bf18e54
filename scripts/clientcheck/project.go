package main

import (
	"errors"
	"fmt"
	"path/filepath"
)

// What the model is asked, and what its project holds. No text has a character that JSON or HTML escapes.
const (
	prompt = "Make refunds for cancelled orders round up"
	// The two prompts of the run with a subagent.
	parentPrompt = "Hand this over"
	subagentTask = "Look around"

	ruleText         = "Every change needs one approval."
	promptNoteText   = "Refunds of cancelled orders go back to the original card."
	scopedRuleText   = "Amounts are whole cents, never floats."
	anchoredNoteText = "Total leaves out shipping on purpose."
	askedNoteText    = "The staging host is restarted on Mondays."
	agentsRuleText   = "Run the linter before each commit."

	sourceFile = "billing/total.go"
	oldLine    = "return price * count"
	newLine    = "return price*count + 1"
)

// makeProject gives the user a repository with a stored book, and AGENTS.md as a second layer.
func (u *user) makeProject() error {
	err := errors.Join(
		u.write("project/"+sourceFile, "package billing\n\nfunc Total(price, count int) int {\n\t"+oldLine+"\n}\n"),
		u.write("project/AGENTS.md", "# Agents\n\n"+agentsRuleText+"\n"),
		u.write("project/.outline-book", "shop\n./AGENTS.md\n"),
	)
	if err != nil {
		return err
	}
	note := func(title, body, more string) []string {
		return []string{u.binary(), "call", "node_create", fmt.Sprintf(`{"title":%q,"body":%q%s}`, title, body, more)}
	}
	for _, command := range [][]string{
		{"git", "init", "--quiet"},
		{u.binary(), "call", "init", `{"slug":"shop","title":"Shop"}`},
		note("Reviews", ruleText, `,"properties":{"inject":"true"}`),
		note("Refunds", promptNoteText, ""),
		note("Money", scopedRuleText, fmt.Sprintf(`,"properties":{"applies_to":"%s/**"}`, filepath.Dir(sourceFile))),
		note("Shipping", anchoredNoteText, fmt.Sprintf(`,"anchors":["%s#Total"]`, sourceFile)),
		note("Staging", askedNoteText, ""),
	} {
		if _, err := u.run(command[0], command[1:]...); err != nil {
			return err
		}
	}
	return nil
}
