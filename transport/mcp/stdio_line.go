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
	message []byte
	tooLong bool
	// end is why no line follows: io.EOF, or a failure.
	end error
	// lastReadAhead hands the input back to the goroutine that answers.
	lastReadAhead bool
}

func readLine(lines *bufio.Reader) (line stdioLine) {
	const endBytes = 256
	for {
		part, err := lines.ReadSlice('\n')
		line.message = append(line.message, part...)
		if line.tooLong = line.tooLong || len(bytes.TrimRight(line.message, "\r\n")) > maxRequestBytes; line.tooLong && len(line.message) > 2*endBytes {
			line.message = slices.Concat(line.message[:endBytes], line.message[len(line.message)-endBytes:])
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			line.message = bytes.TrimSpace(bytes.TrimPrefix(line.message, []byte("\ufeff")))
			line.end = err
			return line
		}
	}
}

// refusal answers a line that is too long. Clients put the id ahead of params or
// after them; with it the caller gets this error rather than a timeout.
func (line stdioLine) refusal() protocol.JSONRPCError {
	const idMember, plainMember = `"id"\s*:\s*(-?\d+|"[^"\\]*")`, `"\w+"\s*:\s*"[^"\\]*"`
	var id protocol.RequestId
	for _, pattern := range []string{`^\{\s*(?:` + plainMember + `\s*,\s*)*` + idMember, idMember + `(?:\s*,\s*` + plainMember + `)*\s*\}$`} {
		if match := regexp.MustCompile(pattern).FindSubmatch(line.message); match != nil && json.Unmarshal(match[1], &id) == nil {
			break
		}
	}
	return protocol.NewJSONRPCError(id, protocol.INVALID_REQUEST, "the request is over the limit of 16 MiB: send less in one call, or import from a file", nil)
}
