package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"

	protocol "github.com/mark3labs/mcp-go/mcp"
)

// stdioLine is one message. Of one that is too long only the two ends are kept.
type stdioLine struct {
	// number counts from 1.
	number  int
	message []byte
	tooLong bool
	// end is why no line follows: io.EOF, or a failure.
	end error
}

func readLine(lines *bufio.Reader) (line stdioLine) {
	for {
		part, err := lines.ReadSlice('\n')
		line.message = append(line.message, part...)
		line.tooLong = line.tooLong || len(bytes.TrimRight(line.message, "\r\n")) > maxRequestBytes
		if line.tooLong {
			line.message = bothEnds(line.message)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			line.message = bytes.TrimSpace(bytes.TrimPrefix(line.message, []byte("\ufeff")))
			line.end = err
			return line
		}
	}
}

func bothEnds(message []byte) []byte {
	const endBytes = 256
	if len(message) <= 2*endBytes {
		return message
	}
	return slices.Concat(message[:endBytes], message[len(message)-endBytes:])
}

// refusalOf answers a message that is too long to decode. Clients put the id ahead of params or
// after them; with it the caller gets this error rather than a timeout.
func refusalOf(message []byte, why string) []byte {
	const idMember, plainMember = `"id"\s*:\s*(-?\d+|"[^"\\]*")`, `"\w+"\s*:\s*"[^"\\]*"`
	var id protocol.RequestId
	for _, pattern := range []string{`^\{\s*(?:` + plainMember + `\s*,\s*)*` + idMember, idMember + `(?:\s*,\s*` + plainMember + `)*\s*\}$`} {
		if match := regexp.MustCompile(pattern).FindSubmatch(bothEnds(message)); match != nil && json.Unmarshal(match[1], &id) == nil {
			break
		}
	}
	encoded, _ := json.Marshal(protocol.NewJSONRPCError(id, protocol.INVALID_REQUEST, why, nil)) // it holds only text
	return encoded
}
