// Package secrets notices private keys, and tokens of well-known shapes, in
// notes. Nothing that it returns repeats one.
package secrets

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Advice says what to do about a secret that is stored.
const Advice = "If it is real, revoke it. An edit leaves it in history; a person removes it for good with `outline-mcp purge`."

// match is a secret in a text.
type match struct {
	kind       string
	start, end int
}

// opens has a bit for the first two bytes of each prefix, so most of a text costs one look a byte.
var opens = func() (table [256][4]uint64) {
	for _, s := range shapes {
		for _, prefix := range s.prefixes {
			table[prefix[0]][prefix[1]/64] |= 1 << (prefix[1] % 64)
		}
	}
	return table
}()

func matches(text string) iter.Seq[match] {
	return func(yield func(match) bool) {
		for at := 0; at+1 < len(text); at++ {
			if opens[text[at]][text[at+1]/64]&(1<<(text[at+1]%64)) == 0 || !startsWord(text, at) {
				continue
			}
			kind, length := measure(text[at:min(len(text), at+mostBytes)])
			if length == 0 {
				continue
			}
			if !isPlaceholder(text[at:at+length]) && !yield(match{kind, at, at + length}) {
				return
			}
			at += length - 1
		}
	}
}

// startsWord also accepts the place after an escape, as in "a\nb" within JSON.
func startsWord(text string, at int) bool {
	return at == 0 || span(text[at-1:at], alphanumeric) == 0 || at > 1 && text[at-2] == '\\'
}

func measure(text string) (kind string, length int) {
	for _, s := range shapes {
		for _, prefix := range s.prefixes {
			rest, found := strings.CutPrefix(text, prefix)
			if !found {
				continue
			}
			if length := s.measure(rest); length > 0 {
				return s.kind, len(prefix) + length
			}
		}
	}
	return "", 0
}

func isPlaceholder(value string) bool {
	return strings.Contains(value, "xxxxxxxxxxxx") || strings.Contains(value, "XXXXXXXXXXXX")
}

// Mask returns a text with "[secret]" in place of each.
func Mask(text string) string {
	var masked strings.Builder
	done := 0
	for m := range matches(text) {
		masked.WriteString(text[done:m.start] + "[secret]")
		done = m.end
	}
	if done == 0 {
		return text
	}
	return masked.String() + text[done:]
}

// Finding is a kind of secret in one part of a node.
type Finding struct {
	// Kind is as in "a GitHub token", and Part as in "body".
	Kind, Part string
}

func (f Finding) String() string { return f.Kind + " in its " + f.Part }

// In returns what a node holds, each kind once for each part.
func In(n *book.Node) []Finding { return added(&book.Node{}, n) }

// added returns the findings whose values the same part of old does not hold.
func added(old, n *book.Node) (findings []Finding) {
	look := func(part, before, after string) {
		if before == after {
			return
		}
		// An append to a long note costs what it adds, and a secret that it may complete.
		start := 0
		if strings.HasPrefix(after, before) {
			start = max(0, len(before)-mostBytes)
		}
		var known map[string]bool
		for m := range matches(after[start:]) {
			if known == nil {
				known = valuesIn(before)
			}
			finding := Finding{m.kind, part}
			if !known[after[start+m.start:start+m.end]] && !slices.Contains(findings, finding) {
				findings = append(findings, finding)
			}
		}
	}
	look("title", old.Title, n.Title)
	look("body", old.Body, n.Body)
	look("placeholder", old.Placeholder, n.Placeholder)
	if !maps.Equal(old.Properties, n.Properties) {
		look("properties", textOf(old.Properties), textOf(n.Properties))
	}
	if n.Proposal != nil && n.Proposal != old.Proposal {
		look("pending revision", revisionText(old.Proposal), revisionText(n.Proposal))
	}
	return findings
}

func valuesIn(text string) map[string]bool {
	values := map[string]bool{}
	for m := range matches(text) {
		values[text[m.start:m.end]] = true
	}
	return values
}

func textOf(properties map[string]string) string {
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		text.WriteString(key + "\n" + properties[key] + "\n")
	}
	return text.String()
}

func revisionText(p *book.Proposal) string {
	if p == nil {
		return ""
	}
	proposed := p.AppliedTo(&book.Node{})
	return strings.Join([]string{proposed.Title, proposed.Body, textOf(proposed.Properties), p.Note}, "\n")
}
