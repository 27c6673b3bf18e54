package onnx

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/outlinemcp/outline-mcp/adapters/onnx/internal/wordpiece"
)

const (
	tokenizerFile = "tokenizer.json"
	poolingFile   = "1_Pooling/config.json"
)

// weightFiles are where exports put the model, the smaller first.
var weightFiles = []string{"model_quantized.onnx", "onnx/model_quantized.onnx", "model.onnx", "onnx/model.onnx"}

// folder is what was read of a model's files.
type folder struct {
	// name is a hash of all that decides the vectors.
	name      string
	weights   []byte
	tokenizer *wordpiece.Tokenizer
	// firstToken says that the first token's state stands for a text, not the mean of all.
	firstToken bool
}

func readFolder(dir string, expected []File) (*folder, error) {
	at := slices.IndexFunc(weightFiles, func(name string) bool { return isFile(filepath.Join(dir, name)) })
	if at < 0 {
		return nil, fmt.Errorf("%s has no model.onnx or model_quantized.onnx", dir)
	}
	f := &folder{firstToken: poolsFirstToken(dir)}
	var weightsSum, tokenizerSum string
	var reading errgroup.Group
	reading.Go(func() (err error) {
		f.weights, weightsSum, err = readChecked(dir, weightFiles[at], expected)
		return err
	})
	reading.Go(func() (err error) {
		f.tokenizer, tokenizerSum, err = readTokenizer(dir, expected)
		return err
	})
	if err := reading.Wait(); err != nil {
		return nil, err
	}
	f.name = "onnx:" + checksum(fmt.Append(nil, weightsSum, tokenizerSum, f.firstToken))[:16]
	return f, nil
}

func readTokenizer(dir string, expected []File) (t *wordpiece.Tokenizer, sum string, err error) {
	content, sum, err := readChecked(dir, tokenizerFile, expected)
	if err != nil {
		return nil, "", err
	}
	if t, err = wordpiece.Parse(bytes.TrimPrefix(content, []byte("\uFEFF"))); err != nil {
		return nil, "", fmt.Errorf("cannot use %s: %w", filepath.Join(dir, tokenizerFile), err)
	}
	return t, sum, nil
}

func readChecked(dir, name string, expected []File) (content []byte, sum string, err error) {
	path := filepath.Join(dir, name)
	if content, err = os.ReadFile(path); err != nil {
		return nil, "", fmt.Errorf("cannot read the model: %w", err)
	}
	sum = checksum(content)
	if slices.ContainsFunc(expected, func(f File) bool { return f.Name == name && f.SHA256 != sum }) {
		return nil, "", fmt.Errorf("the model is damaged: %s has the wrong checksum", path)
	}
	return content, sum, nil
}

func checksum(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// poolsFirstToken reads the setting that sentence-transformers saves with a model.
func poolsFirstToken(dir string) bool {
	var pooling struct {
		FirstToken bool `json:"pooling_mode_cls_token"`
	}
	content, err := os.ReadFile(filepath.Join(dir, poolingFile))
	return err == nil && json.Unmarshal(content, &pooling) == nil && pooling.FirstToken
}

// pool makes one vector of the states of a text's tokens.
func (f *folder) pool(states []float32, width int) []float32 {
	if f.firstToken {
		states = states[:width]
	}
	mean := make([]float32, width)
	tokens := float32(len(states) / width)
	for state := range slices.Chunk(states, width) {
		for i, value := range state {
			mean[i] += value / tokens
		}
	}
	return mean
}
