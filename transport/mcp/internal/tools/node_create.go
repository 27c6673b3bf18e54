package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func createTools() []call.Tool {
	return []call.Tool{
		call.Define("node_create", call.ChangesBook|call.Daily,
			"Add a note or section. Search first, and update a note that exists rather than add its twin. Keep to one fact or rule a note.", createNode),
		call.Define("node_batch_create", call.ChangesBook|call.Daily,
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

func (f newNodeFields) newNode(c *call.Call) (n book.NewNode, err error) {
	n = book.NewNode{
		Title: *f.Title, Type: f.NodeType, Status: f.Status, Properties: f.Properties,
		Body: *cmp.Or(f.Body, new("")), Placeholder: *cmp.Or(f.Placeholder, new("")),
	}
	if len(f.Anchors) > 0 {
		n.Anchors, err = c.Anchors.Resolve(c.Ctx, f.Anchors)
	}
	return n, err
}

func positionOrLast(position *int) int { return *cmp.Or(position, new(book.Last)) }

type nodeCreateArgs struct {
	Parent string `arg:"parent" doc:"Toc number, id or title; default: the top"`
	newNodeFields
	call.NodeWriteArgs
}

func (nodeCreateArgs) Docs() map[string]string {
	return map[string]string{
		"node_type":   "Default content",
		"body":        "Markdown",
		"placeholder": "A blank to fill in on checklists",
		"properties":  `inject: "true" shows the node at every start, "all" with its descendants; applies_to: globs of the files it is shown for; priority: an integer; any others`,
		"anchors":     "Code this note is about: path, path#Name or path#Type.Method",
		"position":    "Among siblings, from 0; default last",
	}
}

func createNode(c *call.Call, a nodeCreateArgs) error {
	fields, err := a.newNode(c)
	if err != nil {
		return err
	}
	var created *book.Node
	var check *service.TwinCheck
	written, err := c.Write(a.At(a.Parent), func(tx *service.Tx) error {
		if check == nil {
			check = c.Service.CheckForTwin(c.Ctx, tx.Book().Slug(), fields)
		}
		parent, err := call.OrRoot(a.Parent, tx.Resolve)
		if err == nil {
			created, err = tx.Create(parent, positionOrLast(a.Position), fields)
		}
		return err
	})
	if err != nil {
		return err
	}
	c.Out.Printf("Created: %s", render.Identified(written.After, created))
	noteProtectedDraft(c, written)
	if twin := c.Service.SimilarTitle(written.After, created); twin != nil {
		c.Out.Linef("Similar title: %s. If it is the same note, update that one and remove this one.", render.Identified(written.After, twin))
		return nil
	}
	check.Created(created)
	if notice := c.TwinsNotice(written.After); notice != "" {
		c.Out.Linef("%s", strings.TrimSuffix(notice, "\n"))
	}
	suggestAnchors(c, written)
	return nil
}

func noteProtectedDraft(c *call.Call, written service.Written) {
	if len(written.Drafted) == 0 {
		return
	}
	reason := "The parent is protected"
	if parent := written.After.Node(written.Drafted[0]).Parent; !written.Before.Protected(parent) {
		reason = "This book has review_rules on"
	}
	c.Out.Linef("%s, so what you added is a draft until a person approves it with `outline-mcp review`.", reason)
}

type batchCreateArgs struct {
	Nodes []batchCreateItem `arg:"nodes,required"`
	call.NodeWriteArgs
}

type batchCreateItem struct {
	Key    string `arg:"key" text:"exact" doc:"A name for later items to refer to"`
	Parent string `arg:"parent" doc:"An id, or @key of an earlier item; default: the top"`
	newNodeFields
}

func createNodes(c *call.Call, a batchCreateArgs) error {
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
	written, err := c.Write(a.At(parents...), func(tx *service.Tx) (err error) {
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
	render.Confirm(c, created, func(n *book.Node) string { return "Created: " + render.Identified(written.After, n) })
	if len(created) == 0 {
		c.Out.Print("No change: nodes is empty.")
	} else {
		noteProtectedDraft(c, written)
	}
	suggestAnchors(c, written)
	return nil
}

func (item batchCreateItem) create(tx *service.Tx, keys map[string]*book.Node, fields book.NewNode) (*book.Node, error) {
	parent, err := call.OrRoot(item.Parent, func(ref string) (*book.Node, error) {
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
