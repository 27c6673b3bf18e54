package treesitter

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/code"
)

func runGit(t testing.TB, dir string, arguments ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, arguments...)...)
	command.Dir, command.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "HOME=" + dir}
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", arguments, err, output)
	}
	return strings.TrimSpace(string(output))
}

// newRepository has three commits, and a file sub/rules.txt.
func newRepository(t *testing.T, name string, options ...string) *project {
	t.Helper()
	p := newProject(t, map[string]string{"sub/rules.txt": "one"})
	runGit(t, p.dir, append([]string{"init"}, options...)...)
	runGit(t, p.dir, "add", ".")
	for range 3 {
		runGit(t, p.dir, "commit", "--allow-empty", "-m", name)
	}
	p.source = unconfined(t, p.path("sub"))
	return p
}

func TestDriftShowsInEveryKindOfClone(t *testing.T) {
	origin := newRepository(t, "ours")
	anchor := origin.anchor("sub/rules.txt")
	if want := "git:" + runGit(t, origin.dir, "rev-list", "--max-parents=0", "HEAD"); anchor.Repository != want {
		t.Fatalf("the identity is %q, want %q", anchor.Repository, want)
	}
	url := "file://" + filepath.ToSlash(origin.dir)
	for kind, command := range map[string][]string{
		"loose":    {"clone", origin.dir},
		"packed":   {"clone", url},
		"shared":   {"clone", "--shared", origin.dir},
		"shallow":  {"clone", "--depth=1", url},
		"worktree": {"worktree", "add", "--detach"},
	} {
		t.Run(kind, func(t *testing.T) {
			clone := &project{t: t, dir: filepath.Join(t.TempDir(), "clone")}
			runGit(t, origin.dir, append(command, clone.dir)...)
			clone.write("sub/rules.txt", "two")
			for _, clone.source = range []*Source{confined(t, clone.dir), unconfined(t, clone.dir)} {
				if state := clone.state(anchor); state != code.Changed {
					t.Errorf("the anchor is %s", state)
				}
			}
			made := clone.anchor("sub/rules.txt")
			if state := origin.state(made); state != code.Changed {
				t.Errorf("an anchor made in the clone is %s in the origin", state)
			}
			if kind != "shallow" && made.Repository != anchor.Repository {
				t.Errorf("the clone's identity is %q", made.Repository)
			}
		})
	}
}

func TestAnchorsOfAnotherRepositoryAreUnknown(t *testing.T) {
	anchor := newRepository(t, "ours").anchor("sub/rules.txt")
	unborn, plain := newProject(t, nil), newProject(t, map[string]string{"sub/rules.txt": "one"})
	runGit(t, unborn.dir, "init")
	if state := plain.state(anchor); state != code.Fresh {
		t.Errorf("in a copy without history that was named as the code root: %s", state)
	}
	plain.source = unconfined(t, plain.dir)
	for kind, p := range map[string]*project{"another": newRepository(t, "theirs"), "one without commits": unborn, "none": plain} {
		if state := p.state(anchor); state != code.Unknown {
			t.Errorf("in %s: %s", kind, state)
		}
	}
}

func TestAHistoryThatCannotBeReadHidesNoDrift(t *testing.T) {
	anchor := newRepository(t, "ours").anchor("sub/rules.txt")
	damaged := newRepository(t, "theirs")
	must(t, os.RemoveAll(damaged.path(".git/objects")))
	for _, p := range []*project{damaged, newRepository(t, "theirs", "--object-format=sha256")} {
		if p.write("sub/rules.txt", "two"); p.state(anchor) != code.Changed {
			t.Errorf("the anchor is %s", p.state(anchor))
		}
	}
}
