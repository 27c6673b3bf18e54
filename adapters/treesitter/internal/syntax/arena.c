//go:build cgo

// A parse makes an allocation for nearly every node. Most files fit in one block,
// which spares both those calls and the walk that would free the tree.

#include "arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

// Each allocation follows its size. Nothing in tree-sitter needs wider alignment.
enum { BLOCK_SIZE = 2 << 20, HEADER = sizeof(uint64_t) };

static _Thread_local struct {
  char *block;
  size_t used;
  bool spilled;
} arena;

static bool in_block(void *memory) { return arena.block && (uintptr_t)memory - (uintptr_t)arena.block < BLOCK_SIZE; }

// Tree-sitter does not check for NULL; its own allocator aborts too.
static void *checked(void *memory, size_t size) {
  if (!memory && size > 0) abort();
  return memory;
}

static void *allocate(size_t size) {
  if (!arena.block || size >= BLOCK_SIZE || arena.used + size + 2 * HEADER >= BLOCK_SIZE) {
    arena.spilled = true;
    return checked(malloc(size), size);
  }
  uint64_t *header = (uint64_t *)(arena.block + arena.used);
  *header = size;
  arena.used += HEADER + (size + HEADER - 1) / HEADER * HEADER;
  return header + 1;
}

static void *allocate_zeroed(size_t count, size_t size) { return memset(allocate(count * size), 0, count * size); }

static void *reallocate(void *memory, size_t size) {
  if (!memory) return allocate(size);
  if (!in_block(memory)) return checked(realloc(memory, size), size);
  size_t old_size = ((uint64_t *)memory)[-1];
  return size <= old_size ? memory : memcpy(allocate(size), memory, old_size);
}

static void release(void *memory) {
  if (!in_block(memory)) free(memory);
}

void outline_arena_install(void) { ts_set_allocator(allocate, allocate_zeroed, reallocate, release); }

void outline_arena_open(void) {
  arena.block = malloc(BLOCK_SIZE);
  arena.used = 0;
  arena.spilled = false;
}

void outline_arena_close(void) {
  free(arena.block);
  arena.block = NULL;
}

bool outline_arena_spilled(void) { return arena.spilled; }
