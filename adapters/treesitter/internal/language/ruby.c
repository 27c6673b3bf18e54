//go:build cgo

// The Ruby grammar's scanner saves its state wrongly when a heredoc's name has
// 256 characters or more, or when many heredocs are open: it then aborts the
// process or writes past its buffer. This copy of the grammar forgets such a
// state instead, so that the heredoc is read as code.

#include <stdint.h>
#include <string.h>

enum { STATE_SIZE = 1024, LITERAL_SIZE = 5, HEREDOC_HEADER_SIZE = 4 };

// TSLanguage, in version 14 of tree-sitter's ABI.
typedef struct {
  uint32_t version, counts[8];
  uint16_t max_alias_sequence_length;
  const void *tables_and_lexers[15];
  uint16_t keyword_capture_token;
  const void *scanner_tables[2], *create, *destroy, *scan;
  unsigned (*serialize)(void *, char *);
  const void *deserialize, *primary_state_ids;
} language;

language *tree_sitter_ruby(void);
unsigned tree_sitter_ruby_external_scanner_serialize(void *, char *);

static unsigned serialize(void *scanner, char *buffer) {
  uint8_t state[2 * STATE_SIZE];
  unsigned length = tree_sitter_ruby_external_scanner_serialize(scanner, (char *)state);
  if (length == 0 || length > STATE_SIZE) return 0;
  unsigned read = 1 + state[0] * LITERAL_SIZE;
  for (unsigned heredocs = state[read++]; heredocs > 0; heredocs--) {
    if (read + HEREDOC_HEADER_SIZE > length) return 0;
    read += HEREDOC_HEADER_SIZE + state[read + HEREDOC_HEADER_SIZE - 1];
  }
  if (read != length) return 0;
  memcpy(buffer, state, length);
  return length;
}

// Not safe to call from two threads at once.
void *outline_guarded_ruby(void) {
  static language guarded;
  language *original = tree_sitter_ruby();
  if (original->version != 14 || original->serialize != tree_sitter_ruby_external_scanner_serialize) return original;
  guarded = *original;
  guarded.serialize = serialize;
  return &guarded;
}
