package book

import (
	"fmt"
)

// Arrange gives siblings order keys that put them in the order listed. As many
// as can keep the key they have. It changes the nodes, so pass copies.
func Arrange(siblings []*Node) {
	for _, n := range siblings {
		if !validOrder(n.Order) {
			n.Order = ""
		}
	}
	arrange(siblings)
}

// Merge adds or changes the given nodes, exactly as they are, order keys and
// stamps included, and leaves all others alone. The depth limit grows to fit,
// up to MaxDepth. As in Replace, the limits on titles, bodies and properties do
// not apply. The book keeps the nodes.
func (e *Editor) Merge(nodes []*Node) error {
	var s step
	for _, n := range nodes {
		old := e.current.Node(n.ID)
		if old != nil && Differing(old, n) == 0 {
			continue
		}
		if err := n.CheckStorable(); err != nil {
			return fmt.Errorf("node %s (id: %s): %w", Quote(n.Title), n.ID, err)
		}
		s.set(actionFor(old, n), n.ID, n)
	}
	settings := e.current.head.Settings
	roomy := settings
	roomy.MaxDepth = max(settings.MaxDepth, MaxDepth)
	was := e.current.Totals(Root).Height
	if err := e.take(roomy, &s); err != nil {
		return err
	}
	if height := e.current.Totals(Root).Height; height > was {
		settings.MaxDepth = max(settings.MaxDepth, height)
	}
	e.wholesale = true
	return e.take(settings, &step{})
}
