package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var record = flag.Bool("record", false, "add what is new to testdata/surface.txt; nothing is ever removed")

const surfaceFile = "testdata/surface.txt"

// TestNothingReleasedDisappears holds the promise that a program written against
// one release works with every later one.
func TestNothingReleasedDisappears(t *testing.T) {
	u := newUser(t)

	kept, err := os.ReadFile(surfaceFile)
	if err != nil {
		t.Fatal(err)
	}
	released := strings.FieldsFunc(string(kept), func(r rune) bool { return r == '\n' })
	current := slices.Concat(toolSurface(t, u), commandSurface(u), goSurface(importablePackages(t), released))
	for _, line := range released {
		if !slices.ContainsFunc(current, func(now string) bool { return now == line || requiresNoMore(now, line) }) {
			t.Errorf("released, but gone or changed: %s", line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(released, current))))
	if *record {
		if err := os.WriteFile(surfaceFile, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if len(all) > len(released) {
		t.Errorf("%d names are new. If outsiders need them, record them: go test ./app/outline-mcp/internal/e2e -run NothingReleased -record", len(all)-len(released))
	}
}

// requiresNoMore reports whether two lines describe one object, which now requires nothing that it did not then.
func requiresNoMore(now, then string) bool {
	object, required, isObject := strings.Cut(now, " requiring ")
	before, found := strings.CutPrefix(then, object+" requiring ")
	if !isObject || !found {
		return false
	}
	names := func(list string) []string { return strings.Fields(strings.Trim(list, "[]")) }
	return !slices.ContainsFunc(names(required), func(name string) bool { return !slices.Contains(names(before), name) })
}

type argumentSchema struct {
	Type       string
	Enum       []string
	Required   []string
	Items      *argumentSchema
	Properties map[string]argumentSchema
}

func (s argumentSchema) surface(path string) []string {
	lines := []string{path + " " + s.Type}
	if s.Properties != nil {
		lines[0] += fmt.Sprint(" requiring ", slices.Sorted(slices.Values(s.Required)))
	}
	for _, value := range s.Enum {
		lines = append(lines, path+" = "+value)
	}
	if s.Items != nil {
		lines = append(lines, s.Items.surface(path+"[]")...)
	}
	for name, property := range s.Properties {
		lines = append(lines, property.surface(path+"."+name)...)
	}
	return lines
}

func toolSurface(t *testing.T, u *user) (lines []string) {
	var listed struct {
		Tools []struct {
			Name        string
			InputSchema argumentSchema
		}
	}
	result, err := u.connect().request("tools/list", "{}")
	if err != nil || json.Unmarshal(result, &listed) != nil {
		t.Fatalf("tools/list gave %.200s, %v", result, err)
	}
	for _, tool := range listed.Tools {
		lines = append(lines, tool.InputSchema.surface("tool "+tool.Name)...)
	}
	return lines
}

var (
	helpFlag     = regexp.MustCompile(`(?m)^   (--[a-z-]+)`)
	helpVariable = regexp.MustCompile(`OUTLINE_MCP_[A-Z_]+`)
	helpCommand  = regexp.MustCompile(`(?m)^   ([a-z][a-z-]+)  `)
)

// commandSurface reads a command's flags, variables and subcommands from its help.
func commandSurface(u *user, path ...string) []string {
	name := strings.Join(append([]string{"command outline-mcp"}, path...), " ")
	help := u.ok(append(slices.Clone(path), "--help")...)
	if len(path) > 0 {
		help, _, _ = strings.Cut(help, "GLOBAL OPTIONS:")
	}
	lines := []string{name}
	for _, match := range helpFlag.FindAllStringSubmatch(help, -1) {
		lines = append(lines, name+" "+match[1])
	}
	for _, variable := range helpVariable.FindAllString(help, -1) {
		lines = append(lines, "variable "+variable)
	}
	_, commands, _ := strings.Cut(help, "COMMANDS:\n")
	commands, _, _ = strings.Cut(commands, "\n\n")
	for _, match := range helpCommand.FindAllStringSubmatch(commands, -1) {
		if match[1] != "completion" {
			lines = append(lines, commandSurface(u, append(slices.Clone(path), match[1])...)...)
		}
	}
	return lines
}
