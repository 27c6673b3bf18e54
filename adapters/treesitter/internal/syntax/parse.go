//go:build cgo

// Package syntax parses source text with tree-sitter into a tree of plain Go data.
package syntax

// #include <stdlib.h>
// #include "budget.h"
// #include "flatten.h"
import "C"

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// Deep is the depth beyond which a tree counts as deeply nested.
const Deep = 500

// memoryBudget bounds one parse. 8 MiB of ordinary code takes less than half of it.
const memoryBudget = 768 << 20

var installBudget sync.Once

// Grammar is a language, ready to parse. It is safe for concurrent use.
type Grammar struct {
	language unsafe.Pointer
	types    []string
	fields   []string
	opaque   []C.bool
}

// NewGrammar prepares a language. A shallow parse may leave out the descendants
// of nodes of the opaque types.
func NewGrammar(language *sitter.Language, opaque []string) *Grammar {
	installBudget.Do(func() { C.outline_budget_install() })
	// The binding's Language only wraps the C pointer, which it does not export.
	g := &Grammar{language: reflect.ValueOf(language).Elem().FieldByName("ptr").UnsafePointer(), fields: []string{""}}
	for symbol := range language.SymbolCount() {
		name := language.SymbolName(sitter.Symbol(symbol))
		g.types = append(g.types, name)
		g.opaque = append(g.opaque, C.bool(slices.Contains(opaque, name)))
	}
	for language.FieldName(len(g.fields)) != "" {
		g.fields = append(g.fields, language.FieldName(len(g.fields)))
	}
	return g
}

// Tree is a parsed file. It must be closed.
type Tree struct {
	Source string
	// FirstError is the offset of the first syntax error, or -1.
	FirstError int
	// DeeplyNested says that some node lies more than Deep levels down.
	DeeplyNested bool

	grammar *Grammar
	nodes   []C.flat_node
}

// Close frees the tree. Its nodes cannot be used afterwards.
func (t *Tree) Close() {
	C.free(unsafe.Pointer(unsafe.SliceData(t.nodes)))
	t.nodes = nil
}

// Parse parses source, which must be shorter than 4 GiB, within the timeout.
func (g *Grammar) Parse(ctx context.Context, source string, shallow bool, timeout time.Duration) (*Tree, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	cancel := new(uintptr)
	limited, release := context.WithTimeout(ctx, timeout)
	defer release()
	defer context.AfterFunc(limited, func() { atomic.StoreUintptr(cancel, 1) })()
	var opaque *C.bool
	if shallow {
		opaque = &g.opaque[0]
	}
	options := C.flat_options{language: g.language, memory_budget: memoryBudget, symbol_count: C.uint32_t(len(g.types)), deep: Deep}
	text := (*C.char)(unsafe.Pointer(unsafe.StringData(source)))
	flat := C.outline_flatten(text, C.uint32_t(len(source)), options, opaque, (*C.size_t)(unsafe.Pointer(cancel)))
	if flat.nodes == nil {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if limited.Err() != nil {
			return nil, fmt.Errorf("parsing it took over %s", timeout)
		}
		return nil, fmt.Errorf("too dense or deeply nested: parsing it took over %d MiB", memoryBudget>>20)
	}
	return &Tree{
		Source: source, FirstError: int(flat.first_error), DeeplyNested: flat.deepest > Deep,
		grammar: g, nodes: unsafe.Slice(flat.nodes, flat.count),
	}, nil
}
