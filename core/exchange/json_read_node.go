package exchange

import (
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

var (
	nodeShape = shape{"the node", []string{
		"title", "node_type", "id", "body", "placeholder", "children", "properties", "status",
		"updated_at", "verified_at", "verified_by", "links", "proposal", "anchors", "origin",
	}, 2}
	linkShape     = shape{"a link", []string{"rel", "target"}, 2}
	proposalShape = shape{"the proposal", []string{"base", "at", "title", "body", "properties", "properties_patch", "by", "person", "note"}, 2}
	newBodyShape  = shape{"the proposal's body", []string{"set"}, 1}
	anchorShape   = shape{"an anchor", []string{"target", "fingerprint", "scheme", "repository"}, 1}
	originShape   = shape{"the origin", []string{"source", "path", "headings", "occurrence", "hash"}, 0}
)

func (r *reader) node(e *entry) error {
	err := r.object(nodeShape, func(key string) (err error) {
		switch key {
		case "id":
			err = r.id(e)
		case "title":
			e.title, err = r.string(key)
		case "node_type":
			e.nodeType, err = parsed(r.scanner, key, parseType)
		case "body":
			e.body, err = r.string(key)
		case "placeholder":
			e.rare().Placeholder, err = r.string(key)
		case "children":
			err = r.family(key)
		case "properties":
			if e.properties, err = r.properties(key); len(e.properties) == 0 {
				e.properties = nil
			}
		case "status":
			e.status, err = parsed(r.scanner, key, parseStatus)
		case "updated_at":
			e.updatedAt, err = parsed(r.scanner, key, parseStamp)
		case "verified_at":
			e.rare().VerifiedAt, err = parsed(r.scanner, key, parseStamp)
		case "verified_by":
			e.rare().VerifiedBy, err = r.string(key)
		case "links":
			err = r.list(key, func() error { return r.link(e) })
		case "proposal":
			e.rare().Proposal, err = r.proposal()
		case "anchors":
			err = r.list(key, func() error { return r.anchor(e.rare()) })
		case "origin":
			e.rare().Origin, err = r.origin()
		}
		return err
	})
	if e.id == book.Root {
		e.id = book.NewID()
	}
	return err
}

func (r *reader) id(e *entry) error {
	text, err := r.string("id")
	if err != nil || strings.TrimSpace(text) == "" {
		return err
	}
	id, err := parseFileID(text)
	if !r.newIDs {
		if err != nil {
			return fmt.Errorf("id: %w. Leave the id out, or ask for new ids (new_ids) to give every node a fresh one", err)
		}
		e.id = id.uuid
	}
	if first := r.byID[id]; first != nil {
		return fmt.Errorf("duplicate id %s, first used at %s: give each node its own, or none", id, first.place(first.line))
	}
	r.byID[id] = e
	return nil
}

func parseType(text string) (book.Type, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "checklist", "reference", "runnable": // the types of early exports
		return book.Content, nil
	}
	return book.ParseType(text)
}

func parseStatus(text string) (book.Status, error) {
	if strings.TrimSpace(text) == "" {
		return book.Active, nil
	}
	return book.ParseStatus(text)
}

func (r *reader) link(e *entry) error {
	var rel, target string
	err := r.texts(linkShape, &rel, &target)
	id, _ := parseFileID(target) // one that is no UUID may still name a node of the file
	e.links = append(e.links, fileLink{rel: rel, id: id})
	return err
}

func (r *reader) anchor(n *book.Node) error {
	var a book.Anchor
	err := r.texts(anchorShape, &a.Target, &a.Fingerprint, &a.Scheme, &a.Repository)
	n.Anchors = append(n.Anchors, a)
	return err
}

func (r *reader) proposal() (*book.Proposal, error) {
	p := new(book.Proposal)
	return p, r.object(proposalShape, func(key string) (err error) {
		switch key {
		case "title":
			p.Title = new(string)
			*p.Title, err = r.string("the proposal's title")
		case "body":
			p.Body = new(string)
			err = r.proposedBody(p.Body)
		case "properties":
			p.Properties, err = r.properties(key)
		case "properties_patch":
			p.PropertiesPatch, err = r.properties(key)
		case "base":
			p.Base, err = r.string(key)
		case "by":
			p.By, err = r.string(key)
		case "person":
			p.Person, err = r.boolean(key)
		case "note":
			p.Note, err = r.string(key)
		case "at":
			p.At, err = parsed(r.scanner, key, parseStamp)
		}
		return err
	})
}

func (r *reader) boolean(what string) (bool, error) {
	token, err := r.expect(what, 't', 'f')
	return err == nil && token.Bool(), err
}

func (r *reader) proposedBody(body *string) error {
	if r.decoder.PeekKind() != '"' {
		return r.texts(newBodyShape, body)
	}
	word, err := r.string(newBodyShape.what)
	if err == nil && !strings.EqualFold(strings.TrimSpace(word), "clear") {
		return fmt.Errorf(`%s must be {"set": TEXT} or "clear", not %s`, newBodyShape.what, book.Quote(word))
	}
	return err
}

func (r *reader) origin() (*book.Origin, error) {
	o := new(book.Origin)
	return o, r.object(originShape, func(key string) (err error) {
		switch key {
		case "source":
			o.Source, err = r.string(key)
		case "path":
			o.Path, err = r.string(key)
		case "hash":
			o.Hash, err = r.string(key)
		case "occurrence":
			o.Occurrence, err = parsed(r.scanner, key, parseCount)
		case "headings":
			err = r.list(key, func() error {
				heading, err := r.string("a heading")
				o.Headings = append(o.Headings, heading)
				return err
			})
		}
		return err
	})
}
