//go:build cgo

// Walking a tree from Go costs several cgo calls a node, which takes longer than
// parsing does. So a file is parsed and laid out as an array in a single call.

#include "flatten.h"

#include <pthread.h>
#include <stdlib.h>

#include "budget.h"

// The part of tree-sitter's API that is used here. The library is compiled by the
// binding's package, whose headers cgo cannot reach from another module.
typedef struct TSParser TSParser;
typedef struct TSTree TSTree;
typedef struct { uint32_t context[4]; const void *id; const TSTree *tree; } TSNode;
typedef struct { const void *tree; const void *id; uint32_t context[3]; } TSTreeCursor;

TSParser *ts_parser_new(void);
void ts_parser_delete(TSParser *);
bool ts_parser_set_language(TSParser *, const void *);
void ts_parser_set_cancellation_flag(TSParser *, const size_t *);
TSTree *ts_parser_parse_string(TSParser *, const TSTree *, const char *, uint32_t);
void ts_tree_delete(TSTree *);
TSNode ts_tree_root_node(const TSTree *);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint32_t ts_node_descendant_count(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_missing(TSNode);
bool ts_node_is_error(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

static flat_tree flatten(TSNode root, flat_options options, const bool *opaque, size_t *cancel) {
  uint32_t capacity = ts_node_descendant_count(root);
  flat_tree flat = {malloc(capacity * sizeof(flat_node)), 0, 0, -1};
  if (!flat.nodes) return flat;
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  uint32_t parent = 0, depth = 0, last_broken = 0;
  do {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    uint32_t index = flat.count++;
    flat_node *n = &flat.nodes[index];
    *n = (flat_node){
        ts_node_start_byte(node), ts_node_end_byte(node), parent, flat.count,
        ts_node_symbol(node), ts_tree_cursor_current_field_id(&cursor),
        ts_node_is_named(node), ts_node_is_missing(node),
    };
    if (depth > flat.deepest) flat.deepest = depth;
    bool broken = ts_node_has_error(node);
    if (broken) last_broken = n->start;
    if (flat.first_error < 0 && (n->missing || ts_node_is_error(node))) flat.first_error = n->start;

    // An opaque node is still entered if an error or great depth could hide in it.
    bool skip = opaque && n->symbol < options.symbol_count && opaque[n->symbol] && !broken &&
                depth + ts_node_descendant_count(node) <= options.deep;
    if (!skip && ts_tree_cursor_goto_first_child(&cursor)) {
      parent = index;
      depth++;
      continue;
    }
    while (depth > 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
      ts_tree_cursor_goto_parent(&cursor);
      depth--;
      flat.nodes[parent].after = flat.count;
      parent = flat.nodes[parent].parent;
    }
  } while (depth > 0 && flat.count < capacity && !__atomic_load_n(cancel, __ATOMIC_RELAXED));
  ts_tree_cursor_delete(&cursor);
  if (depth > 0) {
    free(flat.nodes);
    return (flat_tree){0};
  }
  // A missing token may be one that the grammar hides.
  if (flat.first_error < 0 && ts_node_has_error(root)) flat.first_error = last_broken;
  return flat;
}

typedef struct {
  const char *source;
  uint32_t length;
  flat_options options;
  const bool *opaque;
  size_t *cancel;
  flat_tree result;
} job;

static void *run(void *argument) {
  job *j = argument;
  outline_budget_start(j->options.memory_budget, j->cancel);
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, j->options.language);
  ts_parser_set_cancellation_flag(parser, j->cancel);
  TSTree *tree = ts_parser_parse_string(parser, NULL, j->source, j->length);
  ts_parser_delete(parser);
  if (tree) {
    j->result = flatten(ts_tree_root_node(tree), j->options, j->opaque, j->cancel);
    ts_tree_delete(tree);
  }
  return NULL;
}

// Tree-sitter recurses once for each token of an ambiguous chain, such as C's
// (a)*(a)*…, which overflows an ordinary stack. So a long file is parsed on a
// thread with a stack to match; only the pages that are used take memory.
enum { LONG_FILE = 64 << 10, STACK_PER_BYTE = 128, STACK_UNIT = 1 << 20 };

flat_tree outline_flatten(const char *source, uint32_t length, flat_options options, const bool *opaque, size_t *cancel) {
  job j = {length ? source : "", length, options, opaque, cancel, {0}};
  if (length < LONG_FILE) {
    run(&j);
    return j.result;
  }
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  size_t stack = ((size_t)length * STACK_PER_BYTE / STACK_UNIT + 2) * STACK_UNIT;
  if (pthread_attr_setstacksize(&attributes, stack) == 0 && pthread_create(&thread, &attributes, run, &j) == 0) pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
  return j.result;
}
