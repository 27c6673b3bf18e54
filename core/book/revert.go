package book

import (
	"fmt"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Revert takes back the changes of one commit and leaves later edits of other
// fields, properties and links in place. It is refused where something that the
// commit set has changed again, or where the result would be no sound tree.
func (e *Editor) Revert(changes []Change) error {
	var s step
	var obstacles []string
	settings := e.current.head.Settings
	for _, c := range changes {
		if c.Action == ActionBook {
			before, after := c.SettingsBefore, c.SettingsAfter
			if !revertValue(&settings.Title, before.Title, after.Title) ||
				!revertValue(&settings.MaxDepth, before.MaxDepth, after.MaxDepth) ||
				!revertValue(&settings.Archived, before.Archived, after.Archived) ||
				!revertValue(&settings.ReviewRules, before.ReviewRules, after.ReviewRules) {
				obstacles = append(obstacles, "the book's settings changed since")
			}
			continue
		}
		now := e.current.Node(c.Node)
		reverted, obstacle := revertNode(c, now)
		if obstacle != "" {
			obstacles = append(obstacles, e.current.label(c.Latest())+": "+obstacle)
			continue
		}
		s.set(actionFor(now, reverted), c.Node, reverted)
	}
	if len(obstacles) > 0 {
		const most = 10
		if len(obstacles) > most {
			obstacles = append(obstacles[:most], fmt.Sprintf("… %d more", len(obstacles)-most))
		}
		return fault.Conflict.Errorf("later changes are in the way; undo those first, or edit the nodes directly:\n- %s", strings.Join(obstacles, "\n- "))
	}
	e.dropLinks(&s)
	e.wholesale, e.reverting = true, true
	if err := e.take(settings, &s); err != nil {
		return fault.Conflict.Errorf("the result would be no sound tree, so undo the later changes first: %w", err)
	}
	return nil
}

// revertValue sets *now back to before, and reports false if it changed again since.
func revertValue[T comparable](now *T, before, after T) bool {
	if before == after {
		return true
	}
	if *now != after {
		return false
	}
	*now = before
	return true
}

func revertNode(c Change, now *Node) (reverted *Node, obstacle string) {
	switch {
	case c.After == nil && now != nil:
		return nil, "it is in the book again"
	case c.After == nil:
		return new(*c.Before), ""
	case now == nil:
		return nil, "it was removed since"
	}
	since := Differing(c.After, now) &^ FieldUpdatedAt
	if c.Before == nil {
		return nil, changedSince(since)
	}
	changed := Differing(c.Before, c.After)
	if since != 0 && now.UpdatedAt != c.After.UpdatedAt {
		changed &^= FieldUpdatedAt // the stamp belongs to the later edit, which stays
	}
	reverted = new(*now)
	reverted.take(changed&^since, c.Before)
	clashes := changed & since
	if clashes.Has(FieldProperties) && revertProperties(reverted, c.Before.Properties, c.After.Properties) {
		clashes &^= FieldProperties
	}
	if clashes.Has(FieldLinks) && revertLinks(reverted, c.Before.Links, c.After.Links) {
		clashes &^= FieldLinks
	}
	return reverted, changedSince(clashes)
}

func changedSince(fields Fields) string {
	if fields == 0 {
		return ""
	}
	return "its " + strings.Join(fields.Names(), ", ") + " changed since"
}

func revertProperties(n *Node, before, after map[string]string) bool {
	type property struct {
		value string
		set   bool
	}
	lookUp := func(properties map[string]string, key string) (p property) {
		p.value, p.set = properties[key]
		return p
	}
	set, remove := map[string]string{}, []string(nil)
	for key := range editProperties(before, after, nil) {
		p := lookUp(n.Properties, key)
		if !revertValue(&p, lookUp(before, key), lookUp(after, key)) {
			return false
		}
		if p.set {
			set[key] = p.value
		} else {
			remove = append(remove, key)
		}
	}
	n.Properties = editProperties(n.Properties, set, remove)
	return true
}

func revertLinks(n *Node, before, after []Link) bool {
	had, left, has := linkSet(before), linkSet(after), linkSet(n.Links)
	for link := range left {
		if !had[link] && !has[link] {
			return false
		}
	}
	kept := slices.DeleteFunc(slices.Clone(n.Links), func(l Link) bool { return left[l] && !had[l] })
	// Each dropped link goes back to the index that it had, or to the end.
	var links []Link
	for at, dropped := range before {
		if left[dropped] {
			continue
		}
		if has[dropped] {
			return false
		}
		ahead := min(at-len(links), len(kept))
		links = append(append(links, kept[:ahead]...), dropped)
		kept = kept[ahead:]
	}
	n.Links = slices.Concat(links, kept)
	return true
}

func linkSet(links []Link) map[Link]bool {
	set := make(map[Link]bool, len(links))
	for _, link := range links {
		set[link] = true
	}
	return set
}

// UnlinkAll removes a node's links to all of the targets, which need not exist.
func (e *Editor) UnlinkAll(from ID, targets map[ID]bool) error {
	n, err := e.draft(from)
	if err != nil {
		return err
	}
	n.dropLinks(func(l Link) bool { return targets[l.Target] })
	_, err = e.put(ActionUnlink, n)
	return err
}
