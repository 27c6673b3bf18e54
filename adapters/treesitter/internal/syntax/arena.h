#include <stdbool.h>
#include <stddef.h>

// Makes tree-sitter allocate through the arena. Call it once, before any parse.
void outline_arena_install(void);

// Between these two calls, what tree-sitter allocates on this thread comes from
// one block, for as long as that lasts, and none of it may be used afterwards.
// *stop is set if more than budget bytes are in use.
void outline_arena_open(size_t budget, size_t *stop);
void outline_arena_close(void);

// Reports whether the block ran out, so that a tree still has to be deleted.
bool outline_arena_spilled(void);
