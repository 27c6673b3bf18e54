//go:build cgo

package treesitter

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
)

func (p *project) explain(note string, anchor book.Anchor) code.Explanation {
	return code.NewAnchors(p.source).Explain(p.t.Context(), &book.Node{Body: note}, anchor)
}

func subjects(e code.Explanation) (found []string) {
	for _, commit := range e.Changes {
		found = append(found, commit.Subject)
	}
	return found
}

func TestAChangeIsTracedThroughMovesAndMerges(t *testing.T) {
	p := newHistory(t, edit{"a.go": goHead + retry})
	anchor := p.anchor("a.go#Retry")
	p.commit("Add a helper", edit{"a.go": goHead + helper + retry})
	runGit(t, p.dir, "checkout", "-b", "topic")
	p.commit("Try five times", edit{"a.go": goHead + helper + retryFive})
	runGit(t, p.dir, "checkout", "main")
	p.commit("Add a file", edit{"c.go": goHead})
	runGit(t, p.dir, "merge", "--no-ff", "-m", "Merge", "topic")
	p.commit("Move", edit{"a.go": goHead + helper, "b.go": goHead + retryFive})
	runGit(t, p.dir, "gc")

	e := p.explain("It tries three times, and then says \"gave up\".", anchor)
	contains(t, e.Diff(code.DiffChars), "@@ -4,4 +3,4 @@\n", "\n-\tfor attempt := range 3 {\n+\tfor attempt := range 5 {\n")
	lacks(t, e.Diff(code.DiffChars), "helper", "gave up")
	contains(t, e.Provenance(), runGit(t, p.dir, "rev-parse", "topic")[:7]+" by Test on ")
	if !slices.Equal(subjects(e), []string{"Try five times"}) || !slices.Equal(e.Suspect, []string{"3"}) || e.File != "b.go" || e.Line != 3 {
		t.Errorf("%+v", e)
	}

	p.write("b.go", goHead+strings.Replace(retryFive, "gave up", "failed", 1))
	e = p.explain("It says \"gave up\".", anchor)
	contains(t, e.Provenance(), `"Try five times"; then the working tree`)
	contains(t, e.Warning(), `"gave up"`)
}

func TestWithoutTheOldTextTodaysIsShown(t *testing.T) {
	origin := newHistory(t, edit{"a.go": goHead + retry})
	committed := origin.anchor("a.go#Retry")
	origin.write("a.go", goHead+strings.Replace(retry, "range 3", "range 4", 1))
	neverCommitted := origin.anchor("a.go#Retry")
	origin.commit("Try five times", edit{"a.go": goHead + retryFive})
	shallow := &project{t: t, dir: filepath.Join(t.TempDir(), "clone")}
	runGit(t, origin.dir, "clone", "--depth=1", "file://"+filepath.ToSlash(origin.dir), shallow.dir)
	shallow.source = confined(t, shallow.dir)
	for _, e := range []code.Explanation{origin.explain("", neverCommitted), shallow.explain("", committed)} {
		contains(t, e.Provenance(), "Git does not have the text", "today's")
		contains(t, e.Diff(code.DiffChars), " \tfor attempt := range 5 {")
	}
}

func TestWhichChangesAreSuspect(t *testing.T) {
	const before = "function wait(job) {\n  // at most 7 rounds\n  log('job.slow')\n  return redis.sleep(job, 30_000, MAX_WAIT)\n}\n"
	p := newHistory(t, edit{"a.js": before})
	anchor := p.anchor("a.js#wait")
	for _, c := range []struct{ note, from, to, want string }{
		{"Waits 30,000 ms.", "30_000", "60_000", "30_000"},
		{"Waits 30000ms.", "30_000", "3e4", ""},
		{"Waits 300 ms.", "30_000", "60_000", ""},
		{"Logs job.slow when late.", "job.slow", "job.late", "job.slow"},
		{"Bounded by MAX_WAIT.", "MAX_WAIT", "MAX_WAIT_MS", "MAX_WAIT"},
		{"Sleeps in Redis.", "redis", "valkey", "redis"},
		{"It will return in 7 rounds.", "7 rounds\n  log('job.slow')\n  return", "9 rounds\n ", ""},
		{"Waits 30,000 ms, bounded by MAX_WAIT.", "log(", "count(job); log(", ""},
		{"Call `wait` first.", "wait", "pause", "wait"},
		{"Call `wait` first.", before, "let other\n", "wait"},
	} {
		p.write("a.js", strings.Replace(before, c.from, c.to, 1))
		if e := p.explain(c.note, anchor); strings.Join(e.Suspect, " ") != c.want {
			t.Errorf("%q after %q became %q: %s, suspect %q", c.note, c.from, c.to, e.State, e.Suspect)
		}
	}
}

func TestADeletionIsSuspectThoughAStrangerHasTheName(t *testing.T) {
	p := newHistory(t, edit{"a.go": goHead + retry, "b/b.go": goHead + otherRetry})
	anchor := p.anchor("a.go#Retry")
	p.commit("Drop retries", edit{"a.go": goHead})
	e := p.explain("Retry is safe.", anchor)
	contains(t, e.Diff(code.DiffChars), "-func Retry(send")
	if !slices.Equal(e.Suspect, []string{"Retry"}) || !slices.Equal(subjects(e), []string{"Drop retries"}) {
		t.Errorf("%+v", e)
	}
}

func TestALongDiffKeepsItsSuspectLines(t *testing.T) {
	long := func(call string, last int) string {
		var text strings.Builder
		for i := range 300 {
			fmt.Fprintf(&text, "\t%s(step%d)\n", call, i)
		}
		return fmt.Sprintf("%sfunc Run() {\n%s\tsleep(%d)\n}\n", goHead, &text, last)
	}
	p := newHistory(t, edit{"a.go": long("do", 4321)})
	anchor := p.anchor("a.go#Run")
	p.write("a.go", long("run", 1))
	diff := p.explain("It sleeps for 4321 ms.", anchor).Diff(600)
	contains(t, diff, "-\tsleep(4321)\n", "+\tsleep(1)\n", "-\tdo(step0)\n", "+\trun(step0)\n", "more lines not shown")
	if len(diff) > 700 {
		t.Errorf("the diff has %d bytes", len(diff))
	}
}

func TestALongLineShowsWhereItChanged(t *testing.T) {
	query := goHead + `const Query = "` + strings.Repeat("é, ", 200) + "LIMIT 10" + strings.Repeat(" -", 200) + "\"\n"
	p := newHistory(t, edit{"a.go": query})
	anchor := p.anchor("a.go#Query")
	p.write("a.go", strings.Replace(query, "LIMIT 10", "LIMIT 25", 1))
	contains(t, p.explain("", anchor).Diff(code.DiffChars), "\n-…", "LIMIT 10 -", "\n+…", "LIMIT 25 -")
}

func TestSinceComparesWithTheMergeBase(t *testing.T) {
	constants := func(a, b, c, d int) edit {
		return edit{"ab.go": fmt.Sprintf("%sconst A = %d\nconst B = %d\n", goHead, a, b), "c.go": fmt.Sprint(goHead, "const C = ", c), "d.go": fmt.Sprint(goHead, "const D = ", d)}
	}
	p := newHistory(t, constants(1, 1, 1, 1))
	b := p.bookOf("ab.go#A", "ab.go#B", "c.go#C", "d.go#D")
	p.commit("Before the branch", constants(2, 1, 1, 1))
	runGit(t, p.dir, "tag", "-a", "-m", "v1", "v1")
	runGit(t, p.dir, "branch", "topic")
	p.commit("On main only", constants(2, 1, 2, 1))
	runGit(t, p.dir, "checkout", "topic")
	p.commit("On the branch", constants(2, 2, 1, 1))
	p.apply(constants(2, 2, 1, 2))
	survey := func(since string) (targets []string, err error) {
		s, err := code.NewAnchors(p.source).Survey(t.Context(), []*book.Book{b}, code.SurveyRequest{Since: since})
		for _, d := range s.Drifts {
			targets = append(targets, d.Anchor.Target)
		}
		return targets, err
	}
	const onBranch = "ab.go#B d.go#D"
	for since, want := range map[string]string{
		"main": onBranch, "v1": onBranch, "HEAD~1": onBranch, runGit(t, p.dir, "rev-parse", "--short", "main"): onBranch,
		"HEAD": "d.go#D", "main^~": "ab.go#A " + onBranch,
	} {
		if got, err := survey(since); err != nil || strings.Join(got, " ") != want {
			t.Errorf("since %s: %q, %v", since, got, err)
		}
	}
	for _, since := range []string{"absent", "HEAD~9", "../HEAD", "--all", "main~x"} {
		if _, err := survey(since); err == nil || !strings.Contains(err.Error(), "no branch, tag or commit") {
			t.Errorf("since %s: %v", since, err)
		}
	}
}

func TestAMissingAnchorIsComparedWithItsOneLikelyCandidate(t *testing.T) {
	const mailer = "public class Mailer {\n  void send(String m) { client.post(\"/send\", m, 30); }\n  void flush() { transport.write(pending); }\n}\n"
	sender := strings.Replace(mailer, "Mailer", "Sender", 1)
	persist := strings.Replace(retryFive, "Retry", "Persist", 1)
	for _, c := range []struct {
		target                    string
		edit                      edit
		candidate, added, suspect string
	}{
		{"Mailer.java", edit{"Mailer.java": "", "Sender.java": sender, "Other.java": "class Other { void send() {} }"}, "Sender.java", "+public class Sender {", ""},
		{"a.go", edit{"a.go": "", "b.go": goHead + retryFive}, "b.go", "+\tfor attempt := range 5 {", "3"},
		{"a.go", edit{"a.go": "", "b.go": goHead + strings.Replace(retry, "backoff", "pause", 1)}, "b.go", "+\t\ttime.Sleep(pause(attempt))", ""},
		{"a.go#Retry", edit{"a.go": goHead + persist}, "a.go#Persist", "+\tfor attempt := range 5 {", "3"},
	} {
		p := newHistory(t, edit{"Mailer.java": mailer, "a.go": goHead + retry})
		anchor := p.anchor(c.target)
		p.commit("Rename", c.edit)
		e := p.explain("Posts to /send, waits 30 s, and after 3 tries says \"gave up\".", anchor)
		if describe(e.Finding) != "missing "+c.candidate || strings.Join(e.Suspect, " ") != c.suspect {
			t.Errorf("%s is %s, with the suspects %q", c.target, describe(e.Finding), e.Suspect)
		}
		contains(t, e.Provenance(), `"Rename"`, "The diff is against "+c.candidate)
		contains(t, e.Diff(code.DiffChars), c.added)
		lacks(t, e.Diff(code.DiffChars), "-}")
	}
}
