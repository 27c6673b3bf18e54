package markdown

import (
	"path"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

const propertyAppliesTo = "applies_to"

var (
	// globKeys are where clients list the files that a rule is for.
	globKeys = []string{"globs", "paths", "applyTo", "fileMatchPattern"}

	// modes are the front-matter entries by which clients say when a rule applies.
	modes = map[[2]string]ruleMode{
		{"alwaysApply", "true"}: always, {"alwaysApply", "false"}: byGlobs,
		{"trigger", "always_on"}: always, {"trigger", "glob"}: byGlobs,
		{"trigger", "manual"}: onRequest, {"trigger", "model_decision"}: onRequest,
		{"inclusion", "always"}: always, {"inclusion", "filematch"}: byGlobs,
		{"inclusion", "manual"}: onRequest, {"inclusion", "auto"}: onRequest,
	}

	// ruleFolders hold only rules. The mode is that of a file which states none.
	ruleFolders = map[string]ruleMode{
		"/.claude/rules/": unlessScoped, "/.kiro/steering/": unlessScoped, "/.clinerules/": unlessScoped,
		"/.cursor/rules/": byGlobs, "/.windsurf/rules/": byGlobs, "/.github/instructions/": byGlobs,
	}
)

// ruleMode says when a rule file applies.
type ruleMode int

const (
	noRule ruleMode = iota
	onRequest
	byGlobs
	unlessScoped
	always
)

// markRule sets inject or applies_to as the file's own client would apply it,
// and reports whether it is a rule file. fullPath has the folders above the file.
func markRule(file *mdimport.Note, fullPath string) bool {
	inject, hasInject := file.Properties[book.PropertyInject]
	if word := keyword(inject); word == "true" || word == "all" {
		inject = word
		file.Properties[book.PropertyInject] = word
	}
	_, hasScope := file.Properties[propertyAppliesTo]
	globs := globsOf(file.Properties)
	mode := modeOf(file.Properties, fullPath)
	if mode == noRule && (len(globs) > 0 || hasScope || inject == "true") {
		mode = byGlobs
	}
	switch {
	case mode == noRule:
		return false
	case mode == onRequest || hasInject && inject != "false" || hasScope:
	case mode == always || mode == unlessScoped && len(globs) == 0 || appliesToAll(file.Properties):
		setDefault(file, book.PropertyInject, "true")
	case len(globs) > 0 && len(strings.Join(globs, ", ")) <= book.MaxPropertyChars:
		setDefault(file, propertyAppliesTo, strings.Join(globs, ", "))
	}
	return true
}

func modeOf(properties map[string]string, fullPath string) ruleMode {
	mode := noRule
	for entry, stated := range modes {
		if keyword(properties[entry[0]]) == entry[1] {
			mode = max(mode, stated)
		}
	}
	if mode != noRule {
		return mode
	}
	for folder, usual := range ruleFolders {
		if strings.Contains("/"+fullPath, folder) {
			mode = max(mode, usual)
		}
	}
	switch name := strings.ToLower(path.Base(fullPath)); {
	case mdimport.IsBareRuleFile(name):
		return unlessScoped
	case strings.HasSuffix(name, ".mdc") || strings.HasSuffix(name, ".instructions.md"):
		return max(mode, byGlobs)
	}
	return mode
}

// keyword returns a one-word value in lower case, without its comment.
func keyword(value string) string { return strings.ToLower(unquote(withoutComment(value))) }

func withoutComment(value string) string {
	value, _, _ = strings.Cut(" "+value, " #")
	return strings.TrimSpace(value)
}

func globsOf(properties map[string]string) (globs []string) {
	for _, key := range globKeys {
		value := withoutComment(properties[key])
		if value == "null" || value == "~" || strings.Contains(value, ": ") || strings.Contains(value, ":\n") {
			continue // no value, or a mapping that happens to have this name
		}
		for _, glob := range splitItems(strings.ReplaceAll(value, "\n", ",")) {
			glob = unquote(glob)
			if !slices.Contains(globs, glob) {
				globs = append(globs, glob)
			}
		}
	}
	return globs
}

// appliesToAll reports whether applyTo names every file, which is how Copilot says "always".
func appliesToAll(properties map[string]string) bool {
	return slices.ContainsFunc(splitItems(withoutComment(properties["applyTo"])), func(glob string) bool {
		return glob == "**" || glob == "**/*"
	})
}

func setDefault(file *mdimport.Note, key, value string) {
	if _, set := file.Properties[key]; set {
		return
	}
	if file.Properties == nil {
		file.Properties = map[string]string{}
	}
	file.Properties[key] = value
}
