package tools

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

var restOfItem = regexp.MustCompile(`\n… \(cut at the reply bound; the rest comes with offset: (\d+), skip: (\d+)\)`)

func TestAnItemOverTheReplyBoundComesInParts(t *testing.T) {
	c := newGoBook(t)
	c.ok("snapshot_create", `{"label":"v1"}`)
	long := strings.Repeat("ü", 5000)
	c.ok("node_update", `{"node_id":"Naming","properties":{"routing":"review","routing_ref":"`+long+`"}}`)
	c.env.MaxReply = 1000
	for tool, read := range map[string]func(place string) string{
		"node_history":  func(place string) string { return c.ok("node_history", `{"node_id":"Naming","offset":1`+place+`}`) },
		"gen_routing":   func(place string) string { return c.ok("gen_routing", `{"offset":0`+place+`}`) },
		"snapshot_diff": func(place string) string { return c.diff(`{"from_ts":"v1"` + place + `}`).Diff },
	} {
		text, got := read(""), 0
		for range len(long) {
			got += strings.Count(text, "ü")
			rest := restOfItem.FindStringSubmatch(text)
			if rest == nil {
				break
			}
			text = read(fmt.Sprint(`,"skip":`, rest[2]))
		}
		if got != 5000 {
			t.Errorf("the parts of %s hold %d characters of the value, not 5000", tool, got)
		}
	}
}
