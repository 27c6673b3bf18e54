//go:build cgo

package e2e

import (
	"regexp"
	"strings"
	"testing"
)

const releaseNotes = `{"nodes":[{"key":"r","title":"Release","node_type":"section"},{"parent":"@r","title":"Tagging","body":"Sign each tag."}]}`

// newIgnoringUser returns a user who has adopted a repository with this .gitignore.
func newIgnoringUser(t *testing.T, patterns string) *user {
	t.Helper()
	u := newUser(t)
	u.writeFile(".gitignore", patterns)
	u.gitDoes("init")
	u.ok("adopt")
	return u
}

func TestNotesThatGitIgnoresAreNamedWithAdviceThatWorks(t *testing.T) {
	u := newIgnoringUser(t, "[Rr]elease/\n*.log\nDebug*\n*.swp\n")
	const named = "git ignores .outline/Release (.gitignore:1: [Rr]elease/)"
	contains(t, u.ok("call", "node_batch_create", releaseNotes), named)
	lacks(t, u.ok("call", "node_batch_create", `{"nodes":[{"key":"o","title":"Ops"},{"parent":"@o","title":"Disks"}]}`), "git ignores")
	contains(t, u.ok("call", "node_update", `{"node_id":"Ops","title":"app.log"}`), "git ignores .outline/app.log (")
	contains(t, u.ok("call", "node_create", `{"title":"Debug it"}`), "git ignores .outline/Debug it.md (")
	contains(t, u.run("", "import", u.writeFile("../Debugger.md", "Attach late.")).stderr, "git ignores .outline/Debugger.md (")
	u.writeFile(".outline/Debug output.md", "A document, which is its author's business.\n")
	u.writeFile(".outline/Release/.Tagging.md.swp", "Litter.")
	contains(t, u.ok("doctor"), named)
	lint := u.ok("call", "book_lint")
	contains(t, lint, named)
	lacks(t, lint, "ignores .outline/Debug output")

	var exceptions []string
	for _, match := range regexp.MustCompile("add the line `(.*)` to .outline/.gitignore").FindAllStringSubmatch(lint, -1) {
		exceptions = append(exceptions, match[1])
	}
	u.writeFile(".outline/.gitignore", strings.Join(exceptions, "\n"))
	lacks(t, u.ok("doctor"), "git ignores")
	u.commitWork("Add notes")
	lacks(t, u.gitDoes("ls-files"), ".swp")
	teammate := newUser(t)
	teammate.gitDoes("clone", u.dir, ".")
	contains(t, teammate.ok("toc"), "Tagging", "Disks", "Debug it")
}

func TestOnlyTheUntrackedNotesOfAnIgnoredFolderAreAtRisk(t *testing.T) {
	u := newIgnoringUser(t, "Release/\n")
	u.ok("call", "node_batch_create", releaseNotes)
	u.gitDoes("add", "--force", ".outline")
	lacks(t, u.ok("doctor"), "git ignores")
	contains(t, u.ok("call", "node_create", `{"parent":"Release","title":"Notes"}`), "add the line `!/Release` to")
}

func TestAWarningOfIgnoredNotesLeavesRoomForTheReply(t *testing.T) {
	u := newIgnoringUser(t, "Release*\n")
	contains(t, u.ok("call", "node_batch_create", `{"nodes":[{"title":"Release 1"},{"title":"Release 2"}]}`), "git ignores 2 paths")
	contains(t, u.ok("call", "node_create", `{"title":"Release `+strings.Repeat("x", 100)+`"}`), "git ignores 1 path")
}

func TestNotesThatAreKeptPrivateOnPurposeGetNoWarning(t *testing.T) {
	for _, c := range []struct{ top, inside string }{{top: ".outline/\n"}, {top: ".outline/*\n"}, {top: "Release/\n", inside: "/Release\n"}} {
		u := newIgnoringUser(t, c.top)
		u.writeFile(".outline/.gitignore", c.inside)
		lacks(t, u.ok("call", "node_batch_create", releaseNotes)+u.ok("doctor"), "git ignores")
	}
}
