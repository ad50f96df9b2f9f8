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

	"limbench/examples/ethereum/senders"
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
	txs    []senders.Transaction
	bytes  int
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
			var block blockRead
			if block, err = readBlock(plain); err != nil {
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
			next.signer, next.bytes = signer, next.bytes+block.bytes
			next.blocks = append(next.blocks, block.Block)
			next.txs = append(next.txs, block.txs...)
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

type blockRead struct {
	*types.Block
	txs   []senders.Transaction
	bytes int
}

func readBlock(plain *bufio.Reader) (blockRead, error) {
	// A stream would take a gzipped file that is cut between two blocks for a whole one.
	if _, err := plain.Peek(1); err != nil {
		return blockRead{}, err
	}
	stream := rlp.NewStream(plain, 0)
	_, size, err := stream.Kind()
	if err != nil {
		return blockRead{}, err
	}
	if size > batchBytes {
		return blockRead{}, fmt.Errorf("it claims %d bytes, and the limit is %d", size, batchBytes)
	}
	encoding, err := stream.Raw()
	if err != nil {
		return blockRead{}, err
	}
	return decodeBlock(encoding)
}

func decodeBlock(encoding []byte) (blockRead, error) {
	var record exportedBlock
	if err := rlp.DecodeBytes(encoding, &record); err != nil {
		return blockRead{}, err
	}
	block := types.NewBlockWithHeader(record.Header).WithBody(types.Body{
		Transactions: record.Txs, Uncles: record.Uncles, Withdrawals: record.Withdrawals,
	})
	fields, _ := rlp.SplitListValues(encoding) // it has been decoded, so it has them
	txs, err := senders.Of(record.Txs, fields[1])
	return blockRead{block.WithAccessListUnsafe(record.AccessList), txs, len(encoding)}, err
}
