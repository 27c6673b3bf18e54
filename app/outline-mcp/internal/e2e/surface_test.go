package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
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
	current := slices.Concat(toolSurface(t, u), commandSurface(u), goSurface(t))
	kept, err := os.ReadFile(surfaceFile)
	if err != nil {
		t.Fatal(err)
	}
	released := strings.FieldsFunc(string(kept), func(r rune) bool { return r == '\n' })
	for _, line := range released {
		if !slices.Contains(current, line) {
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

// goSurface lists the exported names, with their types, of every importable package.
func goSurface(t *testing.T) (lines []string) {
	for _, listed := range goList(t, ".", nil, "-f", `{{.ImportPath}}|{{.Name}}|{{.Dir}}|{{join .GoFiles " "}} {{join .CgoFiles " "}}`, "work") {
		fields := strings.Split(listed, "|")
		if strings.Contains(fields[0], "/internal/") || fields[1] == "main" {
			continue
		}
		for name := range strings.FieldsSeq(fields[3]) {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(fields[2], name), nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			for _, declared := range exportedIn(file) {
				lines = append(lines, "go "+strings.TrimPrefix(fields[0], project)+" "+declared)
			}
		}
	}
	return lines
}

func exportedIn(file *ast.File) (names []string) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			receiver := ""
			if node.Recv != nil {
				receiver = strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*") + "."
			}
			if node.Name.IsExported() && (receiver == "" || ast.IsExported(receiver)) {
				names = append(names, receiver+node.Name.Name+" "+typeText(node.Type))
			}
		case *ast.ValueSpec:
			for _, name := range node.Names {
				if name.IsExported() {
					names = append(names, name.Name)
				}
			}
		case *ast.TypeSpec:
			if node.Name.IsExported() {
				names = append(names, typeSurface(node)...)
			}
		default:
			return true
		}
		return false
	})
	return names
}

// typeSurface gives a struct a line for each field, as it may gain more, and an
// interface one line, as it may not.
func typeSurface(spec *ast.TypeSpec) []string {
	structure, isStruct := spec.Type.(*ast.StructType)
	if !isStruct {
		return []string{spec.Name.Name + " " + typeText(spec.Type)}
	}
	lines := []string{spec.Name.Name + " struct"}
	for _, field := range structure.Fields.List {
		if field.Names == nil {
			lines = append(lines, spec.Name.Name+" embeds "+typeText(field.Type))
		}
		for _, name := range field.Names {
			if name.IsExported() {
				lines = append(lines, spec.Name.Name+"."+name.Name+" "+typeText(field.Type))
			}
		}
	}
	return lines
}

// typeText writes a type without the names of parameters, which are free to change.
func typeText(expression ast.Expr) string {
	unname := func(list *ast.FieldList) {
		if list == nil {
			return
		}
		var fields []*ast.Field
		for _, field := range list.List {
			fields = append(fields, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(1, len(field.Names)))...)
		}
		list.List = fields
	}
	ast.Inspect(expression, func(node ast.Node) bool {
		if function, ok := node.(*ast.FuncType); ok {
			unname(function.Params)
			unname(function.Results)
		}
		return true
	})
	return types.ExprString(expression)
}
