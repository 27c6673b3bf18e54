package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"

	protocol "github.com/mark3labs/mcp-go/mcp"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/args"
)

// This file holds what the protocol or the original's clients need, and the library leaves out.

// mostInBatch bounds a batch, whose replies are all held at once.
const mostInBatch = 100

// answerer returns the encoded reply to one message, or nil if it gets none.
type answerer func(message []byte) []byte

// answerAll answers a message, or a batch of them as revision 2025-03-26 allows.
func answerAll(text []byte, answer answerer) []byte {
	if !isBatch(text) {
		return answerOne(text, answer)
	}
	var batch []json.RawMessage
	if !args.HoldsMore(text, mostInBatch) && json.Unmarshal(text, &batch) != nil {
		return encodedError(protocol.PARSE_ERROR, "the batch is not valid JSON")
	}
	if len(batch) == 0 {
		return encodedError(protocol.INVALID_REQUEST, fmt.Sprintf("a batch holds 1 to %d messages", mostInBatch))
	}
	var replies [][]byte
	for _, message := range batch {
		if reply := answerOne(message, answer); len(reply) > 0 {
			replies = append(replies, bytes.TrimSpace(reply))
		}
	}
	if replies == nil {
		return nil
	}
	return fmt.Appendf(nil, "[%s]", bytes.Join(replies, []byte(",")))
}

func isBatch(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) }

func answerOne(message []byte, answer answerer) []byte {
	if hasNullID(message) {
		return encodedError(protocol.INVALID_REQUEST, nullIDRefusal)
	}
	return answer(message)
}

const nullIDRefusal = "a request's id must be a string or a number, not null; a notification has no id"

// hasNullID finds a request that the library would take for a notification, and drop.
func hasNullID(message []byte) bool {
	if !bytes.Contains(message, []byte("null")) {
		return false
	}
	var envelope struct {
		ID     json.RawMessage `json:"id"`
		Method string          `json:"method"`
	}
	return json.Unmarshal(message, &envelope) == nil && envelope.Method != "" && string(envelope.ID) == "null"
}

func encodedError(code int, message string) []byte {
	encoded, _ := json.Marshal(protocol.NewJSONRPCError(protocol.RequestId{}, code, message, nil)) // it holds only text
	return encoded
}

// withIsError adds "isError": false to the reply of a tool that succeeded, as the
// original sent it. The marks cannot occur inside a string, whose quotes are escaped.
func withIsError(reply []byte) []byte {
	const result, content, failed = `"result":{`, `"content":[{`, `}],"isError":true`
	before, after, isResult := bytes.Cut(reply, []byte(result))
	if !isResult || !bytes.Contains(after, []byte(content)) || bytes.Contains(after, []byte(failed)) {
		return reply
	}
	return fmt.Appendf(nil, `%s%s"isError":false,%s`, before, result, after)
}
