package treesitter

import (
	"crypto/sha256"
	"io/fs"
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/outlinemcp/outline-mcp/core/code"
)

// cacheBytes bounds what is remembered of parsed files.
const cacheBytes = 128 << 20

// stamp is the metadata that tells whether a file has changed. Times are in nanoseconds.
type stamp struct {
	size, modified int64
	// changed cannot be set back, unlike modified. It is 0 where the system has none.
	changed int64
	inode   uint64
}

func stampOf(info fs.FileInfo) stamp {
	s := stamp{size: info.Size(), modified: info.ModTime().UnixNano()}
	s.changed, s.inode = systemStamp(info)
	return s
}

// settledBy reports whether any write after a moment must alter the stamp. That is
// not so while the file system's clock may still be on the tick of the last write.
func (s stamp) settledBy(moment time.Time) bool {
	last := max(s.modified, s.changed)
	tick := 50 * time.Millisecond
	if last%int64(time.Second) == 0 {
		tick = 3 * time.Second
	}
	return moment.Add(-tick).UnixNano() > last
}

type cacheKey struct {
	path string
	view code.Detail
}

type cached struct {
	value  any
	weight int
	sum    [sha256.Size]byte
	stamp  stamp
	// Until it is settled the stamp proves nothing, and sum is compared instead.
	settled bool
}

// cache drops the least recently used values when it is over its size.
type cache struct {
	mu         sync.Mutex
	size, room int
	values     *simplelru.LRU[cacheKey, cached]
}

func bytesOf(key cacheKey, value cached) int { return value.weight + len(key.path) + 400 }

func newCache(bytes int) *cache {
	c := &cache{size: bytes, room: bytes}
	dropped := func(key cacheKey, value cached) { c.room += bytesOf(key, value) }
	c.values, _ = simplelru.NewLRU(math.MaxInt, dropped) // it fails only for a size below 1
	return c
}

func (c *cache) get(key cacheKey) (cached, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.values.Get(key)
}

func (c *cache) put(key cacheKey, value cached) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.values.Remove(key)
	if bytesOf(key, value) > c.size {
		return
	}
	c.values.Add(key, value)
	c.room -= bytesOf(key, value)
	for c.room < 0 {
		c.values.RemoveOldest()
	}
}
