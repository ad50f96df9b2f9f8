package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"

	"limbench/examples/ethereum/abi"
	"limbench/examples/ethereum/senders"
)

// workload is signed transactions, and their signatures as each side takes them.
type workload struct {
	signer types.Signer
	txs    []*types.Transaction
	from   []common.Address
	// For libsecp256k1.
	digests, signatures [][]byte
	// For a library.
	batch *abi.Batch
}

func newWorkload(g *generator, batch *abi.Batch) *workload {
	count := batch.Len()
	w := &workload{
		signer: g.signer, txs: g.transfers(count), from: make([]common.Address, count),
		digests: make([][]byte, count), signatures: make([][]byte, count), batch: batch,
	}
	for i, tx := range w.txs {
		w.from[i], _ = types.Sender(w.signer, tx) // the generator's own answer
		w.digests[i] = w.signer.Hash(tx).Bytes()
		v, r, s := tx.RawSignatureValues()
		id := v.Uint64()
		if tx.Type() == types.LegacyTxType {
			id = (id - 35) % 2
		}
		batch.E[i].SetBytes(w.digests[i])
		batch.R[i].SetFromBig(r)
		batch.S[i].SetFromBig(s)
		batch.V[i].SetUint64(id)
		w.signatures[i] = batch.Signature(i)
	}
	return w
}

func (w *workload) slice(i, j int) *workload {
	return &workload{
		w.signer, w.txs[i:j], w.from[i:j], w.digests[i:j], w.signatures[i:j], w.batch.Slice(i, j),
	}
}

// recovery times keys from signatures, and senders from transactions. Each round takes its own
// stretch of the workload.
func (b *bench) recovery(ctx context.Context) error {
	g, err := newGenerator()
	if err != nil {
		return err
	}
	largest := slices.Max(b.recoverySizes)
	batch, err := b.libraries.Large.Allocate(largest)
	if err != nil {
		return err
	}
	defer b.libraries.Large.Release(batch)
	all := newWorkload(g, batch)
	warmUp := b.recoverySizes
	for turn, size := range slices.Concat(warmUp, turns(b.recoverySizes, b.recoveryRounds, b.random)) {
		start := b.random.IntN(largest - size + 1)
		w := all.slice(start, start+size)
		ourKeys := func() (sample, error) { return w.keysBy(b.libraries.For(size)) }
		ourSenders := func() (sample, error) { return w.sendersBy(b.recoverer.Recover) }
		nodeSenders := func() (sample, error) { return w.sendersBy(recoverInNode) }
		for _, ways := range [][2]way{{w.keysByNode, ourKeys}, {nodeSenders, ourSenders}} {
			samples, err := b.round(ways[0], ways[1])
			if err == nil && turn >= len(warmUp) {
				err = b.report(samples)
			}
			if err = errors.Join(err, context.Cause(ctx)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *workload) keysByNode() (sample, error) {
	keys := make([][]byte, len(w.txs))
	return w.timeKeys(func(i int) []byte { return keys[i] }, func() error {
		senders.InParallel(len(keys), 1, func(i, _ int) {
			keys[i], _ = crypto.Ecrecover(w.digests[i], w.signatures[i])
		})
		return nil
	})
}

func (w *workload) keysBy(library *abi.Library) (sample, error) {
	clear(w.batch.X)
	clear(w.batch.Y)
	return w.timeKeys(w.batch.Key, func() error { return library.Recover(w.batch) })
}

func (w *workload) timeKeys(key func(i int) []byte, work func() error) (sample, error) {
	seconds, err := timed(work)
	if err != nil {
		return sample{}, err
	}
	return w.verified("keys", seconds, func(i int) (address common.Address) {
		if found := key(i); len(found) > 0 {
			address.SetBytes(crypto.Keccak256(found[1:]))
		}
		return address
	})
}

// recoverInNode does what core.SenderCacher does, which cannot be waited for.
func recoverInNode(signer types.Signer, txs []*types.Transaction) (int, error) {
	senders.InParallel(len(txs), 1, func(i, _ int) { types.Sender(signer, txs[i]) })
	return len(txs), nil
}

func (w *workload) sendersBy(work func(types.Signer, []*types.Transaction) (int, error)) (sample, error) {
	// Another fork's answer takes the place of the last round's.
	forgetting := &senders.Known{Signer: types.FrontierSigner{}}
	for _, tx := range w.txs {
		forgetting.Plant(tx, common.Address{})
	}
	var count int
	seconds, err := timed(func() (err error) {
		count, err = work(w.signer, w.txs)
		return err
	})
	if err != nil {
		return sample{}, err
	}
	// Otherwise the node would find the missing senders below, outside the time.
	if count != len(w.txs) {
		return sample{}, fmt.Errorf("only %d of %d senders were recovered", count, len(w.txs))
	}
	return w.verified("senders", seconds, func(i int) common.Address {
		address, _ := types.Sender(w.signer, w.txs[i])
		return address
	})
}

func (w *workload) verified(task string, seconds float64, found func(i int) common.Address) (sample, error) {
	for i, address := range w.from {
		if found(i) != address {
			return sample{}, fmt.Errorf("%s: number %d of %d is wrong", task, i, len(w.from))
		}
	}
	return sample{Task: task, Items: len(w.from), Seconds: seconds}, nil
}
