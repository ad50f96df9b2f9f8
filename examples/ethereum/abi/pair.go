package abi

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/crypto"
	"github.com/holiman/uint256"
)

// Two libraries are compared on growing sizes, until the loser wins, or is too slow to hope for.
const (
	smallestTrial, largestTrial = 64, 1 << 15
	longestTrial                = 50 * time.Millisecond
)

// Pair is a library for small batches and one for large ones. They may be the same.
type Pair struct {
	Small, Large *Library
	// LargeFrom is the least size that goes to Large.
	LargeFrom int
}

// OpenPair opens one library or two, in either order. It checks each against libsecp256k1, and
// finds by trial which is faster at which size.
func OpenPair(paths []string) (*Pair, error) {
	if len(paths) < 1 || len(paths) > 2 {
		return nil, fmt.Errorf("give one library or two, not %d", len(paths))
	}
	first, err := Open(paths[0])
	if err != nil {
		return nil, err
	}
	p := &Pair{Small: first, Large: first}
	if len(paths) == 2 {
		if p.Large, err = Open(paths[1]); err != nil {
			first.Close()
			return nil, err
		}
	}
	if err := p.try(); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Pair) Close() {
	p.Large.Close()
	if p.Small != p.Large {
		p.Small.Close()
	}
}

// For is the faster library on so many signatures.
func (p *Pair) For(count int) *Library {
	if count < p.LargeFrom {
		return p.Small
	}
	return p.Large
}

func (p *Pair) try() error {
	owner := p.Large
	batch, err := owner.Allocate(largestTrial)
	if err != nil {
		return err
	}
	defer owner.Release(batch)
	fillAtRandom(batch)
	for _, library := range []*Library{p.Small, p.Large} {
		if err := check(library, batch.Slice(0, 8)); err != nil {
			return err
		}
	}
	if p.Small == p.Large {
		return nil
	}
	for size := smallestTrial; size <= largestTrial; size += size / 2 {
		small, smallErr := bestTime(p.Small, batch.Slice(0, size))
		large, largeErr := bestTime(p.Large, batch.Slice(0, size))
		if err := cmp.Or(smallErr, largeErr); err != nil {
			return err
		}
		if large < small {
			if size > smallestTrial {
				p.LargeFrom = size
				return nil
			}
			p.Small, p.Large = p.Large, p.Small
		}
		if max(small, large) > longestTrial {
			break
		}
	}
	p.Small, p.Large = p.Large, p.Small // one of them has won at every size
	return nil
}

// fillAtRandom makes signatures that all give a key, as any does whose r is the x of a point.
func fillAtRandom(b *Batch) {
	gx := uint256.MustFromBig(crypto.S256().Params().Gx)
	random := func() uint256.Int {
		return uint256.Int{rand.Uint64() | 1, rand.Uint64(), rand.Uint64(), rand.Uint64() >> 1}
	}
	for i := range b.Len() {
		b.E[i], b.R[i], b.S[i], b.V[i] = random(), *gx, random(), uint256.Int{uint64(i % 2)}
	}
}

func check(library *Library, b *Batch) error {
	clear(b.X)
	if err := library.Recover(b); err != nil {
		return err
	}
	for i := range b.Len() {
		key, err := crypto.Ecrecover(b.E[i].PaddedBytes(32), b.Signature(i))
		if err != nil || !b.HasKey(i) || !slices.Equal(key, b.Key(i)) {
			return fmt.Errorf("the library %s recovers other keys than libsecp256k1", library.Path)
		}
	}
	return nil
}

func bestTime(library *Library, b *Batch) (time.Duration, error) {
	var times [3]time.Duration
	for i := range times {
		start := time.Now()
		if err := library.Recover(b); err != nil {
			return 0, err
		}
		times[i] = time.Since(start)
	}
	return slices.Min(times[:]), nil
}
