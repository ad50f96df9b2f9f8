// Package abi runs ecdsa-recover on secp256k1 in a library that limbench has built.
package abi

// #cgo CFLAGS: -I${SRCDIR}/../../../harness/include
// #cgo LDFLAGS: -ldl
// #include <stdlib.h>
// #include "calls.h"
import "C"

import (
	"fmt"
	"path/filepath"
	"slices"
	"unsafe"

	"github.com/ethereum/go-ethereum/crypto"
	"github.com/holiman/uint256"
)

// capacity is enough to fill a GPU. A library takes a larger batch in pieces of this size.
const capacity = 1 << 17

// Column holds one number of each signature. On a little-endian machine, a uint256.Int is the
// ABI's eight words.
type Column []uint256.Int

func (c Column) words() *C.uint32_t { return (*C.uint32_t)(unsafe.Pointer(unsafe.SliceData(c))) }

// Batch is the digests E, the signatures R, S and V, and the keys X and Y that they give.
type Batch struct {
	E, R, S, V, X, Y Column
	status           []uint8
}

func (b *Batch) Len() int { return len(b.status) }

// HasKey says whether signature i gave a key.
func (b *Batch) HasKey(i int) bool { return b.status[i] == C.LIMBENCH_ITEM_OK }

// Signature is row i's in the node's form: r, s and the recovery id.
func (b *Batch) Signature(i int) []byte {
	return slices.Concat(b.R[i].PaddedBytes(32), b.S[i].PaddedBytes(32), b.V[i].PaddedBytes(1))
}

// Key is row i's in the node's form, which is uncompressed.
func (b *Batch) Key(i int) []byte {
	return slices.Concat([]byte{4}, b.X[i].PaddedBytes(32), b.Y[i].PaddedBytes(32))
}

// Slice shares the memory of rows i to j - 1.
func (b *Batch) Slice(i, j int) *Batch {
	return &Batch{b.E[i:j], b.R[i:j], b.S[i:j], b.V[i:j], b.X[i:j], b.Y[i:j], b.status[i:j]}
}

// Library is a variant's library with one job. It serves one goroutine at a time.
type Library struct {
	Path string
	c    C.library
}

func Open(path string) (*Library, error) {
	// Without a slash, dlopen would look in the system's directories.
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	name := C.CString(absolute)
	defer C.free(unsafe.Pointer(name))
	secp256k1, number := crypto.S256().Params(), uint256.MustFromBig
	curve := Column{
		*number(secp256k1.P), {}, *number(secp256k1.B),
		*number(secp256k1.Gx), *number(secp256k1.Gy), *number(secp256k1.N),
	}
	l := &Library{Path: path}
	if C.library_open(&l.c, name, curve.words(), capacity) != 0 {
		return nil, l.failure()
	}
	return l, nil
}

func (l *Library) Close() { C.library_close(&l.c) }

// Name is the variant's, with its knobs.
func (l *Library) Name() string { return C.GoString(C.library_describe(&l.c).name) }

// Allocate gives a batch in pinned memory, which the GPU copies several times as fast as Go's.
func (l *Library) Allocate(count int) (*Batch, error) {
	const columns = C.INPUTS + C.OUTPUTS
	numbers := columns * count * int(unsafe.Sizeof(uint256.Int{}))
	var memory unsafe.Pointer
	if C.library_allocate(&l.c, C.uint64_t(numbers+count), &memory) != 0 {
		return nil, l.failure()
	}
	all := unsafe.Slice((*uint256.Int)(memory), columns*count)
	column := func(i int) Column { return all[i*count:][:count] }
	status := unsafe.Slice((*uint8)(unsafe.Add(memory, numbers)), count)
	return &Batch{column(0), column(1), column(2), column(3), column(4), column(5), status}, nil
}

// Release takes what Allocate gave.
func (l *Library) Release(b *Batch) { C.library_release(&l.c, unsafe.Pointer(b.E.words())) }

// Recover fills in the keys.
func (l *Library) Recover(b *Batch) error {
	status := (*C.uint8_t)(unsafe.SliceData(b.status))
	if C.library_recover(&l.c, C.uint64_t(b.Len()), b.E.words(), b.R.words(), b.S.words(),
		b.V.words(), b.X.words(), b.Y.words(), status) != 0 {
		return l.failure()
	}
	return nil
}

func (l *Library) failure() error {
	return fmt.Errorf("the library %s: %s", l.Path, C.GoString(&l.c.message[0]))
}
