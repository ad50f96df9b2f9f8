package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/core/types/bal"
	"github.com/ethereum/go-ethereum/params"
	"github.com/ethereum/go-ethereum/rlp"
)

// A batch ends with the block that reaches one of these limits, so they bound the memory.
const (
	batchBlocks       = 2500 // as in geth import
	batchTransactions = 100_000
	batchBytes        = 128 << 20
)

// exportedBlock is a record of geth export. Unlike a block on the network, it may end with the
// block's access list.
type exportedBlock struct {
	Header      *types.Header
	Txs         []*types.Transaction
	Uncles      []*types.Header
	Withdrawals []*types.Withdrawal  `rlp:"optional"`
	AccessList  *bal.BlockAccessList `rlp:"optional"`
}

// batch is consecutive blocks that have one signer. InsertChain asks for all its senders with
// the signer of its first block, so across a fork it would discard ours.
type batch struct {
	signer types.Signer
	blocks types.Blocks
	txs    []*types.Transaction
	bytes  uint64
}

func (b *batch) isFull() bool {
	return len(b.blocks) >= batchBlocks || len(b.txs) >= batchTransactions || b.bytes >= batchBytes
}

// batches reads exported blocks, plain or gzipped, and passes over the genesis block. An error
// comes after all the blocks before it.
func batches(source io.Reader, config *params.ChainConfig) iter.Seq2[*batch, error] {
	return func(yield func(*batch, error) bool) {
		plain, err := unzipped(source)
		next := new(batch)
		for record := 1; err == nil; record++ {
			var block *types.Block
			var size uint64
			if block, size, err = readBlock(plain); err != nil {
				if err != io.EOF {
					err = fmt.Errorf("record %d is not an exported block: %w", record, err)
				} else if record == 1 {
					err = errors.New("it holds no blocks")
				}
				break
			}
			if block.NumberU64() == 0 {
				continue
			}
			signer := types.MakeSigner(config, block.Number(), block.Time())
			if next.blocks != nil && (next.isFull() || !signer.Equal(next.signer)) {
				if !yield(next, nil) {
					return
				}
				next = new(batch)
			}
			next.signer, next.bytes = signer, next.bytes+size
			next.blocks = append(next.blocks, block)
			next.txs = append(next.txs, block.Transactions()...)
		}
		if (next.blocks == nil || yield(next, nil)) && err != io.EOF {
			yield(nil, err)
		}
	}
}

func unzipped(source io.Reader) (*bufio.Reader, error) {
	buffered := bufio.NewReader(source)
	if start, _ := buffered.Peek(2); !bytes.Equal(start, []byte{0x1f, 0x8b}) {
		return buffered, nil
	}
	plain, err := gzip.NewReader(buffered)
	return bufio.NewReader(plain), err
}

func readBlock(plain *bufio.Reader) (*types.Block, uint64, error) {
	// A stream would take a gzipped file that is cut between two blocks for a whole one.
	if _, err := plain.Peek(1); err != nil {
		return nil, 0, err
	}
	stream := rlp.NewStream(plain, 0)
	_, size, err := stream.Kind()
	if err != nil {
		return nil, 0, err
	}
	if size > batchBytes {
		return nil, 0, fmt.Errorf("it claims %d bytes, and the limit is %d", size, batchBytes)
	}
	var record exportedBlock
	if err := stream.Decode(&record); err != nil {
		return nil, 0, err
	}
	body := types.Body{
		Transactions: record.Txs, Uncles: record.Uncles, Withdrawals: record.Withdrawals,
	}
	block := types.NewBlockWithHeader(record.Header).WithBody(body)
	return block.WithAccessListUnsafe(record.AccessList), size, nil
}
