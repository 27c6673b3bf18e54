package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	project        = "github.com/outlinemcp/outline-mcp/"
	repositoryRoot = "../../../.."
)

// goList returns the lines that `go list` prints in a folder of the repository.
func goList(t *testing.T, folder string, environment []string, args ...string) []string {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	list.Dir, list.Env, list.Stderr = filepath.Join(repositoryRoot, folder), append(os.Environ(), environment...), t.Output()
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

// misplacedImport says why a module may not import a package, or "" if it may.
func misplacedImport(module, imported string) string {
	under := func(roots ...string) bool {
		return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(imported+"/", root+"/") })
	}
	isStore := module == "adapters/sqlite" || module == "adapters/postgres"
	switch {
	case under(project+module) || module == "scripts/benchmark":
		return ""
	case imported == "net/url" && module == "core": // it only escapes text
		return ""
	case module == "core" && under("database", "net", "os", "syscall", "C", "io/ioutil", "modernc.org"):
		return "core has no database, network, cgo or file access"
	case module == "migrations" && !under("embed", "io/fs"):
		return "migrations holds plain SQL"
	case under("github.com/uptrace") && module != "adapters/postgres":
		return "bun belongs to adapters/postgres"
	case under("github.com/mark3labs") && module != "transport/mcp":
		return "the MCP library belongs to transport/mcp"
	case under("C", "github.com/smacker") && module != "adapters/treesitter", under("github.com/yalue") && module != "adapters/onnx":
		return "cgo is for tree-sitter and ONNX Runtime only"
	case !strings.HasPrefix(imported, project) || module == "app/outline-mcp":
		return ""
	case under(project+"core") || isStore && under(project+"migrations"):
		return ""
	}
	return "only the app knows more of the project than core"
}

func TestImportsRunOneWay(t *testing.T) {
	packages := goList(t, ".", nil, "-f", "{{.Module.Path}} {{.ImportPath}} {{join .Imports \" \"}}", "work")
	if len(packages) < 20 {
		t.Fatalf("the workspace lists only %q", packages)
	}
	for _, line := range packages {
		fields := strings.Fields(line)
		for _, imported := range fields[2:] {
			if reason := misplacedImport(strings.TrimPrefix(fields[0], project), imported); reason != "" {
				t.Errorf("%s imports %s: %s", fields[1], imported, reason)
			}
		}
	}
	for module, imported := range map[string]string{
		"core": "database/sql", "transport/web": project + "adapters/memory", "adapters/markdown": project + "migrations", "adapters/sqlite": "github.com/uptrace/bun",
	} {
		if misplacedImport(module, imported) == "" {
			t.Errorf("the rules let %s import %s", module, imported)
		}
	}
}

func TestCoreNeedsNoOtherModuleOfTheProject(t *testing.T) {
	for _, module := range goList(t, "core", []string{"GOWORK=off"}, "-deps", "-test", "-f", "{{with .Module}}{{.Path}}{{end}}", "./...") {
		if strings.HasPrefix(module, project) && module != project+"core" {
			t.Errorf("core or its tests need %s", module)
		}
	}
}
