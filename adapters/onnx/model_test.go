//go:build cgo

package onnx

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/meaning"
)

// realModel returns the options of the model that scripts/test provides.
func realModel(t *testing.T) Options {
	t.Helper()
	options := Options{Dir: os.Getenv("OUTLINE_MCP_TEST_MODEL"), Runtime: os.Getenv("OUTLINE_MCP_TEST_RUNTIME"), Files: Default().Files}
	if options.Dir == "" || options.Runtime == "" {
		const advice = "this test needs the model and ONNX Runtime; run it through scripts/test"
		if os.Getenv("CI") != "" {
			t.Fatal(advice)
		}
		t.Skip("SKIPPED: " + advice)
	}
	return options
}

func cosine(a, b []float32) float64 {
	var product, squaredA, squaredB float64
	for i := range a {
		product += float64(a[i] * b[i])
		squaredA += float64(a[i] * a[i])
		squaredB += float64(b[i] * b[i])
	}
	return product / math.Sqrt(squaredA*squaredB)
}

func TestIDsAndVectorsAreThoseOfTheReference(t *testing.T) {
	model := New(realModel(t))
	var cases []struct {
		Text   string
		IDs    []int64
		Vector []float32
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/reference.json")), &cases); err != nil || len(cases) < 10 {
		t.Fatal(len(cases), err)
	}
	for _, c := range cases {
		if got := must(model.readFolder()).tokenizer.IDs(c.Text, mostTokens); !slices.Equal(got, c.IDs) {
			t.Errorf("%.80q has the ids\n%v, want\n%v", c.Text, got, c.IDs)
		}
		if c.Vector == nil {
			continue
		}
		// Processors round a quantized model's sums differently.
		got := must(model.Embed(t.Context(), []string{c.Text})).Vectors[0]
		if len(got) != len(c.Vector) || cosine(got, c.Vector) < 0.98 {
			t.Errorf("%.80q has %d dimensions, at the cosine %.3f to the reference", c.Text, len(got), cosine(got, c.Vector))
		}
	}
}

func TestAVectorDependsOnItsTextAlone(t *testing.T) {
	model := New(realModel(t))
	texts := meaning.Unrelated()
	alone := make([][]float32, len(texts))
	var embedding sync.WaitGroup
	for i := range texts {
		embedding.Go(func() { alone[i] = must(model.Embed(t.Context(), texts[i:i+1])).Vectors[0] })
	}
	embedding.Wait()
	if together := must(model.Embed(t.Context(), texts)).Vectors; !slices.EqualFunc(alone, together, slices.Equal) {
		t.Error("texts that are embedded together get other vectors than each alone")
	}
}

func TestAScriptThatTheModelOnlySpellsGetsNoVector(t *testing.T) {
	model := New(realModel(t))
	for text, known := range map[string]bool{
		"the build fails": true, "Überweisung für Müller": true, "the word 猫 means cat in Japanese": true,
		"ошибка при сборке": false, "APIの権限を確認する": false, "كليد": false, "404 🚀": false, "": false,
	} {
		if got := must(model.Embed(t.Context(), []string{text})).Vectors[0]; known != (got != nil) {
			t.Errorf("%q has %d dimensions", text, len(got))
		}
	}
}

// copyOfModel returns options for a copy, with some files changed, and no checksums.
func copyOfModel(t *testing.T, changes map[string]func([]byte) []byte) Options {
	t.Helper()
	options := realModel(t)
	dir := t.TempDir()
	for _, name := range []string{tokenizerFile, "onnx/model_quantized.onnx", poolingFile} {
		content, _ := os.ReadFile(filepath.Join(options.Dir, name)) // the last is not there
		if change := changes[name]; change != nil {
			content = change(content)
		}
		if content != nil {
			writeFile(t, filepath.Join(dir, name), content)
		}
	}
	return Options{Dir: dir, Runtime: options.Runtime}
}

func TestADamagedModelSaysWhatIsWrong(t *testing.T) {
	const weights = "onnx/model_quantized.onnx"
	half := func(content []byte) []byte { return content[:len(content)/2] }
	gone := func([]byte) []byte { return nil }
	for _, c := range []struct {
		file   string
		change func([]byte) []byte
		files  []File
		want   string
	}{
		{weights, gone, nil, "has no model.onnx"},
		{weights, half, nil, "cannot load the model in"},
		{weights, half, Default().Files, "model_quantized.onnx has the wrong checksum"},
		{tokenizerFile, gone, nil, "cannot read the model"},
		{tokenizerFile, half, nil, "tokenizer.json: unexpected end"},
		{tokenizerFile, func([]byte) []byte { return []byte(`{"model": {"type": "Unigram", "vocab": []}}`) }, nil, "serve this model from an endpoint"},
	} {
		options := copyOfModel(t, map[string]func([]byte) []byte{c.file: c.change})
		options.Files = c.files
		_, err := New(options).Embed(t.Context(), []string{"a text"})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %q", err, c.want)
		}
	}
}

func TestWhatChangesTheVectorsChangesTheName(t *testing.T) {
	embed := func(changes map[string]func([]byte) []byte) meaning.Embedded {
		return must(New(copyOfModel(t, changes)).Embed(t.Context(), []string{"a text"}))
	}
	original := must(New(realModel(t)).Embed(t.Context(), []string{"a text"}))
	if moved := embed(nil); moved.Model != original.Model {
		t.Errorf("in another folder the name is %s, not %s", moved.Model, original.Model)
	}
	pooled := embed(map[string]func([]byte) []byte{poolingFile: func([]byte) []byte { return []byte(`{"pooling_mode_cls_token": true}`) }})
	if pooled.Model == original.Model || slices.Equal(pooled.Vectors[0], original.Vectors[0]) {
		t.Error("pooling by the first token changed neither the name nor the vector")
	}
}

func TestEmbedEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(realModel(t)).Embed(ctx, []string{"a text"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
