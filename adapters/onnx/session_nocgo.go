//go:build !cgo

package onnx

// Available reports whether this build can run a model.
const Available = false

type session struct{}

func openLibrary(string) (string, error) { return "", ErrNoCgo }

func newSession([]byte) (*session, error) { return nil, ErrNoCgo }

func (*session) run([]int64) ([]float32, int, error) { return nil, 0, ErrNoCgo }
