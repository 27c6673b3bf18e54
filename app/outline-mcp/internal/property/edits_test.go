package property

import (
	"cmp"
	"maps"
	"slices"

	"pgregory.net/rapid"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// edit is one edit, for the service and then for the model.
type edit struct {
	actual func(*service.Tx) error
	naive  func(m *model, now book.Time) (allowed bool)
}

// Few values, so that edits often repeat or reverse each other.
var (
	titles = rapid.SampledFrom([]string{"Naming", "Errors", "設計", `a|b "c" <d>`, "2026"})
	bodies = rapid.SampledFrom([]string{"", "one", "two\r\n lines \n", `C:\new ? % \u0000 '`, "\x01\u2028🙂\ufeff"})
	keys   = rapid.SampledFrom([]string{"inject", "scope", "鍵", "Scope"})
	rels   = rapid.SampledFrom([]string{"see_also", "supersedes"})

	properties = rapid.MapOfN(keys, rapid.SampledFrom([]string{"true", "", `\u0000`}), 0, 3)
	types      = rapid.SampledFrom([]book.Type{book.Section, book.Content})
	statuses   = rapid.SampledFrom([]book.Status{book.Active, book.Active, book.Draft, book.Archived})
	positions  = rapid.SampledFrom([]int{0, 1, 2, 40, book.Last})
	anchors    = rapid.SampledFrom([][]book.Anchor{nil, {{Target: "a.go#F", Fingerprint: "f", Scheme: "s", Repository: "r"}}})
)

func optional[T any](t *rapid.T, values *rapid.Generator[T], label string) *T {
	if !rapid.Bool().Draw(t, "with "+label) {
		return nil
	}
	return new(values.Draw(t, label))
}

func valueOr[T any](given *T, otherwise T) T { return *cmp.Or(given, &otherwise) }

// drawNode picks one of the nodes that suit, or any if none does, or the root of an empty book.
func drawNode(t *rapid.T, m *model, suits func(seat) bool) book.ID {
	all := slices.Collect(m.all())
	if suitable := slices.DeleteFunc(slices.Clone(all), func(at seat) bool { return !suits(at) }); len(suitable) > 0 {
		all = suitable
	}
	if len(all) == 0 {
		return book.Root
	}
	return all[rapid.IntRange(0, len(all)-1).Draw(t, "node")].ID
}

func anyNode(seat) bool        { return true }
func hasProposal(at seat) bool { return at.Proposal != nil }

func drawParent(t *rapid.T, m *model) book.ID {
	if rapid.IntRange(0, 3).Draw(t, "at the top") == 0 {
		return book.Root
	}
	return drawNode(t, m, anyNode)
}

func errorOf[T any](_ T, err error) error { return err }

// onNode makes an edit of one node, which must exist.
func onNode(id book.ID, actual func(*service.Tx) error, naive func(m *model, at seat, now book.Time) bool) edit {
	return edit{actual, func(m *model, now book.Time) bool {
		at := m.find(id)
		return id != book.Root && at.item != nil && naive(m, at, now)
	}}
}

// nodeEdits draw an edit of each kind.
var nodeEdits = map[string]func(*rapid.T, *model) edit{
	"create": drawCreate, "create again": drawCreate, "update": drawUpdate, "move": drawMove, "remove": drawRemove,
	"link": drawLink, "unlink": drawUnlink, "propose": drawPropose, "approve": drawApprove, "reject": drawReject,
	"verify": drawVerify, "configure": drawConfigure,
}

func drawCreate(t *rapid.T, m *model) edit {
	return create(drawParent(t, m), positions.Draw(t, "position"), book.NewNode{
		Title: titles.Draw(t, "title"), Type: types.Draw(t, "type"), Status: statuses.Draw(t, "status"),
		Body: bodies.Draw(t, "body"), Properties: properties.Draw(t, "properties"), Anchors: anchors.Draw(t, "anchors"),
	})
}

func create(parent book.ID, position int, fields book.NewNode) edit {
	var id book.ID
	return edit{
		func(tx *service.Tx) error {
			n, err := tx.Create(parent, position, fields)
			if err == nil {
				id = n.ID
			}
			return err
		},
		func(m *model, now book.Time) bool {
			created := item{Node: book.Node{
				ID: id, Title: fields.Title, Type: fields.Type, Status: fields.Status, Body: fields.Body,
				Properties: fields.Properties, Anchors: fields.Anchors, UpdatedAt: now,
			}}
			return m.insert(created.clone(), parent, position)
		},
	}
}

func drawUpdate(t *rapid.T, m *model) edit {
	id := drawNode(t, m, anyNode)
	patch := book.Patch{
		Title: optional(t, titles, "title"), Body: optional(t, bodies, "body"), Placeholder: optional(t, bodies, "placeholder"),
		Type: valueOr(optional(t, types, "type"), ""), Status: valueOr(optional(t, statuses, "status"), ""), Anchors: optional(t, anchors, "anchors"),
	}
	switch rapid.IntRange(0, 3).Draw(t, "form of properties") {
	case 1:
		patch.Properties = new(properties.Draw(t, "properties"))
	case 2:
		patch.SetProperties = properties.Draw(t, "patch")
	case 3:
		patch.RemoveProperties = []string{keys.Draw(t, "key")}
	}
	return onNode(id, func(tx *service.Tx) error { return errorOf(tx.Update(id, patch)) }, func(_ *model, at seat, now book.Time) bool {
		was := at.clone()
		at.Title, at.Body, at.Placeholder = valueOr(patch.Title, at.Title), valueOr(patch.Body, at.Body), valueOr(patch.Placeholder, at.Placeholder)
		at.Type, at.Status, at.Anchors = cmp.Or(patch.Type, at.Type), cmp.Or(patch.Status, at.Status), valueOr(patch.Anchors, at.Anchors)
		at.Properties = maps.Clone(valueOr(patch.Properties, at.Properties))
		maps.Copy(at.Properties, patch.SetProperties)
		for _, key := range patch.RemoveProperties {
			delete(at.Properties, key)
		}
		if encoded(was.Node) != encoded(at.Node) {
			at.UpdatedAt = now
		}
		return true
	})
}

func drawMove(t *rapid.T, m *model) edit {
	id, position := drawNode(t, m, anyNode), positions.Draw(t, "position")
	var parent book.ID
	if at := m.find(id); at.parent != nil && rapid.Bool().Draw(t, "in place") {
		parent = at.parent.ID
	} else {
		parent = drawParent(t, m)
	}
	return onNode(id, func(tx *service.Tx) error { return errorOf(tx.Move(id, parent, position)) }, func(m *model, at seat, now book.Time) bool {
		at.detach() // a parent inside the subtree is now unknown
		if !m.insert(at.item, parent, position) {
			return false
		}
		if moved := m.find(id); moved.parent != at.parent || moved.number != at.number {
			at.UpdatedAt = now
		}
		return true
	})
}

func drawRemove(t *rapid.T, m *model) edit {
	id := drawNode(t, m, anyNode)
	return onNode(id, func(tx *service.Tx) error { return errorOf(tx.Remove(id)) }, func(m *model, at seat, _ book.Time) bool {
		at.detach()
		m.dropDeadLinks()
		return true
	})
}

func drawLink(t *rapid.T, m *model) edit {
	from := drawNode(t, m, anyNode)
	link := book.Link{Rel: rels.Draw(t, "rel"), Target: drawNode(t, m, func(at seat) bool { return at.ID != from })}
	return onNode(from, func(tx *service.Tx) error { return errorOf(tx.Link(from, link.Target, link.Rel)) }, func(m *model, at seat, _ book.Time) bool {
		if !slices.Contains(at.Links, link) {
			at.Links = append(at.Links, link)
		}
		return from != link.Target && m.find(link.Target).item != nil
	})
}

func drawUnlink(t *rapid.T, m *model) edit {
	from, rel := drawNode(t, m, func(at seat) bool { return len(at.Links) > 0 }), valueOr(optional(t, rels, "rel"), "")
	to := drawNode(t, m, func(at seat) bool {
		return slices.ContainsFunc(m.find(from).Links, func(l book.Link) bool { return l.Target == at.ID })
	})
	return onNode(from, func(tx *service.Tx) error { return errorOf(tx.Unlink(from, to, rel)) }, func(_ *model, at seat, _ book.Time) bool {
		at.Links = slices.DeleteFunc(at.Links, func(l book.Link) bool { return l.Target == to && (rel == "" || rel == l.Rel) })
		return true
	})
}

func drawPropose(t *rapid.T, m *model) edit {
	id, replace := drawNode(t, m, anyNode), rapid.Bool().Draw(t, "replace")
	p := book.Proposal{Title: optional(t, titles, "title"), Body: optional(t, bodies, "body"), By: "lee", Note: "why"}
	switch rapid.IntRange(0, 2).Draw(t, "form of properties") {
	case 1:
		p.Properties = properties.Draw(t, "properties")
	case 2:
		p.PropertiesPatch = properties.Draw(t, "patch")
	}
	return onNode(id, func(tx *service.Tx) error { return errorOf(tx.Propose(id, p, replace)) }, func(_ *model, at seat, now book.Time) bool {
		if _, differs := at.revised(&p); !differs || at.retired || at.Proposal != nil && !replace {
			return false
		}
		at.Proposal = new(p)
		at.Proposal.Base, at.Proposal.At = at.Fingerprint(), now
		return true
	})
}

func drawApprove(t *rapid.T, m *model) edit {
	id, force := drawNode(t, m, hasProposal), rapid.Bool().Draw(t, "force")
	return onNode(id, func(tx *service.Tx) error { return errorOf(tx.Approve(id, force)) }, func(_ *model, at seat, now book.Time) bool {
		if at.Proposal == nil || at.retired || !force && at.Proposal.Base != at.Fingerprint() {
			return false
		}
		next, _ := at.revised(at.Proposal)
		at.Node = next.Node
		at.Proposal, at.UpdatedAt = nil, now
		return true
	})
}

func drawReject(t *rapid.T, m *model) edit {
	id := drawNode(t, m, hasProposal)
	return onNode(id, func(tx *service.Tx) error { return errorOf(tx.Reject(id)) }, func(_ *model, at seat, _ book.Time) bool {
		pending := at.Proposal != nil
		at.Proposal = nil
		return pending
	})
}

func drawVerify(t *rapid.T, m *model) edit {
	id, by := drawNode(t, m, anyNode), rapid.SampledFrom([]string{"", "kim"}).Draw(t, "by")
	return onNode(id, func(tx *service.Tx) error { return errorOf(tx.Verify(id, by, nil)) }, func(_ *model, at seat, now book.Time) bool {
		at.VerifiedAt, at.VerifiedBy = now, by
		return true
	})
}

func drawConfigure(t *rapid.T, _ *model) edit {
	settings := book.Settings{Title: titles.Draw(t, "title"), MaxDepth: rapid.IntRange(2, 6).Draw(t, "max_depth"), Archived: rapid.Bool().Draw(t, "archived")}
	return edit{
		func(tx *service.Tx) error { return tx.Configure(settings) },
		func(m *model, _ book.Time) bool {
			m.Settings = settings
			return m.withinDepth()
		},
	}
}

// batch is all of the edits or none.
func batch(edits []edit) edit {
	return edit{
		func(tx *service.Tx) error {
			for _, e := range edits {
				if err := e.actual(tx); err != nil {
					return err
				}
			}
			return nil
		},
		func(m *model, now book.Time) bool {
			return !slices.ContainsFunc(edits, func(e edit) bool { return !e.naive(m, now) })
		},
	}
}

func drawBatch(t *rapid.T, m *model) edit {
	edits := make([]edit, rapid.IntRange(2, 5).Draw(t, "edits"))
	for i := range edits {
		edits[i] = nodeEdits[rapid.SampledFrom(slices.Sorted(maps.Keys(nodeEdits))).Draw(t, "kind")](t, m)
	}
	return batch(edits)
}

// drawCrowd sometimes adds enough siblings to split the trees that hold them,
// and to make a book that catches up rebuild itself.
func drawCrowd(t *rapid.T, m *model) edit {
	parent, position := drawParent(t, m), positions.Draw(t, "position")
	edits := make([]edit, rapid.SampledFrom([]int{2, 3, 3, 4, 4, 5, 5, 70}).Draw(t, "siblings"))
	for i := range edits {
		edits[i] = create(parent, position, book.NewNode{Title: "Crowd", Type: book.Content, Status: book.Active})
	}
	return batch(edits)
}
