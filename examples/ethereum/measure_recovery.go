package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/rlp"

	"limbench/examples/ethereum/abi"
	"limbench/examples/ethereum/senders"
)

// workload is signed transactions, and their signatures as each side takes them.
type workload struct {
	signer types.Signer
	txs    []senders.Transaction
	from   []common.Address
	// For libsecp256k1.
	digests, signatures [][]byte
	// For a library.
	batch *abi.Batch
}

// newWorkload decodes its transactions afresh, so that they lie in memory as a block's do.
func newWorkload(g *generator, batch *abi.Batch) (*workload, error) {
	count := batch.Len()
	made := g.transfers(count)
	list, err := rlp.EncodeToBytes(made)
	var decoded types.Transactions
	if err := cmp.Or(err, rlp.DecodeBytes(list, &decoded)); err != nil {
		return nil, err
	}
	w := &workload{
		signer: g.signer, from: make([]common.Address, count),
		digests: make([][]byte, count), signatures: make([][]byte, count), batch: batch,
	}
	for i, tx := range made {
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
	w.txs, err = senders.Of(decoded, list)
	return w, err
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
	all, err := newWorkload(g, batch)
	if err != nil {
		return err
	}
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
	s, err := timed(work)
	if err != nil {
		return sample{}, err
	}
	return w.verified("keys", s, func(i int) (address common.Address) {
		if found := key(i); len(found) > 0 {
			address.SetBytes(crypto.Keccak256(found[1:]))
		}
		return address
	})
}

// recoverInNode does what core.SenderCacher does, which cannot be waited for.
func recoverInNode(signer types.Signer, txs []senders.Transaction) (int, error) {
	senders.InParallel(len(txs), 1, func(i, _ int) { types.Sender(signer, txs[i].Transaction) })
	return len(txs), nil
}

func (w *workload) sendersBy(work func(types.Signer, []senders.Transaction) (int, error)) (sample, error) {
	// Another fork's answer takes the place of the last round's.
	forgetting := &senders.Known{Signer: types.FrontierSigner{}}
	for _, tx := range w.txs {
		forgetting.Plant(tx.Transaction, common.Address{})
	}
	var count int
	s, err := timed(func() (err error) {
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
	return w.verified("senders", s, func(i int) common.Address {
		address, _ := types.Sender(w.signer, w.txs[i].Transaction)
		return address
	})
}

func (w *workload) verified(task string, s sample, found func(i int) common.Address) (sample, error) {
	for i, address := range w.from {
		if found(i) != address {
			return sample{}, fmt.Errorf("%s: number %d of %d is wrong", task, i, len(w.from))
		}
	}
	s.Task, s.Items = task, len(w.from)
	return s, nil
}
