package command

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// limitHeapGrowth keeps the heap close to its live size, unless GOGC says
// otherwise. A server's heap is mostly books and indexes that stay, so Go's
// default would hold as much again for the small garbage of calls.
func limitHeapGrowth() {
	if os.Getenv("GOGC") == "" {
		retuneCollector(struct{}{})
	}
}

// retuneCollector lets the heap reach 20 MiB, which spares start-up its
// collections, and beyond that gives it half of its excess as room to grow.
func retuneCollector(struct{}) {
	const smallHeap, leastRoom, leastLive = 20 << 20, 3 << 20, 4 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(leastLive, int64(sample[0].Value.Uint64()))
	room := max(smallHeap-live, leastRoom, (live-smallHeap)/2)
	debug.SetGCPercent(int(100 * room / live))
	// This runs again after the next collection, which frees the pointer.
	runtime.AddCleanup(new(*byte), retuneCollector, struct{}{})
}
