package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func createTools() []Tool {
	return []Tool{
		define("node_create", ChangesBook|Daily,
			"Add a note or section. Search first, and update a note that exists rather than add its twin. Keep to one fact or rule a note.", createNode),
		define("node_batch_create", ChangesBook|Daily,
			"Add many nodes, a whole subtree too, in one commit: all or nothing. Item fields are those of node_create.", createNodes),
	}
}

// newNodeFields are what node_create and an item of node_batch_create share.
type newNodeFields struct {
	Title       *string           `arg:"title,required"`
	NodeType    book.Type         `arg:"node_type" enum:"section|content"`
	Body        *string           `arg:"body"`
	Placeholder *string           `arg:"placeholder"`
	Status      book.Status       `arg:"status" enum:"active|draft|archived"`
	Properties  map[string]string `arg:"properties"`
	Anchors     []string          `arg:"anchors"`
	Position    *int              `arg:"position"`
}

func (f newNodeFields) newNode(c *call) (n book.NewNode, err error) {
	n = book.NewNode{
		Title: *f.Title, Type: f.NodeType, Status: f.Status, Properties: f.Properties,
		Body: *cmp.Or(f.Body, new("")), Placeholder: *cmp.Or(f.Placeholder, new("")),
	}
	if len(f.Anchors) > 0 {
		n.Anchors, err = c.Anchors.Resolve(c.ctx, f.Anchors)
	}
	return n, err
}

func positionOrLast(position *int) int { return *cmp.Or(position, new(book.Last)) }

type nodeCreateArgs struct {
	Parent string `arg:"parent" doc:"Toc number, id or title; default: the top"`
	newNodeFields
	nodeWriteArgs
}

func (nodeCreateArgs) Docs() map[string]string {
	return map[string]string{
		"node_type":   "Default content",
		"body":        "Markdown",
		"placeholder": "A blank to fill in on checklists",
		"properties":  `inject: "true" shows the node on select_book; priority: an integer; any others`,
		"anchors":     "Code this note is about: path, path#Name or path#Type.Method",
		"position":    "Among siblings, from 0; default last",
	}
}

func createNode(c *call, a nodeCreateArgs) error {
	fields, err := a.newNode(c)
	if err != nil {
		return err
	}
	var created *book.Node
	written, err := c.write(a.at(a.Parent), func(tx *service.Tx) error {
		parent, err := orRoot(a.Parent, tx.Resolve)
		if err == nil {
			created, err = tx.Create(parent, positionOrLast(a.Position), fields)
		}
		return err
	})
	if err != nil {
		return err
	}
	c.out.Printf("Created: %s", identified(written.After, created))
	c.noteProtectedDraft(written, created)
	if twin := c.Service.SimilarTitle(written.After, created); twin != nil {
		c.out.Linef("Similar title: %s. If it is the same note, update that one and remove this one.", identified(written.After, twin))
	}
	return nil
}

func (c *call) noteProtectedDraft(written service.Written, n *book.Node) {
	if !c.caller.Person && n.Status == book.Draft && written.Before.Protected(n.Parent) {
		c.out.Linef("The parent is protected, so what you added is a draft until a person approves it with `outline-mcp review`.")
	}
}

type batchCreateArgs struct {
	Nodes []batchCreateItem `arg:"nodes,required"`
	nodeWriteArgs
}

type batchCreateItem struct {
	Key    string `arg:"key" text:"exact" doc:"A name for later items to refer to"`
	Parent string `arg:"parent" doc:"An id, or @key of an earlier item; default: the top"`
	newNodeFields
}

func createNodes(c *call, a batchCreateArgs) error {
	run := batch{verb: "create", size: len(a.Nodes)}
	fields := make([]book.NewNode, len(a.Nodes))
	parents := make([]string, len(a.Nodes))
	for i, item := range a.Nodes {
		var err error
		if fields[i], err = item.newNode(c); err != nil {
			return run.failedAt(i, *item.Title, err)
		}
		parents[i] = item.Parent
	}
	created := make([]*book.Node, len(a.Nodes))
	written, err := c.write(a.at(parents...), func(tx *service.Tx) (err error) {
		keys := map[string]*book.Node{}
		for i, item := range a.Nodes {
			if created[i], err = item.create(tx, keys, fields[i]); err != nil {
				return run.failedAt(i, *item.Title, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	confirm(c, created, func(n *book.Node) string { return "Created: " + identified(written.After, n) })
	if len(created) == 0 {
		c.out.Print("No change: nodes is empty.")
	} else {
		c.noteProtectedDraft(written, created[0])
	}
	return nil
}

func (item batchCreateItem) create(tx *service.Tx, keys map[string]*book.Node, fields book.NewNode) (*book.Node, error) {
	parent, err := orRoot(item.Parent, func(ref string) (*book.Node, error) {
		key, isKey := strings.CutPrefix(ref, "@")
		if !isKey {
			n, err := tx.ResolveID(ref)
			if err != nil && keys[ref] != nil {
				return nil, fmt.Errorf("%w; for the earlier item, write @%s", err, ref)
			}
			return n, err
		}
		if keys[key] == nil {
			return nil, fault.Invalid.Errorf("no earlier item has the key %s: list a parent before its children", book.Quote(key))
		}
		return keys[key], nil
	})
	if err != nil {
		return nil, err
	}
	key := strings.TrimPrefix(item.Key, "@")
	if keys[key] != nil {
		return nil, fault.Invalid.Errorf("two items have the key %s: make each unique", book.Quote(key))
	}
	n, err := tx.Create(parent, positionOrLast(item.Position), fields)
	if key != "" {
		keys[key] = n
	}
	return n, err
}
