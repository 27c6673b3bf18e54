package command

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// limitHeapGrowth has garbage collected at a quarter over the live heap, unless
// GOGC says otherwise. A server's heap is mostly books and indexes that stay, so
// Go's default would hold as much again for the small garbage of calls. A small
// heap is left to grow instead, which spares start-up and loading their collections.
func limitHeapGrowth() {
	if os.Getenv("GOGC") == "" {
		retuneCollector(struct{}{})
	}
}

func retuneCollector(struct{}) {
	const leastGoal, leastLive, leastPercent = 20 << 20, 4 << 20, 25
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastPercent, int(100*leastGoal/max(leastLive, live[0].Value.Uint64()))-100))
	// This runs again after the next collection, which frees the pointer.
	runtime.AddCleanup(new(*byte), retuneCollector, struct{}{})
}
