//go:build cgo

package onnx

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	ort "github.com/yalue/onnxruntime_go"
)

// Available reports whether this build can run a model.
const Available = true

func openLibrary(path string) (version string, err error) {
	ort.SetSharedLibraryPath(path)
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return "", oneLine(err)
	}
	return ort.GetVersion(), ort.DisableTelemetry()
}

// session is a loaded model. It lives as long as the process.
type session struct {
	*ort.DynamicAdvancedSession
	inputs int
}

// inputNames are BERT's. Some models lack the last.
var inputNames = []string{"input_ids", "attention_mask", "token_type_ids"}

const outputName = "last_hidden_state"

func newSession(weights []byte) (*session, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, oneLine(err)
	}
	defer options.Destroy() //nolint:errcheck // It fails only when called twice.
	if err := cmp.Or(options.SetIntraOpNumThreads(1), options.SetInterOpNumThreads(1)); err != nil {
		return nil, oneLine(err)
	}
	// Asking the runtime for the names would load the model a second time.
	names := inputNames
	if !bytes.Contains(weights, []byte(names[2])) {
		names = names[:2]
	}
	loaded, err := ort.NewDynamicAdvancedSessionWithONNXData(weights, names, []string{outputName}, options)
	if err != nil {
		return nil, oneLine(err)
	}
	return &session{loaded, len(names)}, nil
}

// run returns the state of each token, one after the other, and the width of one.
func (s *session) run(ids []int64) (states []float32, width int, err error) {
	var inputs []ort.Value
	outputs := []ort.Value{nil}
	defer func() { err = errors.Join(err, destroy(inputs), destroy(outputs)) }()
	mask, types := slices.Repeat([]int64{1}, len(ids)), make([]int64, len(ids))
	for _, values := range [][]int64{ids, mask, types}[:s.inputs] {
		tensor, err := ort.NewTensor(ort.NewShape(1, int64(len(ids))), values)
		if err != nil {
			return nil, 0, oneLine(err)
		}
		inputs = append(inputs, tensor)
	}
	if err := s.Run(inputs, outputs); err != nil {
		return nil, 0, oneLine(err)
	}
	output, isFloat := outputs[0].(*ort.Tensor[float32])
	if !isFloat || len(output.GetShape()) != 3 || len(output.GetData()) == 0 {
		return nil, 0, fmt.Errorf("its %s is not a vector of float32 for each token", outputName)
	}
	return slices.Clone(output.GetData()), int(output.GetShape()[2]), nil
}

func destroy(values []ort.Value) (err error) {
	for _, value := range values {
		if value != nil {
			err = errors.Join(err, value.Destroy())
		}
	}
	return err
}

// oneLine flattens the runtime's errors, which have no types and may span lines.
func oneLine(err error) error { return errors.New(strings.Join(strings.Fields(err.Error()), " ")) }
