package tools

import (
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/args"
)

// updateFields are what node_update and an item of node_batch_update share.
type updateFields struct {
	NodeID           string            `arg:"node_id,required"`
	Title            *string           `arg:"title"`
	Body             *string           `arg:"body"`
	Append           string            `arg:"append" text:"exact"`
	Find             *string           `arg:"find"`
	ReplaceWith      *string           `arg:"replace_with"`
	NodeType         book.Type         `arg:"node_type" enum:"section|content"`
	Status           book.Status       `arg:"status" enum:"active|draft|archived"`
	Placeholder      *string           `arg:"placeholder"`
	Properties       map[string]string `arg:"properties"`
	PropertiesPatch  args.Members      `arg:"properties_patch"`
	RemoveProperties []string          `arg:"remove_properties" text:"exact"`
	Anchors          []string          `arg:"anchors"`
	Clear            []string          `arg:"clear" enum:"body|placeholder|properties|anchors"`
	Verify           bool              `arg:"verify"`
}

// patch turns the arguments into an edit. Models often fill unused arguments
// with empty values, so an empty one clears its field only when it is the one
// change asked for; otherwise it is returned as ignored.
func (f updateFields) patch() (p book.Patch, ignored []string, err error) {
	p = book.Patch{
		Title: f.Title, Type: f.NodeType, Status: f.Status, Append: f.Append,
		SetProperties: f.PropertiesPatch.Values(), RemoveProperties: f.RemoveProperties,
	}
	if p.Replace, err = f.replacement(); err != nil {
		return p, nil, err
	}
	given, empty := f.clearable()
	cleared := f.Clear
	// A null in the patch changes nothing, but whoever sent it meant to.
	if len(empty) == 1 && len(given)+len(cleared) == 0 && !asksSomething(p) && len(f.PropertiesPatch) == 0 && !f.Verify {
		cleared, empty = empty, nil
	}
	for _, field := range given {
		if slices.Contains(cleared, field) {
			return p, nil, fault.Invalid.Errorf("%s is both given and listed in clear: do one or the other", field)
		}
	}
	for _, field := range slices.Concat(given, cleared) {
		f.set(&p, field)
	}
	return p, slices.DeleteFunc(empty, func(field string) bool { return slices.Contains(cleared, field) }), nil
}

func asksSomething(p book.Patch) bool {
	return p.Title != nil || p.Type != "" || p.Status != "" || p.Placeholder != nil || p.Anchors != nil ||
		p.Body != nil || p.Append != "" || p.Replace != nil ||
		p.Properties != nil || len(p.SetProperties)+len(p.RemoveProperties) > 0
}

func (f updateFields) replacement() (*book.Replacement, error) {
	switch {
	case f.Find != nil && *f.Find == "":
		return nil, fault.Invalid.Errorf("find is empty: give the exact text to replace, or leave it out")
	case f.Find != nil && f.ReplaceWith != nil:
		return &book.Replacement{Find: *f.Find, With: *f.ReplaceWith}, nil
	case f.Find != nil:
		return nil, fault.Invalid.Errorf(`find needs replace_with: pass "" to delete the text`)
	case f.ReplaceWith != nil && *f.ReplaceWith != "":
		return nil, fault.Invalid.Errorf("replace_with needs find: give the exact text to replace")
	}
	return nil, nil
}

// clearable sorts the fields that can be emptied by whether they came with a value.
func (f updateFields) clearable() (given, empty []string) {
	sort := func(field string, sent, filled bool) {
		if sent && filled {
			given = append(given, field)
		} else if sent {
			empty = append(empty, field)
		}
	}
	sort("body", f.Body != nil, f.Body != nil && *f.Body != "")
	sort("placeholder", f.Placeholder != nil, f.Placeholder != nil && *f.Placeholder != "")
	sort("properties", f.Properties != nil, len(f.Properties) > 0)
	sort("anchors", f.Anchors != nil, len(f.Anchors) > 0)
	return given, empty
}

// set puts a field's value, which is empty for a cleared field, into the patch.
func (f updateFields) set(p *book.Patch, field string) {
	switch field {
	case "body":
		if p.Body = f.Body; f.Body == nil || *f.Body == "" {
			p.Body, p.Append = &f.Append, "" // cleared, then appended to
		}
	case "placeholder":
		if p.Placeholder = f.Placeholder; f.Placeholder == nil {
			p.Placeholder = new("")
		}
	case "properties":
		if p.Properties = &f.Properties; len(f.Properties) == 0 {
			p.Properties, p.SetProperties = new(p.SetProperties), nil // cleared, then patched
		}
	case "anchors":
		p.Anchors = new([]book.Anchor) // apply fills them in, as they depend on the node's own
	}
}
