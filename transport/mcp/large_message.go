package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	protocol "github.com/mark3labs/mcp-go/mcp"
)

// The library decodes every value of a message, which for a list of short ones
// takes sixty times their size. So it is given only few.
const mostValues = 50_000

var errManyValues = errors.New("apart from a tool's arguments, a message may hold at most 50,000 values")

type argumentsKey struct{}

// setArgumentsAside moves the arguments of a large tool call from the message to
// the context. It refuses a message that has too many values without them.
func setArgumentsAside(ctx context.Context, message []byte) (context.Context, []byte, error) {
	if !mayHoldMany(message) {
		return ctx, message, nil
	}
	var envelope struct {
		Method protocol.MCPMethod `json:"method"`
		Params struct {
			Arguments json.RawMessage `json:"arguments"`
		} `json:"params"`
	}
	err := json.Unmarshal(message, &envelope)
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed {
		return ctx, message, nil // the library refuses it before it decodes anything
	}
	arguments := envelope.Params.Arguments
	if envelope.Method != protocol.MethodToolsCall || len(arguments) == 0 {
		return ctx, message, errManyValues
	}
	rest := bytes.Replace(message, arguments, []byte("{}"), 1)
	if mayHoldMany(rest) {
		return ctx, message, errManyValues
	}
	return context.WithValue(ctx, argumentsKey{}, arguments), rest, nil
}

// mayHoldMany counts the marks of which one comes before each value.
func mayHoldMany(message []byte) bool {
	count := func(mark string) int { return bytes.Count(message, []byte(mark)) }
	return count(",")+count("[")+count("{") > mostValues
}

// argumentsOf returns a call's arguments, wherever they are.
func argumentsOf(ctx context.Context, request protocol.CallToolRequest) []byte {
	if arguments, aside := ctx.Value(argumentsKey{}).(json.RawMessage); aside {
		return arguments
	}
	return request.Params.RawArguments
}
