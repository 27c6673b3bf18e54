//go:build cgo

package syntax

import (
	"context"
	"sort"
	"strings"
	"time"
)

// The lexer takes its text a character at a time, and in well-documented code most
// characters are in comments. So what look like documentation comments are emptied
// before parsing. If the tree has a comment in each such place the guess was right,
// since up to that place the parser saw the true text.

const emptied = "/**\n*/"

// omission is an emptied comment.
type omission struct {
	// at is its offset in the abridged text, and shift what to add to later offsets.
	at, shift int
}

func abridge(source string) (string, []omission) {
	const worthwhile = 64
	var text strings.Builder
	var omissions []omission
	written := 0
	for read := 0; ; {
		offset := strings.Index(source[read:], "/**")
		if offset < 0 {
			break
		}
		start := read + offset
		length := strings.Index(source[start+2:], "*/") + len("/**/")
		if length < len("/**/") {
			break
		}
		if before := strings.TrimRight(source[read:start], " \t"); start > 0 && !strings.HasSuffix(before, "\n") {
			read = start + len("/**")
			continue
		}
		read = start + length
		if length >= worthwhile && strings.Contains(source[start:read], "\n") {
			text.WriteString(source[written:start])
			omissions = append(omissions, omission{text.Len(), read - text.Len() - len(emptied)})
			text.WriteString(emptied)
			written = read
		}
	}
	if omissions == nil {
		return source, nil
	}
	text.WriteString(source[written:])
	return text.String(), omissions
}

// ParseAbridged is Parse, only faster, for a grammar in which /* … */ is a "comment"
// that counts for nothing but its line break.
func (g *Grammar) ParseAbridged(ctx context.Context, source string, shallow bool, timeout time.Duration) (*Tree, error) {
	text, omissions := abridge(source)
	tree, err := g.Parse(ctx, text, shallow, timeout)
	if err != nil || omissions == nil {
		return tree, err
	}
	if tree.FirstError >= 0 || !tree.hasComments(omissions) {
		tree.Close()
		return g.Parse(ctx, source, shallow, timeout)
	}
	tree.Source = source
	tree.moveOffsets(func(offset int) int {
		if passed := sort.Search(len(omissions), func(i int) bool { return omissions[i].at >= offset }); passed > 0 {
			return offset + omissions[passed-1].shift
		}
		return offset
	})
	return tree, nil
}

func (t *Tree) hasComments(omissions []omission) bool {
	for n := range t.Root().Subtree() {
		if len(omissions) > 0 && n.Start() == omissions[0].at && n.End() == n.Start()+len(emptied) && n.Is("comment") {
			omissions = omissions[1:]
		}
	}
	return len(omissions) == 0
}
