package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const (
	symptom = "shoppers were billed double"
	cause   = "Idempotent payments"
	remedy  = "Send an idempotency key with each card charge, so that a retry never charges a customer twice."
)

// addPaymentNotes makes the project's book, in which no note has a word of the symptom.
func (u *user) addPaymentNotes() {
	u.t.Helper()
	u.writeFile(".outline-book", "team\n")
	notes := "# " + cause + "\n\n" + remedy + "\n\n# Fonts\n\nHeadings use a serif typeface.\n\n# Lunch\n\nThe canteen opens at noon.\n"
	u.ok("import", u.writeFile("notes.md", notes), "--book", "team")
}

// withHub returns a user who downloads the real model from a loopback hub, and the runtime's path.
// The hub refuses so many requests first.
func (u *user) withHub(refusals int32) (with *user, runtime string, requests *atomic.Int32) {
	u.t.Helper()
	model, runtime := os.Getenv("OUTLINE_MCP_TEST_MODEL"), os.Getenv("OUTLINE_MCP_TEST_RUNTIME")
	if model == "" || runtime == "" {
		const advice = "this test needs the model and ONNX Runtime; run it through scripts/test"
		if os.Getenv("CI") != "" {
			u.t.Fatal(advice)
		}
		u.t.Skip("SKIPPED: " + advice)
	}
	requests = new(atomic.Int32)
	files := http.StripPrefix("/Xenova/all-MiniLM-L6-v2/resolve/main", http.FileServer(http.Dir(model)))
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) <= refusals {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		files.ServeHTTP(w, r)
	}))
	u.t.Cleanup(hub.Close)
	return u.with("HF_ENDPOINT=" + hub.URL), runtime, requests
}

// soonSays asks again until the answer has a text: background work takes a moment, and a hook gives a busy machine little time.
func soonSays(t *testing.T, want string, ask func() string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		answer := ask()
		if strings.Contains(answer, want) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("missing %q in:\n%s", want, answer)
		}
	}
}

// promptHookSays runs the hook in a new conversation each time.
func (u *user) promptHookSays(prompt, want string) {
	u.t.Helper()
	soonSays(u.t, want, func() string {
		event := fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":"%d","prompt":%q}`, time.Now().UnixNano(), prompt)
		return u.run(event, "hook", "claude-code").stdout
	})
}

func TestSearchByMeaningWithTheRealModel(t *testing.T) {
	u, runtime, downloads := newUser(t).withHub(0)
	u.addPaymentNotes()
	contains(t, u.ok("search", symptom), "No matching nodes")
	contains(t, u.ok("embeddings", "status"), "is off")
	if downloads.Load() > 0 {
		t.Error("the hub was asked before the user enabled it")
	}
	if o := u.run("", "embeddings", "enable", "--runtime", u.writeFile("libonnxruntime.so", "text")); o.status != 1 || !strings.Contains(o.stderr, "install it with: ") {
		t.Errorf("without a runtime: %+v", o)
	}
	contains(t, u.ok("embeddings"), "is off")

	contains(t, u.ok("embeddings", "enable", "--runtime", runtime), "ONNX Runtime 1.", "Book team: 3 of 3 notes embedded")
	found := u.ok("search", symptom)
	contains(t, found, "1 match", cause, "by meaning")
	lacks(t, found, "words alone")
	u.promptHookSays("a buyer got billed two times for one purchase after a retried card payment", remedy)
	lacks(t, u.ok("recall", "thanks, that works"), "##")
	contains(t, u.ok("search", "--json", "ошибка при сборке fonts"), `"matches":1,`)

	server := u.serveHTTP()
	contains(t, server.client("").get("/ui/search?q=shoppers+were+billed+double", http.StatusOK), cause, "by meaning")
	client := server.client("").initialized()
	created := client.ok("node_create", `{"book":"team","title":"No double charging","body":"Every card charge carries an idempotency key, or a retry would charge the customer twice."}`)
	soonSays(t, "means nearly the same as", func() string { return created + client.ok("search", `{"book":"team","query":"lunch"}`) })
	contains(t, client.ok("book_lint", `{"book":"team","checks":["similar_notes"]}`), cause, "No double charging")

	model := filepath.Join(u.home, "data", "outline-mcp", "models", "all-MiniLM-L6-v2", "onnx", "model_quantized.onnx")
	if err := os.Truncate(model, 1000); err != nil {
		t.Fatal(err)
	}
	contains(t, u.ok("search", "canteen"), "Ranked by words alone: the model is damaged", "Lunch")
	u.promptHookSays("when does the canteen open for lunch", "the model is damaged")
	if o := u.run("", "embeddings", "status"); o.status != 1 || !strings.Contains(o.stdout, "wrong checksum") {
		t.Errorf("the status of a damaged model: %+v", o)
	}
	contains(t, u.ok("doctor"), "Warning: search by meaning does not work", "wrong checksum")
	contains(t, u.ok("embeddings", "enable"), "4 of 4 notes")
	contains(t, u.with("OUTLINE_MCP_EMBEDDINGS_RUNTIME=/nowhere").ok("search", "canteen"), "Ranked by words alone: ONNX Runtime is not at /nowhere", "Lunch")
	lacks(t, u.with("OUTLINE_MCP_EMBEDDINGS=off").ok("search", symptom), cause, "words alone")

	u.ok("embeddings", "disable", "--delete")
	lacks(t, u.ok("search", symptom), cause, "words alone")
	if _, err := os.Stat(model); err == nil {
		t.Error("the model is still there")
	}
}

func TestAServerWithOnlyVariablesFetchesItsModelOnceTheHubIsUp(t *testing.T) {
	const revisions = 2
	u, runtime, _ := newUser(t).withHub(revisions)
	u.addPaymentNotes()
	client := u.with("OUTLINE_MCP_EMBEDDINGS=on", "OUTLINE_MCP_EMBEDDINGS_RUNTIME="+runtime).connect()
	soonSays(t, cause, func() string { return client.ok("search", `{"query":"`+symptom+`"}`) })
}

// embeddingEndpoint is a model to which billing and charging mean the same.
type embeddingEndpoint struct {
	url string
	// requests counts all, and passages the texts of notes.
	requests, passages atomic.Int32
	// status, unless 0, is the answer to every request.
	status atomic.Int32
}

func newEmbeddingEndpoint(t *testing.T) *embeddingEndpoint {
	e := &embeddingEndpoint{}
	server := httptest.NewServer(e)
	t.Cleanup(server.Close)
	e.url = server.URL + "/v1"
	return e
}

func (e *embeddingEndpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e.requests.Add(1)
	var request struct{ Input []string }
	switch {
	case e.status.Load() != 0:
		w.WriteHeader(int(e.status.Load()))
		return
	case r.Header.Get("Authorization") != "Bearer the-key" || json.NewDecoder(r.Body).Decode(&request) != nil:
		w.WriteHeader(http.StatusUnauthorized)
		return
	case strings.Contains(strings.Join(request.Input, " "), "Darn"):
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	var items []map[string][256]int
	for _, text := range request.Input {
		var vector [256]int
		if strings.Contains(text, "billed") || strings.Contains(text, "charge") {
			vector[0] = 1
		} else {
			vector[1+len(text)%255] = 1
		}
		if strings.Contains(text, "\n") {
			e.passages.Add(1)
		}
		items = append(items, map[string][256]int{"embedding": vector})
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"data": items})
}

func (e *embeddingEndpoint) variables() []string {
	return []string{"OUTLINE_MCP_EMBEDDINGS_URL=" + e.url, "OUTLINE_MCP_EMBEDDINGS_MODEL=tiny", "OUTLINE_MCP_EMBEDDINGS_KEY=the-key", "OUTLINE_MCP_EMBEDDINGS_TIMEOUT=1m"}
}

func (e *embeddingEndpoint) wantPassages(t *testing.T, want int32) {
	t.Helper()
	if got := e.passages.Load(); got != want {
		t.Errorf("the endpoint was sent %d passages, want %d", got, want)
	}
}

func TestARefusedNoteStopsNoBookFromBeingEmbedded(t *testing.T) {
	u := newUser(t)
	u.ok("import", u.writeFile("rude.md", "# Cursing\n\nDarn.\n\n# Manners\n\nSay please.\n"), "--book", "alpha")
	u.addPaymentNotes()
	if err := os.Remove(filepath.Join(u.dir, ".outline-book")); err != nil {
		t.Fatal(err)
	}
	o := u.with(newEmbeddingEndpoint(t).variables()...).run("", "embeddings", "update")
	contains(t, o.stdout, "Book alpha: 1 of 2 notes", "Book team: 3 of 3 notes")
	contains(t, o.stderr, "refused 1 note of book alpha", "400 Bad Request", "Cursing")
	if o.status != 1 {
		t.Errorf("it exited %d", o.status)
	}
}

func TestSearchByMeaningThroughAnEndpoint(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		endpoint := newEmbeddingEndpoint(t)
		u = u.with("MY_KEY=the-key", "OUTLINE_MCP_EMBEDDINGS_TIMEOUT=1m")
		u.addPaymentNotes()
		enable := []string{"embeddings", "enable", "--url", endpoint.url, "--model", "tiny"}
		contains(t, u.run("", enable...).stderr, "wants a valid key")
		lacks(t, u.fails(1, append(enable, "--key-variable", "the-key")...), "the-key")
		contains(t, u.ok(append(enable, "--key-variable", "MY_KEY")...), "3 of 3 notes")
		saved := filepath.Join(u.home, ".config", "outline-mcp", "embeddings.json")
		if content, err := os.ReadFile(saved); err != nil || strings.Contains(string(content), "the-key") {
			t.Errorf("the saved choice is %s (%v)", content, err)
		}
		overruled := u.with(append(endpoint.variables(), "OUTLINE_MCP_EMBEDDINGS_MODEL=other")...)
		contains(t, overruled.ok(append(enable, "--key-variable", "MY_KEY")...), "other at "+endpoint.url, "no book was embedded")
		teammate := u.with(append(endpoint.variables(), "XDG_CONFIG_HOME="+t.TempDir())...)
		contains(t, teammate.ok("recall", symptom), cause, "(by meaning)")
		endpoint.wantPassages(t, 3)

		client := u.connect()
		client.ok("node_create", `{"title":"Refunds","body":"Undo a charge within a week."}`)
		soonSays(t, "4 of 4 notes", func() string { return u.ok("embeddings", "status") })
		search := func() string { return client.ok("search", `{"query":"canteen `+symptom+`"}`) }
		contains(t, search(), "Refunds", "Lunch")
		for status, reason := range map[int32]string{429: "limits the rate", 200: "answered wrongly"} {
			endpoint.status.Store(status)
			contains(t, search(), "Ranked by words alone: the endpoint", reason, "1 match", "Lunch")
		}

		u.ok("embeddings", "disable")
		sent := endpoint.requests.Load()
		contains(t, search(), "search by meaning is off", "Lunch")
		if endpoint.requests.Load() != sent {
			t.Error("a running server still sends to the endpoint")
		}
	})
}

func TestBadEmbeddingSettingsLeaveSearchByWords(t *testing.T) {
	u := newUser(t)
	u.addPaymentNotes()
	contains(t, u.fails(1, "embeddings", "update"), "is off")
	contains(t, u.fails(1, "embeddings", "enable", "--url", "http://127.0.0.1"), "--url needs --model")
	contains(t, u.fails(1, "embeddings", "enable", "--model", "nomic-embed-text"), "there is no folder nomic-embed-text", "--url")
	contains(t, u.with("OUTLINE_MCP_EMBEDDINGS=maybe").ok("search", "canteen"), "must be on or off", "Lunch")
	contains(t, u.with("OUTLINE_MCP_EMBEDDINGS_MODEL="+u.dir).ok("search", "canteen"), "has no model.onnx", "Lunch")
	const saved = "../.config/outline-mcp/embeddings.json"
	u.writeFile(saved, `{"model": `)
	contains(t, u.ok("search", "canteen"), "embeddings.json", "Lunch")
	u.writeFile(saved, "\uFEFF{\r\n\"model\": \"tiny\", \"url\": \""+newEmbeddingEndpoint(t).url+"\"}")
	contains(t, u.with("OUTLINE_MCP_EMBEDDINGS_KEY=the-key", "OUTLINE_MCP_EMBEDDINGS_TIMEOUT=1m").ok("search", symptom), cause)
}

func TestAFolderAndAServersCopyKeepTheirVectors(t *testing.T) {
	admin := newUser(t)
	admin.addPaymentNotes()
	token := admin.addAccess("ada", "--role", "read")
	laptop := newLaptop(t, admin.serveHTTP().url, token)
	folder := newUser(t)
	folder.writeFile("notes/payments.md", "# "+cause+"\n\n"+remedy+"\n")
	folder.writeFile(".outline-book", "./notes\n")
	for u, passages := range map[*user]int32{laptop: 3, folder: 1} {
		endpoint := newEmbeddingEndpoint(t)
		u = u.with(endpoint.variables()...)
		contains(t, u.ok("embeddings", "update"), fmt.Sprintf(": %d of %[1]d note", passages))
		u.promptHookSays(symptom, "(by meaning)")
		endpoint.wantPassages(t, passages)
	}
}
