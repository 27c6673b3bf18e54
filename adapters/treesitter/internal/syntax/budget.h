#include <stddef.h>

// Makes tree-sitter count what it allocates. Call it once, before any parse.
void outline_budget_install(void);

// Starts this thread's count. *stop is set once more than limit bytes are in use.
void outline_budget_start(size_t limit, size_t *stop);
