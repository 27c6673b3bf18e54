//go:build cgo

// A parse makes an allocation for nearly every node. Most files fit in one block,
// which spares both those calls and the walk that would free the tree. The rest
// is counted, so that no file can take all the machine's memory.

#include "arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

// Each allocation follows its size. Nothing in tree-sitter needs wider alignment.
typedef uint64_t header;

enum { BLOCK_SIZE = 1 << 20, MOST_SPARES = 16 };

// Blocks are handed on between threads, since touching new pages is what costs.
static char *spares[MOST_SPARES];

static _Thread_local struct {
  char *block; // NULL unless the arena is open
  size_t used, outside, budget, *stop;
  bool spilled;
} arena;

// Tree-sitter does not check for NULL; its own allocator aborts too.
static void *checked(void *memory, size_t size) {
  if (!memory && size > 0) abort();
  return memory;
}

static bool in_block(header *h) { return (uintptr_t)h - (uintptr_t)arena.block < BLOCK_SIZE; }

// Makes or resizes an allocation outside the block.
static void *spill(header *h, size_t size) {
  arena.spilled = true;
  arena.outside += size - (h ? *h : 0);
  if (arena.outside > arena.budget) __atomic_store_n(arena.stop, 1, __ATOMIC_RELAXED);
  h = checked(realloc(h, sizeof(header) + size), 1);
  *h = size;
  return h + 1;
}

static void *allocate(size_t size) {
  if (!arena.block) return checked(malloc(size), size);
  if (size >= BLOCK_SIZE || arena.used + size + 2 * sizeof(header) >= BLOCK_SIZE) return spill(NULL, size);
  header *h = (header *)(arena.block + arena.used);
  *h = size;
  arena.used += sizeof(header) * (1 + (size + sizeof(header) - 1) / sizeof(header));
  return h + 1;
}

static void *allocate_zeroed(size_t count, size_t size) { return memset(allocate(count * size), 0, count * size); }

static void *reallocate(void *memory, size_t size) {
  if (!arena.block) return checked(realloc(memory, size), size);
  if (!memory) return allocate(size);
  header *h = (header *)memory - 1;
  if (!in_block(h)) return spill(h, size);
  return size <= *h ? memory : memcpy(allocate(size), memory, *h);
}

static void release(void *memory) {
  if (!arena.block || !memory) {
    free(memory);
    return;
  }
  header *h = (header *)memory - 1;
  if (!in_block(h)) {
    arena.outside -= *h;
    free(h);
  }
}

void outline_arena_install(void) { ts_set_allocator(allocate, allocate_zeroed, reallocate, release); }

void outline_arena_open(size_t budget, size_t *stop) {
  for (int i = 0; i < MOST_SPARES && !arena.block; i++) arena.block = __atomic_exchange_n(&spares[i], NULL, __ATOMIC_ACQ_REL);
  if (!arena.block) arena.block = checked(malloc(BLOCK_SIZE), BLOCK_SIZE);
  arena.used = arena.outside = 0;
  arena.budget = budget;
  arena.stop = stop;
  arena.spilled = false;
}

void outline_arena_close(void) {
  for (int i = 0; i < MOST_SPARES && arena.block; i++) arena.block = __atomic_exchange_n(&spares[i], arena.block, __ATOMIC_ACQ_REL);
  free(arena.block);
  arena.block = NULL;
}

bool outline_arena_spilled(void) { return arena.spilled; }
