// Package model is a model API on loopback that plays a script and records each
// request. It speaks enough of Anthropic's, OpenAI's and Google's formats for their clients.
package model

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Step is one reply of the model: a tool call, or with no Tool the end of its turn.
type Step struct {
	Tool string
	// Namespace is that of an MCP server's tool, in OpenAI's format.
	Namespace string
	// Input is a JSON object, or the plain text of a tool that takes text.
	Input string
	// For, unless nil, keeps the step for a request that it accepts, such as a subagent's.
	For func(request string) bool
}

// Server plays one script at a time.
type Server struct {
	*httptest.Server
	mutex    sync.Mutex
	steps    []Step
	requests []string
	// replies numbers the ids in all replies, as a client drops what it has seen.
	replies int
}

// Start listens on a free port.
func Start() *Server {
	s := &Server{}
	s.Server = httptest.NewServer(http.HandlerFunc(s.answer))
	return s
}

// Play forgets the requests so far, and answers the next with these steps. After the last it ends every turn.
func (s *Server) Play(steps []Step) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.steps, s.requests = slices.Clone(steps), nil
}

// Requests returns the bodies of the requests that took a step, or would have.
func (s *Server) Requests() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	path := strings.ToLower(r.URL.Path)
	contentType := "text/event-stream"
	var reply string
	switch {
	case strings.Contains(path, "count"):
		contentType, reply = "application/json", `{"input_tokens":10,"totalTokens":10}`
	case strings.HasSuffix(path, "/messages"):
		reply = anthropicReply(s.next(body))
	case strings.HasSuffix(path, "/responses"):
		reply = openAIReply(s.next(body))
	case strings.HasSuffix(path, ":streamgeneratecontent"):
		reply = "data: " + googleReply(s.next(body)) + "\n\n"
	case strings.HasSuffix(path, ":generatecontent"):
		contentType, reply = "application/json", googleReply(s.next(body))
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", contentType)
	_, _ = io.WriteString(w, reply) // a client that has gone fails the check by itself
}

// next records a request, and returns its step and its number.
func (s *Server) next(body []byte) (step Step, number int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.replies++
	if !offersTools(body) {
		return Step{}, s.replies
	}
	request := string(body)
	s.requests = append(s.requests, request)
	if at := slices.IndexFunc(s.steps, func(step Step) bool { return step.For == nil || step.For(request) }); at >= 0 {
		step = s.steps[at]
		s.steps = slices.Delete(s.steps, at, at+1)
	}
	return step, s.replies
}

// offersTools tells the conversation from a client's side requests, such as for a title.
func offersTools(body []byte) bool {
	var request struct {
		Tools []json.RawMessage
		Input []struct{ Type string }
	}
	_ = json.Unmarshal(body, &request) // what cannot be read offers none
	return len(request.Tools) > 0 || slices.Contains(request.Input, struct{ Type string }{"additional_tools"})
}
