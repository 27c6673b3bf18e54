//go:build cgo

package treesitter

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/core/code"
)

func (p *project) parsed(name string) *code.Parsed {
	matches, err := p.source.Read(p.t.Context(), "", []string{name}, code.WithDeclarations)
	must(p.t, err)
	return matches[0].Files[0].Parsed
}

func TestAnUnchangedFileIsParsedOnce(t *testing.T) {
	p := newProject(t, map[string]string{"a.js": "function a() {}"})
	first := p.parsed("a.js")
	if p.write("a.js", "function a() {}"); p.parsed("a.js") != first {
		t.Error("the same bytes were parsed again")
	}
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	p := newProject(t, nil)
	long := time.Now().Add(-time.Hour)
	for i := range 200 {
		name := fmt.Sprintf("f%03d", i)
		p.write("a.js", "function "+name+"() {}")
		must(t, os.Chtimes(p.path("a.js"), long, long))
		if i%100 == 0 {
			time.Sleep(60 * time.Millisecond) // so that the stamp settles
		}
		contains(t, p.signatures("a.js"), name)
	}
}

func TestAStampProvesNothingWithinTheClocksTick(t *testing.T) {
	second := time.Unix(1_700_000_000, 0)
	coarse, fine := stamp{modified: second.UnixNano()}, stamp{changed: second.UnixNano() + 1}
	if coarse.settledBy(second.Add(2*time.Second)) || fine.settledBy(second.Add(10*time.Millisecond)) {
		t.Error("settled too soon")
	}
	if !coarse.settledBy(second.Add(4*time.Second)) || !fine.settledBy(second.Add(time.Second)) {
		t.Error("settled too late")
	}
}

func TestTheCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	c := newCache(25_000)
	for _, path := range []string{"a", "b", "a", "c", "too large"} {
		c.put(cacheKey{path: path}, cached{weight: 10_000 * len(path)})
	}
	for path, want := range map[string]bool{"a": true, "b": false, "c": true, "too large": false} {
		if _, kept := c.get(cacheKey{path: path}); kept != want {
			t.Errorf("%s kept: %v", path, kept)
		}
	}
}

func TestCallersMayShareASource(t *testing.T) {
	p, _ := samples(t)
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			contains(t, p.outline(code.Request{Patterns: []string{"."}}), "Push")
			p.anchor("mailer.rb#helper")
		})
	}
	callers.Wait()
}

func BenchmarkOutline(b *testing.B) {
	text, err := os.ReadFile("testdata/languages/store.ts")
	must(b, err)
	p := newProject(b, nil)
	for i := range 250 {
		p.write(fmt.Sprintf("src/part%d/file%d.ts", i%10, i), strings.Repeat(string(text), 2))
	}
	request := code.Request{Patterns: []string{"src"}, MaxChars: 40_000}
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			p.source.cache = newCache(cacheBytes)
			p.outline(request)
		}
	})
	b.Run("repeated", func(b *testing.B) {
		for b.Loop() {
			p.outline(request)
		}
	})
}
