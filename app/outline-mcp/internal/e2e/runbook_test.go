package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// shellBlocks returns the shell blocks of a page's section.
func shellBlocks(t *testing.T, page, heading string) (blocks []string) {
	t.Helper()
	_, section, _ := strings.Cut(readPage(t, filepath.Join(repositoryRoot, page)), heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, match := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no commands under %q", page, heading)
	}
	return blocks
}

// runBlocks runs shell blocks with the program installed, after replacing pairs of placeholder and value.
func (u *user) runBlocks(blocks []string, pairs ...string) string {
	u.t.Helper()
	shell := exec.CommandContext(u.t.Context(), "sh", "-ec", strings.NewReplacer(pairs...).Replace(strings.Join(blocks, "\n")))
	shell.Dir, shell.Env = u.dir, u.with("PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH")).env
	output, err := shell.CombinedOutput()
	if err != nil {
		u.t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func TestTheRunbookTakesATeamToTenPeople(t *testing.T) {
	const page, publicURL, storeURL = "docs/runbooks/team-server.md", "https://notes.example", "sqlite:~/outline.db"
	onBothStores(t, func(t *testing.T, admin *user) {
		if !strings.Contains(strings.Join(admin.env, " "), "OUTLINE_MCP_DATABASE_URL") {
			admin = admin.with("OUTLINE_MCP_DATABASE_URL=" + storeURL)
		}
		steps := shellBlocks(t, page, "## On the server")
		if listed := admin.runBlocks(steps[:3], storeURL, "$OUTLINE_MCP_DATABASE_URL"); strings.Count(listed, " active\n") != 20 {
			t.Fatalf("ten people should have two entries each:\n%s", listed)
		}
		server := admin.serveHTTP(strings.Fields(steps[3])[2:]...)
		contains(t, admin.runBlocks(steps[4:], publicURL, server.url), "ok\n401\n")
		token := func(name string) string {
			return strings.TrimSpace(readPage(t, filepath.Join(admin.dir, "tokens", name)))
		}

		seen := newUser(t).runBlocks(shellBlocks(t, page, "## On each laptop"),
			publicURL, server.url, "AGENT_TOKEN", token("cy-agent"), "PERSONAL_TOKEN", token("cy"))
		contains(t, seen, "Run the tests first.", "1 protected draft", "Approved the draft", "cy-agent (authenticated)", "cy (authenticated)")
		lacks(t, seen, "leads", token("cy-agent"))
		contains(t, server.client(token("jo-agent")).ok("select_book", `{"book":"team"}`), "One change a commit.")
		contains(t, server.client(token("ada")).get("/ui/", 200), "Hiring and pay")

		admin.runBlocks(shellBlocks(t, page, "## Upkeep"))
		for name, admitted := range map[string]bool{"jo": false, "jo-agent": false, "bo-agent": false, "bo": true} {
			server.client(token(name)).isAdmitted(admitted)
		}
	})
}

func TestTheAccessPageWorksAsWritten(t *testing.T) {
	u := newUser(t)
	u.ok("call", "init", `{"slug":"team","title":"Team"}`)
	contains(t, followPage(u, "docs/access.md"), "Revoked ada-agent", "review_rules", "groups=engineering")
}
