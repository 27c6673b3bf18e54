package exchange

import (
	"bytes"
	"errors"
	"io"
)

// feed hands text to the decoder. It counts the lines, keeps the source's error,
// and shortens long runs of white space, which the decoder would hold in memory whole.
type feed struct {
	source   io.Reader
	newlines int
	err      error

	// The state at the end of what was handed on.
	inString, escaped, blank bool
}

func (f *feed) Read(p []byte) (int, error) {
	const most = 4 << 10 // bounds what lineAt counts back
	for {
		n, err := f.source.Read(p[:min(len(p), most)])
		f.newlines += bytes.Count(p[:n], []byte{'\n'})
		if !errors.Is(err, io.EOF) {
			f.err = err
		}
		blank := n > 0 && !f.inString && len(bytes.TrimLeft(p[:n], " \t\r\n")) == 0
		if blank && f.blank && err == nil {
			continue
		}
		f.blank = blank
		f.followStrings(p[:n])
		return n, err
	}
}

func (f *feed) followStrings(text []byte) {
	for _, char := range text {
		if char == '"' && !f.escaped {
			f.inString = !f.inString
		}
		f.escaped = char == '\\' && !f.escaped
	}
}
