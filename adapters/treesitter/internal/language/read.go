//go:build cgo

package language

import (
	"context"
	"time"

	"github.com/outlinemcp/outline-mcp/adapters/treesitter/internal/syntax"
)

// read parses source with its newer syntax and its wrappers masked, and reports whether it had any.
func (l *Language) read(ctx context.Context, source string, shallow bool) (tree *syntax.Tree, masked bool, err error) {
	tree, shown, err := l.parse(ctx, source, shallow)
	if err != nil {
		return nil, false, err
	}
	// try goes on with a masked text, unless that has an error before the present one has.
	try := func(edit func(mask)) bool {
		m := mask(shown)
		edit(m)
		if string(m) == shown {
			return false
		}
		other, err := l.parseAs(ctx, source, string(m), shallow)
		if err != nil {
			return false
		}
		if other.FirstError >= 0 && (tree.FirstError < 0 || other.FirstError < tree.FirstError) {
			other.Close()
			return false
		}
		tree.Close()
		tree, shown, masked = other, string(m), true
		return true
	}
	if tree.FirstError >= 0 && l.repair != nil {
		try(l.repair)
	}
	const deepestWrapper = 4
	for depth := 0; l.unwrap != nil && depth < deepestWrapper; depth++ {
		if !try(func(m mask) { l.unwrap(m, tree.Root(), func(text string) bool { return l.parses(ctx, text) }) }) {
			break
		}
	}
	if err := ctx.Err(); err != nil {
		tree.Close()
		return nil, false, err
	}
	return tree, masked, nil
}

// parse also returns the text that the parser was shown.
func (l *Language) parse(ctx context.Context, source string, shallow bool) (tree *syntax.Tree, shown string, err error) {
	shown = source
	if l.hide != nil {
		shown = l.hide(source)
	}
	tree, err = l.parseAs(ctx, source, shown, shallow)
	if err != nil || tree.FirstError < 0 || l.backport == nil {
		return tree, shown, err
	}
	if shown = l.backport(source); shown == source {
		return tree, shown, nil
	}
	tree.Close()
	tree, err = l.parseAs(ctx, source, shown, shallow)
	return tree, shown, err
}

// parseAs gives source the tree of another text of the same length.
func (l *Language) parseAs(ctx context.Context, source, shown string, shallow bool) (*syntax.Tree, error) {
	// Sound code takes a fraction of this, but recovery from errors can be quadratic.
	timeout := 10*time.Second + time.Duration(len(source)>>20)*5*time.Second
	tree, err := l.parser.Parse(ctx, shown, shallow, timeout)
	if err != nil {
		return nil, err
	}
	tree.Source = source
	return tree, nil
}

func (l *Language) parses(ctx context.Context, text string) bool {
	tree, err := l.parseAs(ctx, text, text, false)
	if err != nil {
		return false
	}
	defer tree.Close()
	return tree.FirstError < 0
}
