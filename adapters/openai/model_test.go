package openai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/core/meaning"
)

const key = "key-of-the-test"

// serve returns a model whose endpoint is a loopback server.
func serve(t *testing.T, answer func(w http.ResponseWriter, r *http.Request, texts []string)) *Model {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Model string
			Input []string
		}
		body, _ := io.ReadAll(r.Body)
		err := json.Unmarshal(body, &request)
		if err != nil || request.Model != "tiny" || r.URL.Path != "/v1/embeddings" || r.Header.Get("Authorization") != "Bearer "+key {
			t.Errorf("a request for %s with %v and %s", r.URL, r.Header, body)
		}
		answer(w, r, request.Input)
	}))
	t.Cleanup(server.Close)
	model, err := New(Options{URL: server.URL + "/v1?secret=" + key, Model: "tiny", Key: key + "\r\n"})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// lengths gives each text the vector [its length, 1], last text first.
func lengths(w http.ResponseWriter, _ *http.Request, texts []string) {
	var items []string
	for i, text := range slices.Backward(texts) {
		items = append(items, fmt.Sprintf(`{"index": %d, "embedding": [%d, 1]}`, i, len(text)))
	}
	fmt.Fprintf(w, `{"data": [%s]}`, strings.Join(items, ","))
}

func wantVectors(t *testing.T, model *Model, texts []string, want ...[]float32) {
	t.Helper()
	got, err := model.Embed(t.Context(), texts)
	if err != nil || !reflect.DeepEqual(got.Vectors, want) {
		t.Errorf("got %v (%v), want %v", got.Vectors, err, want)
	}
}

func TestVectorsComeInTheOrderOfTheirTexts(t *testing.T) {
	wantVectors(t, serve(t, lengths), []string{"a", `b"<猫`}, []float32{1, 1}, []float32{6, 1})
}

// hurried is the context of someone who waits for the answer.
func hurried(t *testing.T, limit time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	t.Cleanup(cancel)
	return ctx
}

func wantFailure(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.ContainsAny(err.Error(), "\n\x1b") || strings.Contains(err.Error(), key) {
		t.Errorf("got %v, want one line with %q and no key", err, want)
	}
}

func TestEachWrongAnswerIsOneLineThatSaysWhy(t *testing.T) {
	pair := func(first string) string { return `{"data": [` + first + `, {"index": 1, "embedding": [0, 0]}]}` }
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{429, "", "limits the rate"},
		{401, `{"error": {"message": "bad key ` + key + `"}}`, "wants a valid key: it answered 401 Unauthorized (bad key …)"},
		{404, `{"error": "no model\n\u001bpull it"}`, "404 Not Found (no model pull it)"},
		{500, "<html>", "answered 500"},
		{503, "", "answered 503"},
		{307, "", "answered 307"},
		{200, "", "not JSON"},
		{200, "<html>", "not JSON"},
		{200, strings.Repeat(" ", 3*answerBytes) + pair(`{"embedding": [1, 2]}`), "not JSON"},
		{200, `{"error": "busy"}`, "the number of vectors is 0, not 2"},
		{200, pair(`{"embedding": "AAAA"}`), "lists of numbers"},
		{200, pair(`{"embedding": [1e99, 1]}`), "lists of numbers"},
		{200, pair(`{"embedding": [NaN, 1]}`), "lists of numbers"},
		{200, pair(`{"embedding": [null, 1]}`), "holds null"},
		{200, pair(`{"embedding": []}`), "is empty"},
		{200, pair(`{"embedding": [1, 2, 3]}`), "differ in length"},
		{200, pair(`{"embedding": [0, 0]}`), "all zero"},
		{200, pair(`{"index": 1, "embedding": [1, 2]}`), "used twice"},
		{200, pair(`{"index": -1, "embedding": [1, 2]}`), "out of range"},
	} {
		var requests atomic.Int32
		model := serve(t, func(w http.ResponseWriter, _ *http.Request, _ []string) {
			requests.Add(1)
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		})
		_, err := model.Embed(hurried(t, leastTimeToRetry), []string{"a"})
		wantFailure(t, err, c.want)
		want := int32(1)
		if c.status == http.StatusInternalServerError {
			want++ // to see whether the text is to blame
		}
		if requests.Load() != want {
			t.Errorf("%q took %d requests while someone waited", c.want, requests.Load())
		}
	}
}

func TestOneVectorForAllTextsIsRefused(t *testing.T) {
	model := serve(t, func(w http.ResponseWriter, r *http.Request, texts []string) {
		lengths(w, r, make([]string, len(texts)))
	})
	_, err := model.Embed(t.Context(), []string{"a", "bb"})
	wantFailure(t, err, "the same vector")
}

func TestAnEndpointThatIsSlowCutOffOrGone(t *testing.T) {
	slow := serve(t, func(_ http.ResponseWriter, r *http.Request, _ []string) { <-r.Context().Done() })
	_, err := slow.Embed(hurried(t, 20*time.Millisecond), []string{"a"})
	wantFailure(t, err, "gave no answer")

	cut := serve(t, func(w http.ResponseWriter, _ *http.Request, _ []string) { w.Header().Set("Content-Length", "100") })
	_, err = cut.Embed(t.Context(), []string{"a"})
	wantFailure(t, err, "broke off its answer")

	gone := serve(t, func(http.ResponseWriter, *http.Request, []string) { panic(http.ErrAbortHandler) })
	_, err = gone.Embed(t.Context(), []string{"a"})
	wantFailure(t, err, "cannot be reached")
}

func TestBackgroundWorkWaitsOutARateLimitUnlessItIsLong(t *testing.T) {
	var requests atomic.Int32
	model := serve(t, func(w http.ResponseWriter, r *http.Request, texts []string) {
		switch requests.Add(1) {
		case 1:
			w.WriteHeader(http.StatusTooManyRequests)
		case 2:
			lengths(w, r, texts)
		default:
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	wantVectors(t, model, []string{"a"}, []float32{1, 1})
	_, err := model.Embed(t.Context(), []string{"a"})
	wantFailure(t, err, "limits the rate")
	if requests.Load() != 3 {
		t.Errorf("%d requests, want 3", requests.Load())
	}
}

func TestTextsThatAreRefusedAsTooLongAreSentInParts(t *testing.T) {
	model := serve(t, func(w http.ResponseWriter, r *http.Request, texts []string) {
		if len(strings.Join(texts, "")) > 300 {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
			return
		}
		lengths(w, r, texts)
	})
	wantVectors(t, model, []string{"a", strings.Repeat("b", 800), "cc"}, []float32{1, 1}, []float32{200, 1}, []float32{2, 1})
}

// llama.cpp refuses a whole request for one text of over 512 tokens, which 800 bytes of JSON can be.
func TestATextThatIsTooLongIsShortenedForSomeoneWhoWaits(t *testing.T) {
	model := serve(t, func(w http.ResponseWriter, r *http.Request, texts []string) {
		if slices.ContainsFunc(texts, func(text string) bool { return len(text) > 512 }) {
			http.Error(w, `{"error": {"message": "input is too large to process"}}`, http.StatusInternalServerError)
			return
		}
		lengths(w, r, texts)
	})
	got, err := model.Embed(hurried(t, leastTimeToRetry), []string{"a", strings.Repeat("[1]", 250)})
	if want := [][]float32{{1, 1}, {375, 1}}; err != nil || !reflect.DeepEqual(got.Vectors, want) {
		t.Errorf("got %v (%v), want %v", got.Vectors, err, want)
	}
}

func TestARefusedTextIsToldFromAnEndpointThatIsDown(t *testing.T) {
	for _, status := range []int{http.StatusBadRequest, http.StatusInternalServerError} {
		var down atomic.Bool
		var requests atomic.Int32
		model := serve(t, func(w http.ResponseWriter, r *http.Request, texts []string) {
			requests.Add(1)
			if down.Load() || slices.Contains(texts, "bad") {
				w.WriteHeader(status)
				return
			}
			lengths(w, r, texts)
		})
		got, err := model.Embed(t.Context(), []string{"a", "bad", "cc"})
		refused, isRefusal := errors.AsType[*meaning.RefusedError](err)
		if !isRefusal || !slices.Equal(refused.Texts, []string{"bad"}) || !reflect.DeepEqual(got.Vectors, [][]float32{{1, 1}, nil, {2, 1}}) {
			t.Errorf("%d gave %v (%v)", status, got.Vectors, err)
		}
		down.Store(true)
		requests.Store(0)
		_, err = model.Embed(t.Context(), slices.Repeat([]string{"a"}, 32))
		wantFailure(t, err, fmt.Sprint("answered ", status))
		if _, isRefusal := errors.AsType[*meaning.RefusedError](err); isRefusal || requests.Load() > 7 {
			t.Errorf("%d for everything gave %T after %d requests", status, err, requests.Load())
		}
	}
}

func TestOtherWeightsBehindTheSameNameGetAnotherName(t *testing.T) {
	var probe atomic.Value
	model := serve(t, func(w http.ResponseWriter, _ *http.Request, _ []string) {
		fmt.Fprintf(w, `{"data": [{"embedding": %s}]}`, probe.Load())
	})
	nameFor := func(vector string) string {
		probe.Store(vector)
		answer, err := model.Embed(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		return answer.Model
	}
	first := nameFor("[3, 2.999, 1]")
	if rounded, other, longer := nameFor("[2.999, 3, 1]"), nameFor("[1, 2, 3]"), nameFor("[3, 2, 1, 2]"); rounded != first || other == first || longer == first {
		t.Errorf("the names are %s, %s, %s and %s, and only the first two should be equal", first, rounded, other, longer)
	}
}

func TestURLsAsPeopleGiveThem(t *testing.T) {
	for url, want := range map[string]string{
		"http://host:1":                 "http://host:1/v1/embeddings",
		"https://host/v1/\r\n":          "https://host/v1/embeddings",
		"https://host/x/embeddings?v=1": "https://host/x/embeddings",
		"localhost:11434":               "must start with http://",
		"https://kim:" + key + "@host":  "holds a password",
	} {
		model, err := New(Options{URL: url, Model: "tiny"})
		if err != nil {
			wantFailure(t, err, want)
		} else if model.Address() != want {
			t.Errorf("%q became %s, want %s", url, model.Address(), want)
		}
	}
}

// FuzzAnswer checks that whatever is accepted has a vector of one length for each text.
func FuzzAnswer(f *testing.F) {
	f.Add(`{"data": [{"index": 1, "embedding": [1, 2]}, {"index": 0, "embedding": [3, 4]}]}`)
	f.Fuzz(func(t *testing.T, content string) {
		vectors, err := vectorsIn([]byte(content), 2)
		if err == nil && (len(vectors) != 2 || len(vectors[0]) == 0 || len(vectors[0]) != len(vectors[1])) {
			t.Errorf("%q gave %v", content, vectors)
		}
	})
}
