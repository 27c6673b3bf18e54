//go:build cgo

package treesitter

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/outlinemcp/outline-mcp/core/code"
)

// problemLines are ours alone, in each of the formats.
var problemLines = regexp.MustCompile(`(?m)^(# problem: |  problem: ).*\n|,\n    "problem": .*`)

func TestOutlinesEqualThoseOfCodeOutlineCLI(t *testing.T) {
	root, err := filepath.Abs("testdata/compatibility")
	must(t, err)
	table, err := os.ReadFile(filepath.Join(root, "cases.tsv"))
	must(t, err)
	cases := strings.Split(strings.TrimSpace(string(table)), "\n")[1:]
	if len(cases) != 46 {
		t.Fatalf("%d cases, want 46", len(cases))
	}
	p := &project{source: confined(t, root)}
	for _, row := range cases {
		columns := strings.Split(row, "\t")
		t.Run(columns[0], func(t *testing.T) {
			p.t = t
			request := code.Request{Patterns: columns[1:2], Format: code.Format(columns[2]), All: columns[4] == "true"}
			if depth, err := strconv.Atoi(columns[3]); err == nil {
				request.Depth = &depth
			}
			got := problemLines.ReplaceAllString(strings.ReplaceAll(p.outline(request), root, "__ROOT__"), "")
			if request.Format == code.LLMText {
				_, got, _ = strings.Cut(got, "\n\n")
			}
			want, err := os.ReadFile(filepath.Join(root, "expected", columns[0]))
			must(t, err)
			if got != string(want) {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func TestYAMLHoldsTheSameDataAsJSON(t *testing.T) {
	keys := []string{"null", "true", "1e3", "0x1F", "12", "-", "a: b", "a #b", "it\\'s \"x\"", "a:", " lead", "@x", "tab\there", "\u2028", "\x7f", "~", "2026-01-02", "<a&b>", "\xff"}
	source := "import {\n\n\ta,\n  b } from 'c'\nexport default {\n"
	for _, key := range keys {
		source += "'" + key + "': 1,\n"
	}
	p := newProject(t, map[string]string{"odd: #name.js": source + "}", "notes.txt": ""})
	var fromJSON, fromYAML any
	must(t, json.Unmarshal([]byte(p.outline(code.Request{Patterns: []string{"*"}, Format: code.JSON})), &fromJSON))
	must(t, yaml.Unmarshal([]byte(p.outline(code.Request{Patterns: []string{"*"}, Format: code.YAML})), &fromYAML))
	converted, err := json.Marshal(fromYAML)
	must(t, err)
	must(t, json.Unmarshal(converted, &fromYAML))
	if !reflect.DeepEqual(fromJSON, fromYAML) {
		t.Errorf("JSON: %v\nYAML: %v", fromJSON, fromYAML)
	}
	contains(t, string(converted), `"1e3"`, "unsupported file type")
}

func TestWhatTheCLILostIsOutlined(t *testing.T) {
	p := newProject(t, map[string]string{
		"a.mjs": "function a() {}", "b.cjs": "function b() {}", "c.mts": "function c() {}", "D.CTS": "function d() {}",
		"long.js":  strings.Repeat("// padding\n", 20_000) + "function last() {}",
		"twins.ts": "export abstract class Shape { abstract area(): number; draw() {} }\nnamespace Hidden { function inside() {} }",
	})
	text := p.outline(code.Request{Patterns: []string{"*"}, Format: code.ASCII})
	contains(t, text, ": a [", ": b [", ": c [", ": d [", "last [20001:0]",
		"export_statement: Shape", "abstract_class_declaration: Shape", ": area", "method_definition: draw", "\n└─ internal_module: Hidden", ": inside")
	lacks(t, text, "problem")
}

func TestLongFoldersGetAVariable(t *testing.T) {
	p := newProject(t, map[string]string{
		"pantry/shelves/high.ts": "let a, b\n", "pantry/shelves/low.ts": "let c, d\n", "pantry/shelves/mid.ts": "let e\n", "pantry/shelves/void.ts": "",
	})
	contains(t, p.outline(code.Request{Patterns: []string{"pantry"}}), `
# Path variables
<p1>=pantry/shelves
# Type abbreviations
var=variable_declarator
# Files
<p1>/high.ts (2L)
lexical_declaration_let a, b 1
 var_a 1
 var_b 1
<p1>/low.ts (2L)
lexical_declaration_let c, d 1
 var_c 1
 var_d 1
<p1>/mid.ts (2L)
lexical_declaration_let e 1
 var_e 1
</Outline>
`)
}
