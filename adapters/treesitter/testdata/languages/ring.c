#include <stdlib.h>

#define RING_MAX 64
#define RING_NEXT(r, i) (((i) + 1) % (r)->size)

/* A ring buffer. */
typedef struct ring {
    size_t size, head;
    union {
        int *ints;
        char *bytes;
    } data;
    void (*on_full)(struct ring *);
} ring_t;

enum ring_error { RING_OK, RING_FULL = -1 };

struct span {
    struct bounds {
        int low;
    } bounds;
};

typedef int (*compare_fn)(const void *, const void *);

static const char *names[] = {"ok", "full"};

ring_t *ring_new(size_t size);

ring_t *ring_new(size_t size)
{
    struct local { int x; };
    return calloc(1, sizeof(ring_t));
}

#ifdef RING_DEBUG
static void ring_dump(const ring_t *r) {}
#else
static inline int (*ring_order(void))(const void *, const void *) { return 0; }
#endif

#define ring_abs(x) _Generic((x), int: abs, long: labs)(x)
