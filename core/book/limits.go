package book

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Limits. Those on titles, bodies, properties, links and anchors bind only values
// that an edit newly sets, so that old notes always come back whole.
const (
	MaxTitleChars    = 1000
	MaxBodyBytes     = 1 << 20
	MaxProperties    = 200
	MaxPropertyChars = 10_000
	MaxLinks         = 20_000
	MaxAnchors       = 5000
	MaxBatch         = 5000
	MaxDepth         = 64
	MaxNodes         = 200_000
	MaxSlugChars     = 255
)

// DefaultDepth is the depth limit of a book that asks for none.
const DefaultDepth = 4

const lineBreaks = "\n\r\v\f\u0085\u2028\u2029"

// Quote quotes users' text for a message, cut short if it is long.
func Quote(text string) string {
	const most = 120
	chars := 0
	for at := range text {
		if chars++; chars > most {
			return strconv.Quote(text[:at] + "…")
		}
	}
	return strconv.Quote(text)
}

// CheckText refuses what no store can hold: NUL and invalid UTF-8.
func CheckText(field, text string) error {
	if at := strings.IndexByte(text, 0); at >= 0 {
		return fault.Invalid.Errorf("%s contains a NUL character at byte %d: remove it", field, at)
	}
	if !utf8.ValidString(text) {
		return fault.Invalid.Errorf("%s is not valid UTF-8: convert it first", field)
	}
	return nil
}

// CheckLine refuses anything but one non-empty line within the limit for titles.
func CheckLine(field, text string) error {
	switch chars := utf8.RuneCountInString(text); {
	case strings.TrimSpace(text) == "":
		return fault.Invalid.Errorf("%s is empty: give one line of text", field)
	case strings.ContainsAny(text, lineBreaks):
		return fault.Invalid.Errorf("%s has a line break: it must be one line", field)
	case chars > MaxTitleChars:
		return fault.Invalid.Errorf("%s has %d characters, over the limit of %d: shorten it", field, chars, MaxTitleChars)
	}
	return CheckText(field, text)
}

// CheckSlug refuses a name that a book cannot have.
func CheckSlug(slug string) error {
	foreign := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
	}
	if slug == "" || len(slug) > MaxSlugChars || strings.ContainsFunc(slug, foreign) {
		return fault.Invalid.Errorf("invalid slug %s: use 1 to %d of A-Z, a-z, 0-9, _ and -", Quote(slug), MaxSlugChars)
	}
	return nil
}

// CheckBatch refuses a batch with too many items.
func CheckBatch(items int) error {
	if items > MaxBatch {
		return fault.Invalid.Errorf("the batch has %d items, over the limit of %d: split it", items, MaxBatch)
	}
	return nil
}

func checkDepthLimit(depth int) error {
	if depth < 1 || depth > MaxDepth {
		return fault.Invalid.Errorf("max_depth %d is out of range: use 1 to %d", depth, MaxDepth)
	}
	return nil
}

func checkBody(field, text string) error {
	if len(text) > MaxBodyBytes {
		return fault.Invalid.Errorf("%s has %d bytes, over the limit of 1 MiB (%d bytes): split it into several nodes", field, len(text), MaxBodyBytes)
	}
	return nil
}

// CheckLimits applies the limits on titles, bodies, properties, links and anchors
// to the values of n that old does not have. old may be nil.
func (n *Node) CheckLimits(old *Node) error {
	var title, body, placeholder error
	if old == nil || n.Title != old.Title {
		title = CheckLine("title", n.Title)
	}
	if old == nil {
		old = &Node{}
	}
	if n.Body != old.Body {
		body = checkBody("body", n.Body)
	}
	if n.Placeholder != old.Placeholder {
		placeholder = checkBody("placeholder", n.Placeholder)
	}
	links := checkCount("links", len(old.Links), len(n.Links), MaxLinks)
	anchors := checkCount("anchors", len(old.Anchors), len(n.Anchors), MaxAnchors)
	return cmp.Or(title, body, placeholder, checkProperties(old.Properties, n.Properties), links, anchors)
}

// checkCount refuses a list that grew past its limit.
func checkCount(what string, was, now, limit int) error {
	if now > max(limit, was) {
		return fault.Invalid.Errorf("the node would have %d %s, over the limit of %d: remove some", now, what, limit)
	}
	return nil
}

func checkProperties(old, next map[string]string) error {
	if err := checkCount("properties", len(old), len(next), MaxProperties); err != nil {
		return err
	}
	for key, value := range next {
		if was, had := old[key]; had && was == value {
			continue
		}
		if strings.TrimSpace(key) == "" {
			return fault.Invalid.Errorf("a key in properties is empty: name it")
		}
		if chars := max(utf8.RuneCountInString(key), utf8.RuneCountInString(value)); chars > MaxPropertyChars {
			return fault.Invalid.Errorf("property %s has %d characters, over the limit of %d: put long text in the body", Quote(key), chars, MaxPropertyChars)
		}
	}
	return nil
}

// CheckStorable refuses a node that no store may hold, however old its values are.
func (n *Node) CheckStorable() error {
	if n.ID == Root {
		return fault.Invalid.Errorf("the nil UUID cannot be a node's id")
	}
	if n.Type != Section && n.Type != Content {
		return fault.Invalid.Errorf("unknown node type %s: use section or content", Quote(string(n.Type)))
	}
	if n.Status != Active && n.Status != Draft && n.Status != Archived {
		return fault.Invalid.Errorf("unknown status %s: use active, draft or archived", Quote(string(n.Status)))
	}
	var err error
	check := func(field string, texts ...string) {
		for _, text := range texts {
			err = cmp.Or(err, CheckText(field, text))
		}
	}
	checkMap := func(properties map[string]string) {
		for key, value := range properties {
			if cmp.Or(CheckText("", key), CheckText("", value)) != nil {
				check("properties key "+Quote(key), key, value)
			}
		}
	}
	check("title", n.Title)
	check("body", n.Body)
	check("placeholder", n.Placeholder)
	check("by", n.VerifiedBy)
	checkMap(n.Properties)
	for _, link := range n.Links {
		check("rel", link.Rel)
	}
	for _, anchor := range n.Anchors {
		check("anchors", anchor.Target, anchor.Fingerprint, anchor.Scheme, anchor.Repository)
	}
	if o := n.Origin; o != nil {
		check("origin", o.Source, o.Path, o.Hash)
		check("origin", o.Headings...)
	}
	if p := n.Proposal; p != nil {
		proposed := p.AppliedTo(&Node{})
		check("proposed title", proposed.Title)
		check("proposed body", proposed.Body)
		checkMap(proposed.Properties)
		check("by", p.By)
		check("note", p.Note, p.Base)
	}
	return err
}
