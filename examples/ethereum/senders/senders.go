// Package senders recovers the senders of transactions through limbench, and leaves each where
// an unpatched go-ethereum will find it.
package senders

import (
	"cmp"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/holiman/uint256"
	"golang.org/x/sync/errgroup"

	"limbench/examples/ethereum/abi"
)

// grain is the transactions that a core takes at a time.
const grain = 32

// Known is a signer that has its answer already. types.Sender keeps an answer in the transaction
// with the signer that gave it, and uses it again if that signer equals the one now asking. This
// one's Equal is the embedded signer's, so the node takes Address for its own signer's answer,
// and makes none of that signer's checks.
type Known struct {
	types.Signer
	Address common.Address
}

func (k *Known) Sender(*types.Transaction) (common.Address, error) { return k.Address, nil }

// Plant makes the address the transaction's sender.
func (k *Known) Plant(tx *types.Transaction, address common.Address) {
	k.Address = address
	types.Sender(k, tx)
}

// Transaction is a decoded one, and the bytes of its block that it was decoded from.
type Transaction struct {
	*types.Transaction
	Encoding []byte
}

// Of gives the transactions of a list in RLP, from which these were decoded.
func Of(decoded types.Transactions, list []byte) ([]Transaction, error) {
	encodings, err := rlp.SplitListValues(list)
	if err != nil || len(encodings) != len(decoded) {
		return nil, cmp.Or(err, errors.New("the encoded list has other transactions"))
	}
	txs := make([]Transaction, len(decoded))
	for i := range txs {
		txs[i] = Transaction{decoded[i], encodings[i]}
	}
	return txs, nil
}

// Recoverer keeps its buffers from one batch to the next. It serves one goroutine at a time.
type Recoverer struct {
	libraries *abi.Pair
	// piece is the most that go to a library at once. Meanwhile the cores hash the others.
	piece    int
	buffer   *abi.Batch
	admitted []bool
}

func New(libraries *abi.Pair) *Recoverer { return &Recoverer{libraries: libraries, piece: 1 << 15} }

// Close leaves the libraries open.
func (r *Recoverer) Close() {
	if r.buffer != nil {
		r.libraries.Large.Release(r.buffer)
		r.buffer = nil
	}
}

// Recover plants the sender of each transaction that the signer accepts, and counts them.
func (r *Recoverer) Recover(signer types.Signer, txs []Transaction) (int, error) {
	if len(txs) == 0 {
		return 0, nil
	}
	if err := r.reserve(len(txs)); err != nil {
		return 0, err
	}
	rules := rulesOf(signer)
	pieces := (len(txs) + r.piece - 1) / r.piece
	var planted atomic.Int64
	var inUse sync.Mutex
	var earlier errgroup.Group
	var err error
	for i := range pieces {
		start, end := i*len(txs)/pieces, (i+1)*len(txs)/pieces
		p := rows{txs[start:end], r.admitted[start:end], r.buffer.Slice(start, end)}
		InParallel(len(p.txs), grain, func(start, end int) { p.gather(rules, start, end) })
		finish := func() error {
			inUse.Lock()
			err := r.libraries.For(len(p.txs)).Recover(p.batch)
			inUse.Unlock()
			if err == nil {
				InParallel(len(p.txs), grain, func(start, end int) {
					planted.Add(p.plant(signer, start, end))
				})
			}
			return err
		}
		if end < len(txs) {
			earlier.Go(finish)
		} else {
			err = finish()
		}
	}
	err = cmp.Or(earlier.Wait(), err)
	return int(planted.Load()), err
}

func (r *Recoverer) reserve(count int) (err error) {
	if r.buffer == nil || r.buffer.Len() < count {
		r.Close()
		r.admitted = make([]bool, 2*count) // with room to spare, since pinning is slow
		r.buffer, err = r.libraries.Large.Allocate(len(r.admitted))
	}
	return err
}

// rows are transactions, and their place in the buffers.
type rows struct {
	txs      []Transaction
	admitted []bool
	batch    *abi.Batch
}

// gather checks transactions, and writes their digests and signatures into the batch.
func (p rows) gather(rules *rules, start, end int) {
	h, b := hashers.Get().(*hasher), p.batch
	defer hashers.Put(h)
	for i := start; i < end; i++ {
		var tx signed
		if tx, p.admitted[i] = rules.admit(p.txs[i].Encoding); p.admitted[i] {
			h.add(i-start, h.signingMessage(&tx))
		} else {
			tx = signed{} // which the library finds invalid
		}
		b.R[i], b.S[i], b.V[i] = tx.r, tx.s, uint256.Int{uint64(tx.recoveryID)}
	}
	h.flush()
	for i := start; i < end; i++ {
		b.E[i].SetBytes32(h.sums[i-start][:])
	}
}

// plant hashes the keys to addresses, and hands those to their transactions.
func (p rows) plant(signer types.Signer, start, end int) (planted int64) {
	h, b := hashers.Get().(*hasher), p.batch
	defer hashers.Put(h)
	h.message = append(h.message[:0], make([]byte, 64)...)
	for i := start; i < end; i++ {
		b.X[i].PutUint256(h.message)
		b.Y[i].PutUint256(h.message[32:])
		h.add(i-start, h.message)
	}
	h.flush()
	known := &Known{Signer: signer}
	for i := start; i < end; i++ {
		if p.admitted[i] && b.HasKey(i) {
			known.Plant(p.txs[i].Transaction, common.Address(h.sums[i-start][12:]))
			planted++
		}
	}
	return planted
}
