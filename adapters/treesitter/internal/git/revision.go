package git

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/storer"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// MergeBase returns the latest commit that HEAD and a revision both descend from.
func (l *Log) MergeBase(ctx context.Context, revision string) (string, error) {
	other, err := l.resolve(revision)
	if err != nil {
		return "", err
	}
	head, err := l.commitOf(l.headID)
	if err != nil {
		return "", err
	}
	bases := l.commonAncestors(ctx, head, other)
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if len(bases) == 0 {
		return "", fault.NotFound.Errorf("HEAD and %s share no commit%s", book.Quote(revision), l.fetchAdvice())
	}
	return bases[0].ID, nil
}

// commonAncestors returns, newest first, the shared commits that lie below no other shared one.
func (l *Log) commonAncestors(ctx context.Context, a, b *commit) (bases []*commit) {
	const ofA, ofB, belowBase = 1, 2, 4
	marks := map[string]int{}
	var todo queue
	mark := func(c *commit, with int) {
		if marks[c.ID]|with != marks[c.ID] {
			marks[c.ID] |= with
			todo.add(c)
		}
	}
	mark(a, ofA)
	mark(b, ofB)
	open := func(c *commit) bool { return marks[c.ID]&belowBase == 0 }
	for slices.ContainsFunc(todo, open) && ctx.Err() == nil {
		c := todo.takeNewest()
		inherited := marks[c.ID]
		if inherited == ofA|ofB {
			bases = append(bases, c)
			inherited |= belowBase
		}
		for _, parent := range l.parentsOf(c) {
			mark(parent, inherited)
		}
	}
	return slices.DeleteFunc(bases, func(c *commit) bool { return !open(c) })
}

func (l *Log) fetchAdvice() string {
	if l.shallow {
		return ": this clone is shallow, so fetch its whole history (fetch-depth: 0 on GitHub)"
	}
	return ""
}

// resolve reads a branch, a tag or a commit's id, followed by any steps such as ~2 and ^.
func (l *Log) resolve(revision string) (*commit, error) {
	name, steps := revision, ""
	if at := strings.IndexAny(revision, "~^"); at >= 0 {
		name, steps = revision[:at], revision[at:]
	}
	c := l.named(name)
	for c != nil && steps != "" {
		rest := strings.TrimLeft(steps[1:], "0123456789")
		c, steps = l.step(c, steps[0], steps[1:len(steps)-len(rest)]), rest
	}
	if c == nil {
		advice := l.fetchAdvice()
		if advice == "" {
			advice = ": give a name such as origin/main, v1.2 or HEAD~3, or a commit's id"
		}
		return nil, fault.NotFound.Errorf("the repository has no branch, tag or commit %s%s", book.Quote(revision), advice)
	}
	return c, nil
}

// step goes to the count-th ancestor for "~", and to the count-th parent for "^".
func (l *Log) step(c *commit, sign byte, digits string) *commit {
	count, err := strconv.Atoi(digits)
	if digits == "" {
		count, err = 1, nil
	}
	parent := 1
	switch {
	case err != nil || sign != '~' && sign != '^':
		return nil
	case sign == '^':
		parent, count = count, min(count, 1)
	}
	for ; count > 0; count-- {
		if parent > len(c.Parents) {
			return nil
		}
		if c, err = l.commitOf(c.Parents[parent-1]); err != nil {
			return nil
		}
	}
	return c
}

func (l *Log) named(name string) *commit {
	if name == "HEAD" || name == "@" {
		name = l.headID
	}
	if plumbing.IsHash(name) {
		return l.peel(plumbing.NewHash(name))
	}
	for _, rule := range plumbing.RefRevParseRules {
		full := plumbing.ReferenceName(fmt.Sprintf(rule, name))
		// A reference is a file, so a name such as ../x must not get as far as the disk.
		if !strings.HasPrefix(string(full), "refs/") || full.Validate() != nil {
			continue
		}
		if reference, err := storer.ResolveReference(l.storage, full); err == nil {
			return l.peel(reference.Hash())
		}
	}
	return l.abbreviated(strings.ToLower(name))
}

// abbreviated returns the one commit whose id starts with digits.
func (l *Log) abbreviated(digits string) (found *commit) {
	prefix, err := hex.DecodeString(digits[:len(digits)/2*2])
	if err != nil || len(digits) < 4 {
		return nil
	}
	hashes, _ := l.storage.HashesWithPrefix(prefix)
	for _, hash := range hashes {
		c, err := l.commitOf(hash.String())
		switch {
		case err != nil || !strings.HasPrefix(c.ID, digits):
		case found != nil && found.ID != c.ID:
			return nil
		default:
			found = c
		}
	}
	return found
}

// peel returns the commit that an object is, or that a chain of tags leads to.
func (l *Log) peel(hash plumbing.Hash) *commit {
	const mostTags = 10
	for range mostTags {
		if c, err := l.commitOf(hash.String()); err == nil {
			return c
		}
		tag, err := l.object(plumbing.TagObject, hash, largestObject)
		if err != nil {
			break
		}
		first, _, _ := strings.Cut(string(tag), "\n")
		hash = plumbing.NewHash(strings.TrimPrefix(first, "object "))
	}
	return nil
}
