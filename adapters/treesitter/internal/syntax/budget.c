//go:build cgo

// What a parse allocates is counted, so that no file can take all the machine's memory.

#include "budget.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

// Each allocation follows its size. Nothing in tree-sitter needs wider alignment.
typedef uint64_t header;

static _Thread_local struct {
  size_t used, limit, *stop;
} budget;

static void *reallocate(void *memory, size_t size) {
  header *h = memory ? (header *)memory - 1 : NULL;
  budget.used += size - (h ? *h : 0);
  if (budget.used > budget.limit) __atomic_store_n(budget.stop, 1, __ATOMIC_RELAXED);
  h = realloc(h, sizeof(header) + size);
  if (!h) abort(); // Tree-sitter does not check for NULL; its own allocator aborts too.
  *h = size;
  return h + 1;
}

static void *allocate(size_t size) { return reallocate(NULL, size); }

static void *allocate_zeroed(size_t count, size_t size) { return memset(allocate(count * size), 0, count * size); }

static void release(void *memory) {
  if (!memory) return;
  header *h = (header *)memory - 1;
  budget.used -= *h;
  free(h);
}

void outline_budget_install(void) { ts_set_allocator(allocate, allocate_zeroed, reallocate, release); }

void outline_budget_start(size_t limit, size_t *stop) {
  budget.used = 0;
  budget.limit = limit;
  budget.stop = stop;
}
