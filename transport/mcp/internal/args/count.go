package args

import (
	"bytes"
	"encoding/json"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// HoldsMore reports whether a JSON list has more than most items, or an object
// more than most members. It keeps none of them, and reads no further than that.
func HoldsMore(text []byte, most int) bool {
	if bytes.Count(text, []byte(",")) < most {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	opening, _ := decoder.Token() // whoever decodes the text reports its faults
	isObject := opening == json.Delim('{')
	if !isObject && opening != json.Delim('[') {
		return false
	}
	for range most {
		if isObject {
			_, _ = decoder.Token() // the key
		}
		if !decoder.More() || decoder.Decode(&skipped{}) != nil {
			return false
		}
	}
	return decoder.More()
}

type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

func (v value) checkCount(path string) error {
	if HoldsMore(v, book.MaxBatch) {
		return fault.Invalid.Errorf("%s has more items than the limit of %d: split it", path, book.MaxBatch)
	}
	return nil
}
