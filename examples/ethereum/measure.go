package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"syscall"
	"time"

	"limbench/examples/ethereum/abi"
	"limbench/examples/ethereum/senders"
)

// plan is how much is measured.
type plan struct {
	recoverySizes, importSizes []int
	// A large batch has the first number of rounds. A small one, being noisy, has the second.
	recoveryRounds, importRounds [2]int
	fileRounds                   int
}

const largestSmallBatch = 2000

var (
	fullPlan = plan{
		recoverySizes:  []int{1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 10_000, 100_000},
		importSizes:    []int{1, 10, 50, 200, 2000, 100_000},
		recoveryRounds: [2]int{9, 41},
		importRounds:   [2]int{5, 21},
		fileRounds:     3,
	}
	quickPlan = plan{
		recoverySizes:  []int{1, 200},
		importSizes:    []int{1, 200},
		recoveryRounds: [2]int{2, 2},
		importRounds:   [2]int{2, 2},
		fileRounds:     1,
	}
)

// turns has each size as often as it has rounds, shuffled.
func turns(sizes []int, rounds [2]int, random *rand.Rand) (order []int) {
	for _, size := range sizes {
		count := rounds[0]
		if size <= largestSmallBatch {
			count = rounds[1]
		}
		for range count {
			order = append(order, size)
		}
	}
	random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	return order
}

// sample is one timed and verified round, and a line of the output.
type sample struct {
	Task  string `json:"task"`
	Items int    `json:"items"`
	// Library is the path of the one that recovered, or empty for the node alone.
	Library string  `json:"library"`
	Seconds float64 `json:"seconds"`
	// CPUSeconds is what all the threads of the process used meanwhile.
	CPUSeconds float64 `json:"cpu_seconds"`
	StateRoot  string  `json:"state_root,omitempty"`
}

func timed(work func() error) (sample, error) {
	used, start := cpuSeconds(), time.Now()
	err := work()
	seconds := time.Since(start).Seconds()
	return sample{Seconds: seconds, CPUSeconds: cpuSeconds() - used}, err
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on wrong arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// measure prints a line of JSON for each sample.
func measure(ctx context.Context, o options, b *bench) error {
	if err := b.file(ctx, o.genesis, o.files[0]); err != nil {
		return err
	}
	if err := b.recovery(ctx); err != nil {
		return err
	}
	return b.generated(ctx, o.files[1])
}

// bench is what all measurements share.
type bench struct {
	plan
	libraries *abi.Pair
	recoverer *senders.Recoverer
	random    *rand.Rand
	output    *json.Encoder
}

// way does a round, and verifies it.
type way func() (sample, error)

// round has the node alone and limbench take their turns in random order.
func (b *bench) round(alone, ours way) ([2]sample, error) {
	var samples [2]sample
	for _, i := range b.random.Perm(2) {
		var err error
		if samples[i], err = []way{alone, ours}[i](); err != nil {
			return samples, err
		}
	}
	samples[1].Library = b.libraries.For(samples[1].Items).Path
	if samples[0].StateRoot != samples[1].StateRoot {
		return samples, fmt.Errorf("the state root is %s with limbench, and %s without",
			samples[1].StateRoot, samples[0].StateRoot)
	}
	return samples, nil
}

func (b *bench) report(samples [2]sample) error {
	return errors.Join(b.output.Encode(samples[0]), b.output.Encode(samples[1]))
}
