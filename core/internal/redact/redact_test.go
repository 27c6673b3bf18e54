package redact

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

const secret = "hunter-2"

func redactorOf(t *testing.T, text string) *Redactor {
	t.Helper()
	r, err := New(text)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func jsonOf(n *book.Node) string {
	text, _ := json.Marshal(n)
	return string(text)
}

func TestEveryTextOfANodeIsRedacted(t *testing.T) {
	text, properties := "a "+secret, map[string]string{secret: "one", Mark: "two", "k": secret}
	n := &book.Node{
		Title: text, Body: text + text, Placeholder: text, Properties: properties, VerifiedBy: text,
		Links:    []book.Link{{Rel: secret}, {Rel: "purged"}, {Rel: "see"}},
		Anchors:  []book.Anchor{{Target: text, Repository: text}},
		Origin:   &book.Origin{Source: text, Path: text, Headings: []string{text}},
		Proposal: &book.Proposal{Title: &text, Body: &text, Properties: properties, PropertiesPatch: properties, By: text, Note: text},
	}
	before := jsonOf(n)
	r := redactorOf(t, secret+"\r\n")
	clean := r.Node(n)
	if strings.Contains(jsonOf(clean), secret) || jsonOf(n) != before {
		t.Errorf("got %s from %s", jsonOf(clean), jsonOf(n))
	}
	if clean.Properties[Mark] != "two" || clean.Properties[Mark+"_"] != "one" || len(clean.Links) != 2 {
		t.Errorf("a value was lost or doubled: %s", jsonOf(clean))
	}
	if r.Node(clean) != clean {
		t.Error("a node without the text was copied")
	}
}

func TestLineEndsOfEitherKindMatch(t *testing.T) {
	for _, text := range []string{"one\ntwo\n", "one\r\ntwo\r\n"} {
		if got := redactorOf(t, text).Text("one\ntwo, one\r\ntwo, one two"); got != "[purged], [purged], one two" {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestARevisionStaysAsFreshAsItWas(t *testing.T) {
	fresh := &book.Node{Title: "T", Body: secret}
	fresh.Proposal = &book.Proposal{Title: new("U"), Base: fresh.Fingerprint()}
	stale := &book.Node{Title: "T", Body: secret + " and more", Proposal: fresh.Proposal}
	r := redactorOf(t, secret)
	cleanFresh, cleanStale := r.Node(fresh), r.Node(stale)
	if cleanFresh.ProposalStale() || !cleanStale.ProposalStale() || book.Differing(cleanFresh, cleanStale) != book.FieldBody {
		t.Errorf("got %s and %s", jsonOf(cleanFresh), jsonOf(cleanStale))
	}
}

func TestTextsThatWouldWreckABookAreRefused(t *testing.T) {
	for _, text := range []string{"", " \n", "the\n", "urged", "ab\x00cd", "ab\xffcd"} {
		if _, err := New(text); !errors.Is(err, fault.Invalid) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
