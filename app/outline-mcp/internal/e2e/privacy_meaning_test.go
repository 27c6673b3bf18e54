package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// startOneTopicModel serves an embedding model to which all texts about undoing a release mean the same.
func startOneTopicModel(t *testing.T) string {
	t.Helper()
	type embedded struct {
		Index     int       `json:"index"`
		Embedding []float32 `json:"embedding"`
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		var data []embedded
		for i, text := range request.Input {
			vector := make([]float32, 256)
			if strings.Contains(text, "rolled back") || strings.Contains(text, "revert") {
				vector[0] = 1
			} else {
				vector[1+len(text)%255] = 1
			}
			data = append(data, embedded{i, vector})
		}
		_ = json.NewEncoder(w).Encode(map[string][]embedded{"data": data})
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestMeaningFindsNothingOutsideTheList(t *testing.T) {
	u := newUser(t)
	u.ok("embeddings", "enable", "--url", startOneTopicModel(t), "--model", "one-topic")
	w := u.startWalk("--role", "write", "--books", insideSlug)
	u.ok("embeddings", "update")
	w.query = "/" + insideSlug + "?also=" + outsideSlug
	w.owner.query = w.query

	for tool, arguments := range map[string]string{"search": `{"query":"revert"}`, "recall": `{"prompt":"revert the release"}`} {
		contains(t, w.owner.ok(tool, arguments), "Deploys "+secretWord)
		answer := w.ok(tool, arguments)
		contains(t, answer, "Deploys public")
		lacks(t, answer, secretWord)
	}
	lacks(t, w.ok("search", `{"query":"revert","all_books":true}`), secretWord)
	w.ok("node_create", `{"title":"Twin","body":"We revert."}`)
	similar := w.ok("book_lint", `{"checks":["similar_notes"]}`)
	contains(t, similar, "Twin")
	lacks(t, similar+w.ok("node_create", `{"title":"Next"}`), secretWord)

	w.query = ""
	page := w.get("/ui/search?q=revert", http.StatusOK)
	contains(t, page, "Deploys public")
	lacks(t, page, secretWord)
}
