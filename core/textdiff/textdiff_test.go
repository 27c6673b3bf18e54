package textdiff_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/textdiff"
)

func TestHunks(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		context       int
		want          string
	}{
		"equal":                  {"a\n", "a\n", 3, ""},
		"final newline alone":    {"a", "a\n", 3, ""},
		"one line":               {"a", "b", 3, "@@ -1 +1 @@\n-a\n+b\n"},
		"from nothing":           {"", "a\nb", 3, "@@ -0,0 +1,2 @@\n+a\n+b\n"},
		"to nothing":             {"a", "", 3, "@@ -1 +0,0 @@\n-a\n"},
		"to one empty line":      {"", "\n", 3, "@@ -0,0 +1 @@\n+\n"},
		"appended":               {"a", "a\nb", 3, "@@ -1 +1,2 @@\n a\n+b\n"},
		"no context":             {"a\nb\nc", "a\nb\nx\nc", 0, "@@ -2,0 +3 @@\n+x\n"},
		"the largest context":    {"a\nb\nc", "x\nb\ny", math.MaxInt, "@@ -1,3 +1,3 @@\n-a\n+x\n b\n-c\n+y\n"},
		"carriage returns count": {"a\r\n", "a\n", 3, "@@ -1 +1 @@\n-a\r\n+a\n"},
	} {
		if got := textdiff.Hunks(c.before, c.after, c.context); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestUnifiedHasAHeaderOnlyAboveHunks(t *testing.T) {
	if got, want := textdiff.Unified("x", "y", "a", "b", 3), "--- x\n+++ y\n@@ -1 +1 @@\n-a\n+b\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := textdiff.Unified("x", "y", "a", "a", 3); got != "" {
		t.Errorf("equal texts gave %q", got)
	}
}

// With no repeated line there is one shortest diff, so the whole text must agree.
func TestAgreesWithTheDiffProgram(t *testing.T) {
	if version, _ := exec.CommandContext(t.Context(), "diff", "--version").Output(); !strings.Contains(string(version), "GNU") {
		t.Skip("GNU diff is not installed")
	}
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	for range 100 {
		old := numbered("line ", []int{0, 5, 40, 3000}[random.IntN(4)])
		now := edited(random, old, random.IntN(12), func(i int) string { return fmt.Sprint("new ", i) })
		context := random.IntN(6)
		for name, lines := range map[string][]string{"old": old, "now": now} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text(lines)), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		diff := exec.CommandContext(t.Context(), "diff", "-U", strconv.Itoa(context), "--label", "old", "--label", "now", "old", "now")
		diff.Dir = dir
		want, _ := diff.Output() // it exits 1 when the files differ
		if got := textdiff.Unified("old", "now", text(old), text(now), context); got != string(want) {
			t.Fatalf("context %d: got\n%s\nwant\n%s", context, got, want)
		}
	}
}

func TestHunksTurnBeforeIntoAfter(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		alphabet := []int{2, 10, 2000}[random.IntN(3)]
		word := func(int) string { return strconv.Itoa(random.IntN(alphabet)) }
		old := edited(random, nil, []int{3, 20, 100, 3000}[random.IntN(4)], word)
		for range 1 + random.IntN(2)*len(old) {
			old = append(old, word(0))
		}
		now := edited(random, old, random.IntN(30), word)
		hunks := textdiff.Hunks(text(old), text(now), random.IntN(4))
		if got := patched(t, old, hunks); !slices.Equal(got, now) {
			t.Fatalf("wrong result from\n%s", hunks)
		}
	}
}

func TestScatteredEditsOfALongTextStaySmall(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	repetitive := make([]string, 20_000)
	for i := range repetitive {
		repetitive[i] = strconv.Itoa(random.IntN(20))
	}
	for name, old := range map[string][]string{"distinct lines": numbered("line ", 20_000), "few distinct lines": repetitive} {
		const edits = 25
		now := edited(random, old, edits, func(int) string { return old[random.IntN(len(old))] })
		hunks := textdiff.Hunks(text(old), text(now), 0)
		if lines := strings.Count(hunks, "\n"); lines > 4*edits || !slices.Equal(patched(t, old, hunks), now) {
			t.Errorf("%s: %d edits gave %d lines", name, edits, lines)
		}
	}
}

func costlyPairs() map[string][2][]string {
	random := rand.New(rand.NewPCG(7, 8))
	noise := func() (lines []string) {
		for range 20_000 {
			lines = append(lines, strconv.Itoa(random.IntN(50)))
		}
		return lines
	}
	reversed := numbered("a", 20_000)
	slices.Reverse(reversed)
	return map[string][2][]string{
		"wholly different": {numbered("a", 20_000), numbered("b", 20_000)},
		"reversed":         {numbered("a", 20_000), reversed},
		"noise":            {noise(), noise()},
	}
}

func TestLongDifferentTextsTakeLittleMemory(t *testing.T) {
	for name, sides := range costlyPairs() {
		before, after := text(sides[0]), text(sides[1])
		var start, end runtime.MemStats
		runtime.ReadMemStats(&start)
		hunks := textdiff.Hunks(before, after, 3)
		runtime.ReadMemStats(&end)
		if spent := end.TotalAlloc - start.TotalAlloc; spent > 100e6 {
			t.Errorf("%s: allocated %d bytes", name, spent)
		}
		if !slices.Equal(patched(t, sides[0], hunks), sides[1]) {
			t.Errorf("%s: the diff does not apply", name)
		}
	}
}

func BenchmarkHunks(b *testing.B) {
	for name, sides := range costlyPairs() {
		before, after := text(sides[0]), text(sides[1])
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				textdiff.Hunks(before, after, 3)
			}
		})
	}
}

func numbered(prefix string, count int) (lines []string) {
	for i := range count {
		lines = append(lines, prefix+strconv.Itoa(i))
	}
	return lines
}

func text(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

func edited(random *rand.Rand, lines []string, edits int, word func(int) string) []string {
	lines = slices.Clone(lines)
	for i := range edits {
		switch at, kind := random.IntN(len(lines)+1), random.IntN(3); {
		case at == len(lines) || kind == 0:
			lines = slices.Insert(lines, at, word(i))
		case kind == 1:
			lines = slices.Delete(lines, at, at+1)
		default:
			lines[at] = word(i)
		}
	}
	return lines
}

var header = regexp.MustCompile(`^@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@$`)

// patched applies hunks, checking their context and where their headers place them.
func patched(t *testing.T, old []string, hunks string) (now []string) {
	t.Helper()
	start := func(number, count string) int {
		n, _ := strconv.Atoi(number)
		if count == ",0" {
			return n
		}
		return n - 1
	}
	at := 0
	for line := range strings.Lines(hunks) {
		line = strings.TrimSuffix(line, "\n")
		if h := header.FindStringSubmatch(line); h != nil {
			from := start(h[1], h[2])
			now, at = append(now, old[at:from]...), from
			if start(h[3], h[4]) != len(now) {
				t.Fatalf("%s stands after %d new lines", line, len(now))
			}
			continue
		}
		if line[0] != '+' {
			if old[at] != line[1:] {
				t.Fatalf("line %d is %q, not %q", at+1, old[at], line[1:])
			}
			at++
		}
		if line[0] != '-' {
			now = append(now, line[1:])
		}
	}
	return append(now, old[at:]...)
}
