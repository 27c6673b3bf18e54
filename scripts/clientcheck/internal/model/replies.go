package model

import (
	"encoding/json"
	"fmt"
)

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

// event returns a server-sent event, whose data has its kind and these fields.
func event(kind, fields string, args ...any) string {
	if fields != "" {
		fields = "," + fmt.Sprintf(fields, args...)
	}
	return fmt.Sprintf("event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fields)
}

func anthropicReply(step Step, number int) string {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"Done."}`, "end_turn"
	if step.Tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, number, step.Tool)
		delta = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%s}`, quote(step.Input))
		stop = "tool_use"
	}
	const message = `"message":{"id":"msg_%d","type":"message","role":"assistant","model":"scripted","content":[],"usage":{"input_tokens":10,"output_tokens":1}}`
	return event("message_start", message, number) +
		event("content_block_start", `"index":0,"content_block":%s`, block) +
		event("content_block_delta", `"index":0,"delta":%s`, delta) +
		event("content_block_stop", `"index":0`) +
		event("message_delta", `"delta":{"stop_reason":%q},"usage":{"output_tokens":1}`, stop) +
		event("message_stop", "")
}

func openAIReply(step Step, number int) string {
	call := fmt.Sprintf(`"call_id":"call_%d","name":%q`, number, step.Tool)
	if step.Namespace != "" {
		call += `,"namespace":` + quote(step.Namespace)
	}
	var item string
	switch {
	case step.Tool == "":
		item = fmt.Sprintf(`{"type":"message","role":"assistant","id":"msg_%d","content":[{"type":"output_text","text":"Done."}]}`, number)
	case json.Valid([]byte(step.Input)):
		item = fmt.Sprintf(`{"type":"function_call",%s,"arguments":%s}`, call, quote(step.Input))
	default:
		item = fmt.Sprintf(`{"type":"custom_tool_call",%s,"input":%s}`, call, quote(step.Input))
	}
	return event("response.created", `"response":{"id":"resp_%d"}`, number) +
		event("response.output_item.done", `"item":%s`, item) +
		event("response.completed", `"response":{"id":"resp_%d","usage":{"input_tokens":10,"output_tokens":1,"total_tokens":11}}`, number)
}

func googleReply(step Step, _ int) string {
	part := `{"text":"Done."}`
	if step.Tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, step.Tool, step.Input)
	}
	return `{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":10,"totalTokenCount":11}}`
}
