// Package persistent holds the two immutable collections a book is made of.
// A change copies one path and shares the rest with its predecessor. They are
// written here because the available B-trees offer neither subtree sums nor a
// diff that skips shared structure.
package persistent

import (
	"iter"
	"math/bits"
	"slices"
)

// Key is a 128-bit map key.
type Key = [16]byte

// Map is an immutable trie over the hex digits of its keys. The zero value is empty.
type Map[V comparable] struct{ root *trie[V] }

// Pair is one entry of a Map.
type Pair[V any] struct {
	Key   Key
	Value V
}

// trie is a leaf when mask is zero; otherwise mask tells which digits have a branch.
type trie[V comparable] struct {
	Pair[V]
	mask     uint16
	branches []*trie[V]
}

const radix = 16

func digit(key *Key, depth int) int { return int(key[depth/2]>>(4-4*(depth%2))) % radix }

func (t *trie[V]) index(d int) int { return bits.OnesCount16(t.mask & (1<<d - 1)) }

// branch returns what lies under digit d. A leaf acts as its own only branch.
func (t *trie[V]) branch(depth, d int) *trie[V] {
	switch {
	case t == nil:
		return nil
	case t.mask == 0 && digit(&t.Key, depth) == d:
		return t
	case t.mask&(1<<d) == 0:
		return nil
	}
	return t.branches[t.index(d)]
}

// MapOf builds a Map from pairs that are sorted by key and distinct.
func MapOf[V comparable](sorted []Pair[V]) Map[V] { return Map[V]{buildTrie(sorted, 0)} }

func buildTrie[V comparable](pairs []Pair[V], depth int) *trie[V] {
	switch len(pairs) {
	case 0:
		return nil
	case 1:
		return &trie[V]{Pair: pairs[0]}
	}
	t := &trie[V]{}
	for len(pairs) > 0 {
		d, n := digit(&pairs[0].Key, depth), 1
		for n < len(pairs) && digit(&pairs[n].Key, depth) == d {
			n++
		}
		t.mask |= 1 << d
		t.branches = append(t.branches, buildTrie(pairs[:n], depth+1))
		pairs = pairs[n:]
	}
	return t
}

// Get returns the value under key, or the zero value.
func (m Map[V]) Get(key Key) (value V) {
	t := m.root
	for depth := 0; t != nil && t.mask != 0; depth++ {
		t = t.branch(depth, digit(&key, depth))
	}
	if t != nil && t.Key == key {
		return t.Value
	}
	return value
}

// Put returns the map with value under key.
func (m Map[V]) Put(key Key, value V) Map[V] {
	return Map[V]{m.root.set(&key, &trie[V]{Pair: Pair[V]{key, value}}, 0)}
}

// Delete returns the map without key.
func (m Map[V]) Delete(key Key) Map[V] { return Map[V]{m.root.set(&key, nil, 0)} }

// set puts leaf, which may be nil, in key's place.
func (t *trie[V]) set(key *Key, leaf *trie[V], depth int) *trie[V] {
	if t == nil || t.mask == 0 && t.Key == *key {
		return leaf
	}
	next := &trie[V]{mask: t.mask, branches: slices.Clone(t.branches)}
	if t.mask == 0 {
		next.mask, next.branches = 1<<digit(&t.Key, depth), []*trie[V]{t}
	}
	d := digit(key, depth)
	old, at := next.branch(depth, d), next.index(d)
	switch changed := old.set(key, leaf, depth+1); {
	case old != nil && changed != nil:
		next.branches[at] = changed
	case changed != nil:
		next.mask |= 1 << d
		next.branches = slices.Insert(next.branches, at, changed)
	case old != nil:
		next.mask &^= 1 << d
		next.branches = slices.Delete(next.branches, at, at+1)
	}
	if len(next.branches) == 0 {
		return nil
	}
	if len(next.branches) == 1 && next.branches[0].mask == 0 {
		return next.branches[0]
	}
	return next
}

// Prefixed yields, in key order, the values whose keys share their first digits hex digits with key.
func (m Map[V]) Prefixed(key Key, digits int) iter.Seq[V] {
	return func(yield func(V) bool) {
		t := m.root
		for depth := range digits {
			t = t.branch(depth, digit(&key, depth))
		}
		t.each(yield)
	}
}

// All yields every value in key order.
func (m Map[V]) All() iter.Seq[V] { return m.Prefixed(Key{}, 0) }

func (t *trie[V]) each(yield func(V) bool) bool {
	if t == nil {
		return true
	}
	if t.mask == 0 {
		return yield(t.Value)
	}
	for _, branch := range t.branches {
		if !branch.each(yield) {
			return false
		}
	}
	return true
}

// Diff yields the old and new value of every key at which the maps differ, the
// zero value standing for an absent one. Shared structure is skipped.
func (m Map[V]) Diff(next Map[V]) iter.Seq2[V, V] {
	return func(yield func(V, V) bool) { diff(m.root, next.root, 0, yield) }
}

func diff[V comparable](a, b *trie[V], depth int, yield func(V, V) bool) bool {
	var none V
	switch {
	case a == b:
		return true
	case a == nil:
		return b.each(func(v V) bool { return yield(none, v) })
	case b == nil:
		return a.each(func(v V) bool { return yield(v, none) })
	case a.mask == 0 && b.mask == 0 && a.Key == b.Key:
		return a.Value == b.Value || yield(a.Value, b.Value)
	}
	for d := range radix {
		if !diff(a.branch(depth, d), b.branch(depth, d), depth+1, yield) {
			return false
		}
	}
	return true
}
