//go:build cgo

package treesitter

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
)

const (
	goHead = "package p\n\n"
	retry  = `func Retry(send func() error) error {
	for attempt := range 3 {
		if send() == nil {
			return nil
		}
		time.Sleep(backoff(attempt))
	}
	return errors.New("gave up")
}
`
	otherRetry = "func Retry(job *Job) { queue.Push(job) }\n"
	helper     = "func helper() {}\n"
)

var (
	retryFive    = strings.Replace(retry, "range 3", "range 5", 1)
	retryRenamed = strings.Replace(retry, "Retry", "Persist", 1)
)

// edit gives files their text. One without text is deleted.
type edit map[string]string

func (p *project) apply(e edit) {
	p.t.Helper()
	for name, text := range e {
		if text == "" {
			must(p.t, os.Remove(p.path(name)))
		} else {
			p.write(name, text)
		}
	}
}

func (p *project) commit(subject string, e edit) {
	p.t.Helper()
	p.apply(e)
	runGit(p.t, p.dir, "add", ".")
	runGit(p.t, p.dir, "commit", "--allow-empty", "-m", subject)
}

// newHistory returns a repository with one commit.
func newHistory(t *testing.T, first edit) *project {
	t.Helper()
	p := newProject(t, nil)
	runGit(t, p.dir, "init", "-b", "main")
	p.commit("Start", first)
	return p
}

func (p *project) check(anchor book.Anchor) code.Finding {
	return code.NewAnchors(p.source).Check(p.t.Context(), anchor)
}

func describe(f code.Finding) string {
	return strings.Join(slices.Concat(strings.Fields(string(f.State)+" "+f.MovedTo), f.Candidates), " ")
}

func TestAnchorsFollowOneEdit(t *testing.T) {
	const queue = "class Queue {\n  size = 0\n  push(item) { this.items.push(item); this.size += 1 }\n}\n"
	first := edit{
		"a/net.go": goHead + retry + helper + "const limit = 3\n", "b/other.go": goHead, "queue.ts": queue,
		"conf/app.yaml": "port: 8080\nhost: local\nmode: strict\n", ".gitignore": "generated\n",
	}
	without := goHead + helper + "const limit = 3\n"
	for name, c := range map[string]struct {
		target string
		edit   edit
		want   string
	}{
		"moved":              {"a/net.go#Retry", edit{"a/net.go": without, "b/other.go": goHead + "// Retry tries again.\n" + retry}, "fresh b/other.go#Retry"},
		"moved with CRLF":    {"a/net.go#Retry", edit{"a/net.go": without, "b/new.go": "\ufeff" + strings.ReplaceAll(goHead+retry, "\n", "\r\n")}, "fresh b/new.go#Retry"},
		"moved and changed":  {"a/net.go#Retry", edit{"a/net.go": without, "b/other.go": goHead + retryFive}, "changed b/other.go#Retry"},
		"renamed":            {"a/net.go#Retry", edit{"a/net.go": without + retryRenamed}, "changed a/net.go#Persist"},
		"moved and renamed":  {"a/net.go#Retry", edit{"a/net.go": "", "b/other.go": goHead + retryRenamed}, "changed b/other.go#Persist"},
		"text before name":   {"a/net.go#Retry", edit{"a/net.go": without, "b/x.go": goHead + otherRetry, "c/y.go": goHead + retry}, "fresh c/y.go#Retry"},
		"two copies":         {"a/net.go#Retry", edit{"a/net.go": without, "b/x.go": goHead + retry, "c/y.go": goHead + retry}, "missing b/x.go#Retry c/y.go#Retry"},
		"two namesakes":      {"a/net.go#Retry", edit{"a/net.go": without, "b/x.go": goHead + retryFive, "c/y.go": goHead + otherRetry}, "missing b/x.go#Retry c/y.go#Retry"},
		"deleted":            {"a/net.go#Retry", edit{"a/net.go": without}, "missing"},
		"into ignored files": {"a/net.go#Retry", edit{"a/net.go": without, "generated/x.go": goHead + retry, "node_modules/x.go": goHead + retry}, "missing"},
		"into a comment":     {"a/net.go#Retry", edit{"a/net.go": without + "/*\n" + retry + "*/\n"}, "missing"},
		"type renamed":       {"queue.ts#Queue.push", edit{"queue.ts": strings.Replace(queue, "Queue", "Line", 1)}, "fresh queue.ts#Line.push"},
		"other extension":    {"queue.ts#Queue", edit{"queue.ts": "", "lib/queue.mts": queue}, "fresh lib/queue.mts#Queue"},
		"file renamed":       {"a/net.go", edit{"a/net.go": "", "z/wire.go": first["a/net.go"]}, "fresh z/wire.go"},
		"file moved, edited": {"a/net.go", edit{"a/net.go": "", "z/net.go": goHead + retryFive}, "changed z/net.go"},
		"plain file renamed": {"conf/app.yaml", edit{"conf/app.yaml": "", "etc/site.yaml": first["conf/app.yaml"]}, "fresh etc/site.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newHistory(t, first)
			anchor := p.anchor(c.target)
			expect := func(when string) {
				if got := describe(p.check(anchor)); got != c.want {
					t.Errorf("%s: got %q, want %q", when, got, c.want)
				}
			}
			p.apply(c.edit)
			expect("before the commit")
			p.commit("Edit", nil)
			expect("after the commit")
			must(t, os.RemoveAll(p.path(".git")))
			expect("without git")
		})
	}
}

func TestTheHistoryTellsMovedCodeFromStrangers(t *testing.T) {
	gone, pause := edit{"a/net.go": goHead}, []edit{nil, nil, nil, nil}
	inB := func(text string) edit { return edit{"b/b.go": goHead + text} }
	both := func(a, b edit) edit {
		a = maps.Clone(a)
		maps.Copy(a, b)
		return a
	}
	for name, c := range map[string]struct {
		before  edit
		commits []edit
		want    string
	}{
		"a namesake was there":       {inB(otherRetry), []edit{gone}, "missing b/b.go#Retry"},
		"a twin was there":           {inB(retry), []edit{gone}, "missing b/b.go#Retry"},
		"a twin beside the move":     {inB(retry), []edit{both(gone, edit{"c/c.go": goHead + retry})}, "fresh c/c.go#Retry"},
		"a namesake came much later": {nil, slices.Concat([]edit{gone}, pause, []edit{inB(otherRetry)}), "missing b/b.go#Retry"},
		"it came back much later":    {nil, slices.Concat([]edit{gone}, pause, []edit{inB(retry)}), "fresh b/b.go#Retry"},
		"removed, then added":        {nil, []edit{gone, inB(retryFive)}, "changed b/b.go#Retry"},
		"copied, then removed":       {nil, []edit{inB(retry), gone}, "fresh b/b.go#Retry"},
		"adapted, then removed":      {nil, []edit{inB(retryFive), gone}, "changed b/b.go#Retry"},
		"changed, then renamed":      {nil, []edit{{"a/net.go": goHead + retryFive}, {"a/net.go": goHead + strings.Replace(retryFive, "Retry", "Persist", 1)}}, "changed a/net.go#Persist"},
		"changed while renamed":      {nil, []edit{{"a/net.go": goHead + strings.Replace(retryFive, "Retry", "Persist", 1)}}, "missing a/net.go#Persist"},
		"moved twice and rewritten": {
			nil, slices.Concat([]edit{both(gone, inB(retry))}, pause, []edit{{"b/b.go": "", "c/c.go": goHead + otherRetry}}), "changed c/c.go#Retry",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newHistory(t, both(edit{"a/net.go": goHead + retry}, c.before))
			anchor := p.anchor("a/net.go#Retry")
			for _, e := range c.commits {
				p.commit("Edit", e)
			}
			if got := describe(p.check(anchor)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestInASweepingChangeANameAloneIsNotFollowed(t *testing.T) {
	const origin, far = "store/net/net.go", "web/jobs/jobs.go"
	// sweep also changes 40 other files, as a squashed branch does.
	sweep := func(round int, e edit) edit {
		for i := range 40 {
			e[fmt.Sprintf("other/f%d.go", i)] = fmt.Sprintf("%sconst n%d = %d\n", goHead, i, round)
		}
		return e
	}
	for name, c := range map[string]struct {
		commits []edit
		want    string
	}{
		"a stranger":                 {[]edit{sweep(1, edit{origin: goHead, far: goHead + otherRetry})}, "missing " + far + "#Retry"},
		"a stranger just afterwards": {[]edit{{origin: goHead}, sweep(1, edit{far: goHead + otherRetry})}, "missing " + far + "#Retry"},
		"a stranger after a move": {
			[]edit{{origin: goHead, "b/b.go": goHead + retry}, nil, nil, nil, sweep(1, edit{"b/b.go": "", far: goHead + otherRetry})}, "missing " + far + "#Retry",
		},
		"similar code":                {[]edit{sweep(1, edit{origin: goHead, far: goHead + retryFive})}, "changed " + far + "#Retry"},
		"rewritten nearby":            {[]edit{sweep(1, edit{origin: goHead, "store/net/again/x.go": goHead + otherRetry})}, "changed store/net/again/x.go#Retry"},
		"rewritten with its file":     {[]edit{sweep(1, edit{origin: "", "web/jobs/net.go": goHead + otherRetry})}, "changed web/jobs/net.go#Retry"},
		"moved, later rewritten":      {[]edit{sweep(1, edit{origin: goHead, far: goHead + retry}), {far: goHead + otherRetry}}, "changed " + far + "#Retry"},
		"rewritten in a small change": {[]edit{{origin: goHead, far: goHead + otherRetry}}, "changed " + far + "#Retry"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newHistory(t, sweep(0, edit{origin: goHead + retry}))
			anchor := p.anchor(origin + "#Retry")
			expect := func(when string) {
				if got := describe(p.check(anchor)); got != c.want {
					t.Errorf("%s: got %q, want %q", when, got, c.want)
				}
			}
			last := len(c.commits) - 1
			for _, e := range c.commits[:last] {
				p.commit("Edit", e)
			}
			p.apply(c.commits[last])
			expect("before the last commit")
			p.commit("Edit", nil)
			expect("after it")
		})
	}
}

func TestAShortDeclarationIsRenamedOnlyInOneChange(t *testing.T) {
	p := newHistory(t, edit{"a.go": goHead + "const limit = 3\nconst depth = 7\n"})
	limit, depth := p.anchor("a.go#limit"), p.anchor("a.go#depth")
	p.commit("Rename one, drop one", edit{"a.go": goHead + "const most = 3\n"})
	p.commit("Add another", edit{"a.go": goHead + "const most = 3\nconst days = 7\n"})
	if got := describe(p.check(limit)) + "; " + describe(p.check(depth)); got != "changed a.go#most; missing a.go#days" {
		t.Error(got)
	}
}

func TestANameThatASyntaxErrorMayHideIsUnknown(t *testing.T) {
	const broken = goHead + "func helper() {\n\tx := [\n"
	p := newHistory(t, edit{"a.go": goHead + retry})
	anchor := p.anchor("a.go#Retry")
	for _, e := range []edit{{"a.go": broken + retry}, {"a.go": goHead, "b.go": broken + retry}} {
		p.apply(e)
		if f := p.check(anchor); f.State != code.Unknown || !strings.Contains(f.Reason, "syntax error") {
			t.Errorf("%v: %+v", e, f)
		}
	}
	p.apply(edit{"a.go": broken, "b.go": ""})
	if f := p.check(anchor); f.State != code.Missing {
		t.Errorf("a name that the broken file lacks: %+v", f)
	}
}

// bookOf has a note for each target, with the target as its title.
func (p *project) bookOf(targets ...string) *book.Book {
	p.t.Helper()
	empty, err := book.New("b", "b", book.DefaultDepth)
	must(p.t, err)
	editor := empty.Edit(book.Actor{}, 1)
	for i, target := range targets {
		_, err := editor.Create(book.Root, i, book.NewNode{Title: target, Anchors: []book.Anchor{p.anchor(target)}})
		must(p.t, err)
	}
	return editor.Book()
}

func TestAFileHasTheNotesThatMovedToItInARepositoryOfAnySize(t *testing.T) {
	first := edit{"a/net.go": goHead + retry + helper, "z/far.go": goHead}
	for i := range 150 {
		first[fmt.Sprintf("a/f%d.go", i)] = goHead
	}
	for to, want := range map[string]string{retry: "fresh z/far.go#Retry", retryFive: "changed z/far.go#Retry", retryRenamed: "changed z/far.go#Persist"} {
		p := newHistory(t, first)
		b := p.bookOf("a/net.go#Retry")
		inFile := func(file string) (found []string) {
			for _, anchored := range code.NewAnchors(p.source).InFile(t.Context(), b, file) {
				found = append(found, describe(anchored.Finding))
			}
			return found
		}
		p.apply(edit{"a/net.go": goHead + helper, "z/far.go": goHead + to})
		if got := inFile("z/far.go"); !slices.Equal(got, []string{want}) {
			t.Errorf("the new file has %q, want %q", got, want)
		}
		p.commit("Move", nil)
		if got := slices.Concat(inFile("a/net.go"), inFile("z/far.go"), inFile("a/f1.go")); !slices.Equal(got, []string{want}) {
			t.Errorf("after the commit the files have %q, want %q", got, want)
		}
	}
}
