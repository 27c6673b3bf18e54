package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/args"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools"
)

type listedTool struct {
	Name, Description string
	InputSchema       *args.Schema
	Annotations       map[string]bool
}

// listTools returns tools/list as a client gets it. Decoding fails on any schema
// keyword beyond the plain ones, and on a type that is not a single name.
func listTools(t *testing.T, o Options) (listed []listedTool, raw string) {
	t.Helper()
	raw = converse(t, newStdioServer(t, o), "tools/list {}")[0]
	var result struct {
		Tools []struct {
			listedTool
			Meta json.RawMessage `json:"_meta"`
		}
	}
	decoder := json.NewDecoder(strings.NewReader(raw))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&result); err != nil {
		t.Fatal(err)
	}
	for _, tool := range result.Tools {
		listed = append(listed, tool.listedTool)
	}
	return listed, raw
}

func namesOf(listed []listedTool) (names []string) {
	for _, tool := range listed {
		names = append(names, tool.Name)
	}
	return names
}

func checkSchema(t *testing.T, path string, schema *args.Schema) {
	t.Helper()
	if schema.Type == "" || (schema.Type == "array") != (schema.Items != nil) {
		t.Errorf("%s has type %q and items %v", path, schema.Type, schema.Items)
	}
	if schema.Items != nil {
		checkSchema(t, path+"[]", schema.Items)
	}
	for name, property := range schema.Properties {
		checkSchema(t, path+"."+name, property)
	}
}

func TestToolsList(t *testing.T) {
	listed, raw := listTools(t, Options{})
	if len(raw) > 44_000 {
		t.Errorf("tools/list has %d bytes, over 44 KB", len(raw))
	}
	for _, tool := range listed {
		checkSchema(t, tool.Name, tool.InputSchema)
		if tool.Description == "" || len(tool.Annotations) != 4 || tool.Annotations["readOnlyHint"] && tool.Annotations["destructiveHint"] {
			t.Errorf("%s: description %q, annotations %v", tool.Name, tool.Description, tool.Annotations)
		}
	}
	var snapshot bytes.Buffer
	if err := json.Indent(&snapshot, []byte(raw), "", " "); err != nil {
		t.Fatal(err)
	}
	golden(t, "testdata/tools.json", snapshot.String()+"\n")
}

func TestProfiles(t *testing.T) {
	options := Options{}
	if text := newStdioServer(t, Options{ReadOnly: true}).instructions(); len(text) >= 2000 {
		t.Errorf("the instructions have %d characters", len(text))
	}

	options.Tools = ProfileCore
	if daily, raw := listTools(t, options); len(daily) > 16 || len(raw) > 15_000 || !slices.Contains(namesOf(daily), "search") {
		t.Errorf("core has %v in %d bytes", namesOf(daily), len(raw))
	}

	options.Tools = ProfileCode
	if code, _ := listTools(t, options); !slices.Equal(namesOf(code), []string{"code_outline_version", "outline"}) {
		t.Errorf("code has %v", namesOf(code))
	}

	options.Tools, options.ReadOnly = ProfileAll, true
	readOnly, _ := listTools(t, options)
	others := slices.DeleteFunc(readOnly, func(tool listedTool) bool { return tool.Annotations["readOnlyHint"] })
	if want := []string{"checklist", "dump", "snapshot_dump", "snapshot_dump_all"}; !slices.Equal(namesOf(others), want) {
		t.Errorf("besides the reading tools, read-only mode has %v, want %v", namesOf(others), want)
	}
}

func TestTheToolReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Tool reference\n\n<!-- Generated from the catalogue: go test ./transport/mcp -update -->\n\n" +
		"[Using the tools](using-tools.md) has the rules that all tools share. Required arguments are bold.\n" +
		"A tool marked *core* is offered by `--tools core`, one marked *code* by `--tools code`, and one that *writes* is left out by `--read-only`.\n\n")
	var index []string
	for _, name := range ToolNames() {
		index = append(index, fmt.Sprintf("[%s](#%[1]s)", name))
	}
	page.WriteString(strings.Join(index, " ·\n") + "\n")
	for _, tool := range tools.Catalogue() {
		fmt.Fprintf(&page, "\n## %s\n\n%s", tool.Name, tool.Description)
		for i, trait := range []call.Traits{call.ChangesBook, call.Daily, call.Code} {
			if tool.Is(trait) {
				fmt.Fprintf(&page, " *(%s)*", []string{"writes", "core", "code"}[i])
			}
		}
		if page.WriteString("\n"); len(tool.Args.Fields) > 0 {
			page.WriteString("\n| Argument | Type | Meaning |\n|---|---|---|\n")
			writeArguments(&page, "", tool.Args)
		}
	}
	golden(t, "../../docs/tools.md", page.String())
}

func writeArguments(page *strings.Builder, path string, spec *args.Spec) {
	for _, f := range spec.Fields {
		name, kind := "`"+path+f.Name+"`", f.Type()
		if f.Required {
			name = "**" + name + "**"
		}
		if f.Enum != nil {
			kind += ": " + strings.Join(f.Enum, ", ")
		}
		fmt.Fprintf(page, "| %s | %s | %s |\n", name, kind, strings.ReplaceAll(f.Doc, "|", `\|`))
		if f.Items != nil {
			writeArguments(page, path+f.Name+"[].", f.Items)
		}
	}
}
