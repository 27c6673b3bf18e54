package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func readPage(t *testing.T, path string) string {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// followPage runs, as a new user, each shell block of a page that calls the installed program.
func followPage(u *user, page string) string {
	u.t.Helper()
	script := ""
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(readPage(u.t, filepath.Join(repositoryRoot, page)), -1) {
		if strings.Contains("\n"+block[1], "\noutline-mcp ") {
			script += block[1]
		}
	}
	shell := exec.CommandContext(u.t.Context(), "sh", "-ec", script)
	shell.Dir, shell.Env = u.dir, u.with("PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH")).env
	output, err := shell.CombinedOutput()
	if err != nil {
		u.t.Fatalf("%s: %v\n%s", page, err, output)
	}
	return string(output)
}

func TestTheReadmeGetsANewUserGoing(t *testing.T) {
	u := newUser(t)
	u.writeFile("AGENTS.md", "## Reviews\nOne approval.\n")
	contains(t, followPage(u, "README.md"), "AGENTS.md", "settings.json", "We deploy from main only")
	contains(t, u.ok("context"), "One approval.")
}

func TestGettingStartedWorksAsWritten(t *testing.T) {
	contains(t, followPage(newUser(t), "docs/getting-started.md"), "## Deploys\nWe deploy services", "Dry run", "mine.json")
}

func TestTheFoldersPageWorksAsWritten(t *testing.T) {
	contains(t, followPage(newUser(t), "docs/folders.md"), "---\nWe deploy on Tuesdays.", "1 file written", "1. Deploys")
}

func TestLinksBetweenPagesResolve(t *testing.T) {
	top, _ := filepath.Glob(filepath.Join(repositoryRoot, "docs", "*.md"))
	runbooks, _ := filepath.Glob(filepath.Join(repositoryRoot, "docs", "runbooks", "*.md"))
	readme := filepath.Join(repositoryRoot, "README.md")
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`"), regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, page := range slices.Concat(top, runbooks, []string{readme}) {
		if page != readme && !strings.Contains(readPage(t, readme), filepath.Base(page)) {
			t.Errorf("the README does not list %s", page)
		}
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(readPage(t, page), ""), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if match[2] != "" && !hasHeading(readPage(t, target), match[2]) {
				t.Errorf("%s: %s has no heading #%s", page, target, match[2])
			}
		}
	}
}

func hasHeading(page, anchor string) bool {
	dropped := regexp.MustCompile(`^#+ |[^\w -]`)
	for line := range strings.Lines(page) {
		if strings.HasPrefix(line, "#") && strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(line), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}
