#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// One node of a tree laid out parents first. Its descendants are the nodes from
// the next index up to, but without, index `after`.
typedef struct {
  uint32_t start, end, parent, after;
  uint16_t symbol, field;
  bool named, missing;
} flat_node;

typedef struct {
  flat_node *nodes; // NULL if parsing was stopped; the caller frees it
  uint32_t count;
  uint32_t deepest;     // the greatest depth of any node
  int64_t first_error;  // the offset of the first syntax error, or -1
} flat_tree;

typedef struct {
  const void *language;
  size_t memory_budget;
  uint32_t symbol_count;
  uint32_t deep; // `deepest` is exact only above this
} flat_options;

// Parses source and lays out its tree. `opaque`, if not NULL, marks by symbol
// the nodes whose descendants may be left out. Parsing stops once `*cancel` is set,
// which it also is when the memory budget runs out.
flat_tree outline_flatten(const char *source, uint32_t length, flat_options options, const bool *opaque, size_t *cancel);
