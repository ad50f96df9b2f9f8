package senders

import (
	"encoding/binary"
	"sync"

	"github.com/cloudflare/circl/simd/keccakf1600"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/rlp"
)

// Once the GPU has the curve arithmetic, a sender costs mostly its two hashes. So these allocate
// nothing, and go four at a time through one vectorised permutation.

const (
	lanes = 4
	rate  = 136 // the bytes in a block of Keccak-256
)

// hasher is one goroutine's scratch memory. It hashes up to grain messages at a time.
type hasher struct {
	state   keccakf1600.StateX4
	words   []uint64 // word i of lane j is at lanes*i + j
	waiting []int    // the row in each lane that is in use
	sums    [grain]common.Hash

	list    rlp.EncoderBuffer
	message []byte
}

var hashers = sync.Pool{New: func() any {
	h := &hasher{list: rlp.NewEncoderBuffer(nil)}
	h.words = h.state.Initialize(false)
	return h
}}

// add puts the message's Keccak-256 in sums[row], by the next flush.
func (h *hasher) add(row int, message []byte) {
	if len(message) >= rate {
		h.sums[row] = crypto.Keccak256Hash(message)
		return
	}
	var block [rate]byte
	block[copy(block[:], message)] = 0x01
	block[rate-1] |= 0x80
	for i := range rate / 8 {
		h.words[lanes*i+len(h.waiting)] = binary.LittleEndian.Uint64(block[8*i:])
	}
	if h.waiting = append(h.waiting, row); len(h.waiting) == lanes {
		h.flush()
	}
}

func (h *hasher) flush() {
	if len(h.waiting) == 0 {
		return
	}
	h.state.Permute()
	for lane, row := range h.waiting {
		for i := range common.HashLength / 8 {
			binary.LittleEndian.PutUint64(h.sums[row][8*i:], h.words[lanes*i+lane])
		}
	}
	clear(h.words)
	h.waiting = h.waiting[:0]
}

// signingMessage is what Signer.Hash hashes. It is valid until the next call.
func (h *hasher) signingMessage(tx *signed) []byte {
	h.list.Reset(nil)
	list := h.list.List()
	h.list.Write(tx.fields)
	h.list.Write(tx.suffix)
	h.list.ListEnd(list)
	h.message = h.list.AppendToBytes(append(h.message[:0], tx.prefix...))
	return h.message
}
