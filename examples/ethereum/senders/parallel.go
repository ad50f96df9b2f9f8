package senders

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// InParallel does rows 0 to count - 1 on all cores, in runs of grain rows. The caller works too,
// and waits only for runs that have begun, so it never waits for a sleeping thread to wake.
func InParallel(count, grain int, work func(start, end int)) {
	runs := (count + grain - 1) / grain
	var next atomic.Int64
	var unfinished sync.WaitGroup
	unfinished.Add(runs)
	worker := func() {
		for {
			start := int(next.Add(1)-1) * grain
			if start >= count {
				return
			}
			work(start, min(start+grain, count))
			unfinished.Done()
		}
	}
	for range min(runs, runtime.GOMAXPROCS(0)) - 1 {
		go worker()
	}
	worker()
	unfinished.Wait()
}
