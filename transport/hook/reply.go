package hook

import (
	"bytes"
	"encoding/json"
)

// replyFormat wraps text for the model as a client wants it after an event.
type replyFormat func(e event, text string) any

func nestedContext(e event, text string) any {
	type output struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	return struct {
		Output output `json:"hookSpecificOutput"`
	}{output{e.Event, text}}
}

func snakeContext(_ event, text string) any {
	return struct {
		Context string `json:"additional_context"`
	}{text}
}

func camelContext(_ event, text string) any {
	return struct {
		Context string `json:"additionalContext"`
	}{text}
}

// longerPrompt is for a client that takes no context with a prompt, but lets a hook rewrite it.
func longerPrompt(e event, text string) any {
	return struct {
		Prompt string `json:"modifiedTransformedPrompt"`
	}{e.transformedPrompt + "\n\n" + text}
}

// encode returns the hook's whole output for text.
func (e event) encode(text string) []byte {
	var output bytes.Buffer
	encoder := json.NewEncoder(&output)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e.reply(e, text)) // structs of strings always encode
	return output.Bytes()
}
