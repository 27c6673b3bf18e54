package compact

import (
	"hash/crc32"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Span is the entries of one node between two versions, inclusive.
type Span struct {
	Node     book.ID
	From, To int64
}

// Loader calls each for the rows of the spans, those of one node together and in recorded order.
type Loader func(spans []Span, each func(Row) error) error

// Expand gives rows their states, in place. It calls load at most once.
func Expand(rows []Row, load Loader) error {
	var spans []Span
	spanOf, wanted := map[book.ID]int{}, map[Row][]int{}
	for i, r := range rows {
		if r.Delta == "" {
			continue
		}
		h, _, err := r.parse()
		if err != nil {
			return err
		}
		if !r.isLink() {
			if rows[i], err = r.expandBase(); err != nil {
				return err
			}
			continue
		}
		at, known := spanOf[r.Node]
		if !known {
			at = len(spans)
			spanOf[r.Node], spans = at, append(spans, Span{r.Node, h.Base, r.Version})
		}
		spans[at].From, spans[at].To = min(spans[at].From, h.Base), max(spans[at].To, r.Version)
		wanted[r] = append(wanted[r], i)
	}
	if len(spans) == 0 {
		return nil
	}
	var c chain
	err := load(spans, func(r Row) error {
		if !r.isLink() {
			c.restart(r.After)
			return nil
		}
		if c.follow(r) != nil {
			c.restart("") // nothing follows from it; if that is wanted, it is missed below
			return nil
		}
		for _, i := range wanted[r] {
			rows[i] = c.expanded(r)
		}
		delete(wanted, r)
		return nil
	})
	if err != nil {
		return err
	}
	for missed := range wanted {
		return missed.broken()
	}
	return nil
}

func (r Row) expandBase() (Row, error) {
	h, patch, err := r.parse()
	if err != nil {
		return Row{}, err
	}
	before, fits := applyPatch(nil, []byte(r.After), patch, h.BeforeSize)
	if !fits || crc32.ChecksumIEEE(before) != h.BeforeSum {
		return Row{}, r.broken()
	}
	return Row{Node: r.Node, Version: r.Version, Before: string(before), After: r.After}, nil
}

// chain is a node's two latest states. They swap their memory at each link.
type chain struct{ before, after []byte }

func (c *chain) restart(state string) { c.after = append(c.after[:0], state...) }

func (c *chain) follow(link Row) error {
	h, patch, err := link.parse()
	if err != nil {
		return err
	}
	next, fits := applyPatch(c.before[:0], c.after, patch, h.Size)
	if !fits || crc32.ChecksumIEEE(next) != h.Sum {
		return link.broken()
	}
	c.before, c.after = c.after, next
	return nil
}

func (c *chain) expanded(link Row) Row {
	return Row{Node: link.Node, Version: link.Version, Before: string(c.before), After: string(c.after)}
}

// Replay expands a whole history, oldest first. The zero value is ready to use.
type Replay struct {
	latest map[book.ID]string
	chain  chain
}

// Expand returns the next row of the history with its states.
func (p *Replay) Expand(r Row) (expanded Row, err error) {
	switch {
	case r.Delta == "":
		delete(p.latest, r.Node)
		return r, nil
	case r.isLink():
		p.chain.restart(p.latest[r.Node])
		err = p.chain.follow(r)
		expanded = p.chain.expanded(r)
	default:
		expanded, err = r.expandBase()
	}
	if err != nil {
		return Row{}, err
	}
	if p.latest == nil {
		p.latest = map[book.ID]string{}
	}
	p.latest[r.Node] = expanded.After
	return expanded, nil
}
