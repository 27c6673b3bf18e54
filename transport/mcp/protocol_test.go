package mcp

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/service"
)

var update = flag.Bool("update", false, "rewrite the snapshot of tools/list and the tool reference")

// golden compares text with a generated file that is kept in the repository.
func golden(t *testing.T, path, text string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if kept, err := os.ReadFile(path); err != nil || string(kept) != text {
		t.Errorf("%s is out of date (%v). If the change is meant, run: go test ./transport/mcp -update", path, err)
	}
}

func newStdioServer(t *testing.T, o Options) *Server {
	t.Helper()
	o.Logger, o.User = slog.New(slog.NewTextHandler(t.Output(), nil)), "kim"
	if o.Tools != ProfileCode {
		o.Service = service.New(memory.New(), service.Options{})
	}
	s, err := New(o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// converse sends "METHOD PARAMS" requests over one stdio connection, and returns
// the result or the error of each.
func converse(t *testing.T, s *Server, requests ...string) (answers []string) {
	t.Helper()
	var in, out bytes.Buffer
	for id, request := range requests {
		method, params, _ := strings.Cut(request, " ")
		fmt.Fprintf(&in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
	}
	if err := s.ServeStdio(t.Context(), &in, &out); err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(out.Bytes()) {
		var response struct{ Result, Error json.RawMessage }
		if err := json.Unmarshal(line, &response); err != nil {
			t.Fatal(err)
		}
		answers = append(answers, string(response.Result)+string(response.Error))
	}
	if len(answers) != len(requests) {
		t.Fatalf("%d answers to %d requests: %q", len(answers), len(requests), answers)
	}
	return answers
}

// expect converses, given each request followed by a part of its answer.
func expect(t *testing.T, s *Server, script ...string) {
	t.Helper()
	var requests []string
	for i := 0; i < len(script); i += 2 {
		requests = append(requests, script[i])
	}
	for i, answer := range converse(t, s, requests...) {
		if want := script[2*i+1]; !strings.Contains(answer, want) {
			t.Errorf("%s\ngave %.600s\nwant %s", requests[i], answer, want)
		}
	}
}

const greeting = `initialize {"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"editor","version":"1"}}`

func TestRefusalsAreResultsAndJSONIsStructured(t *testing.T) {
	expect(t, newStdioServer(t, Options{}),
		greeting, `"protocolVersion":"2025-06-18"`,
		`tools/call {"name":"toc"}`, `"isError":true`,
		`tools/call {"name":"init","arguments":{"slug":"b","title":"B"}}`, `Auto-selected`,
		`tools/call {"name":"node_query","arguments":{"format":"json"}}`, `"structuredContent":{"matches":0,"nodes":[]}`,
		`tools/call {"name":"no_such_tool"}`, `-32602`,
	)
}

func TestTheAuthorIsByThenTheClientThenTheUser(t *testing.T) {
	const modern = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},` +
		`"io.modelcontextprotocol/clientInfo":{"name":"sessionless","version":"1"}}`
	s := newStdioServer(t, Options{})
	converse(t, s,
		`tools/call {"name":"init","arguments":{"slug":"b","title":"B"}}`,
		`tools/call {"name":"node_create","arguments":{"title":"A"}}`,
		greeting,
		`tools/call {"name":"node_create","arguments":{"title":"B"}}`,
		`tools/call {"name":"node_create","arguments":{"title":"C","by":" lee "}}`,
		`tools/call {"name":"node_create","arguments":{"title":"D"},`+modern+`}`,
	)
	history, err := s.options.Service.History(t.Context(), "b", service.HistoryQuery{})
	var authors []string
	for _, entry := range history.Entries {
		authors = append(authors, entry.Author)
	}
	if got := strings.Join(authors, " "); err != nil || got != "kim editor lee sessionless" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestResourcesAndCompletions(t *testing.T) {
	const complete = `completion/complete {"ref":{"type":"ref/resource","uri":"outline://book/{slug}"},"argument":`
	expect(t, newStdioServer(t, Options{}),
		greeting, `"completions"`,
		`tools/call {"name":"init","arguments":{"slug":"team","title":"Team"}}`, `Created`,
		`tools/call {"name":"node_create","arguments":{"title":"Rule","body":"Be kind.","properties":{"inject":true}}}`, `Created`,
		`tools/call {"name":"init","arguments":{"slug":"other","title":"Other"}}`, `Created`,
		`resources/list {}`, `outline://guides/keeping-a-book`,
		`resources/read {"uri":"outline://guides/snapshot-workflow"}`, `snapshot_restore`,
		`resources/templates/list {}`, `outline://book/{slug}/node/{id}`,
		`resources/read {"uri":"outline://book/team"}`, `## Rule\nBe kind.`,
		`resources/read {"uri":"outline://book/team/node/1"}`, `# 1. Rule (id: `,
		`tools/call {"name":"toc"}`, `The book is empty`, // reading selected nothing
		`resources/read {"uri":"outline://book/nope"}`, `"code":-32002`,
		complete+`{"name":"slug","value":"T"}}`, `"values":["team"]`,
		complete+`{"name":"id","value":""}}`, `"values":[]`,
	)
}

func TestAReadOnlyServerCannotBeMadeToWrite(t *testing.T) {
	s := newStdioServer(t, Options{ReadOnly: true})
	expect(t, s, `tools/call {"name":"init","arguments":{"slug":"b","title":"B"}}`, `-32602`)
	if result := s.Call(t.Context(), "init", []byte(`{"slug":"b","title":"B"}`)); !result.IsError {
		t.Errorf("got %+v", result)
	}
}
