package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/ethereum/go-ethereum/consensus"
	"github.com/ethereum/go-ethereum/consensus/beacon"
	"github.com/ethereum/go-ethereum/consensus/clique"
	"github.com/ethereum/go-ethereum/consensus/ethash"
	"github.com/ethereum/go-ethereum/core"
	"github.com/ethereum/go-ethereum/core/rawdb"
	"github.com/ethereum/go-ethereum/ethdb"
	"github.com/ethereum/go-ethereum/ethdb/pebble"
	"github.com/ethereum/go-ethereum/params"

	"limbench/examples/ethereum/senders"
)

// What the database may use.
const cacheMegabytes, fileHandles = 512, 256

// node is go-ethereum's blockchain, stored as geth stores it by default.
type node struct {
	chain     *core.BlockChain
	db        ethdb.Database
	temporary string
	// recoverer is nil for the node alone.
	recoverer *senders.Recoverer
	// The transactions so far, and those of them whose senders the recoverer gave.
	transactions, recovered int
}

func readGenesis(path string) (*core.Genesis, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	genesis := new(core.Genesis)
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), genesis); err != nil {
		return nil, fmt.Errorf("%s is not a genesis file: %w", path, err)
	}
	if genesis.Config == nil || genesis.Config.ChainID == nil || genesis.Config.ChainID.Sign() <= 0 {
		return nil, fmt.Errorf("%s needs a config with a chainId above 0", path)
	}
	return genesis, nil
}

// openNode starts from the genesis in a new directory. If none is named, it is a temporary one.
func openNode(genesis *core.Genesis, directory string, with *senders.Recoverer) (*node, error) {
	n := &node{recoverer: with}
	if err := n.open(genesis, directory); err != nil {
		return nil, errors.Join(err, n.close())
	}
	return n, nil
}

func (n *node) open(genesis *core.Genesis, directory string) (err error) {
	if directory == "" {
		if n.temporary, err = os.MkdirTemp("", "limbench-ethereum-"); err != nil {
			return err
		}
		directory = n.temporary
	}
	// A node that opens a database under other settings than its own may rewind it.
	if err := makeEmpty(directory); err != nil {
		return err
	}
	chaindata := filepath.Join(directory, "geth", "chaindata")
	store, err := pebble.New(chaindata, cacheMegabytes, fileHandles, "", false)
	if err != nil {
		return err
	}
	n.db, err = rawdb.Open(store, rawdb.OpenOptions{Ancient: filepath.Join(chaindata, "ancient")})
	if err != nil {
		return errors.Join(err, store.Close())
	}
	config := core.DefaultConfig().WithStateScheme(rawdb.PathScheme)
	config.TrieJournalDirectory = filepath.Join(directory, "geth", "triedb")
	n.chain, err = core.NewBlockChain(n.db, genesis, engineOf(genesis.Config, n.db), config)
	return err
}

// makeEmpty refuses a directory that holds anything.
func makeEmpty(directory string) error {
	if entries, _ := os.ReadDir(directory); len(entries) > 0 {
		return fmt.Errorf("%s is not empty: name a new directory", directory)
	}
	return os.MkdirAll(directory, 0o777)
}

// engineOf is geth's choice. It no longer checks proofs of work.
func engineOf(config *params.ChainConfig, db ethdb.Database) consensus.Engine {
	if config.Clique != nil {
		return beacon.New(clique.New(config.Clique, db))
	}
	return beacon.New(ethash.NewFaker())
}

func (n *node) close() (err error) {
	if n.chain != nil {
		n.chain.Stop()
	}
	if n.db != nil {
		err = n.db.Close()
	}
	return errors.Join(err, os.RemoveAll(n.temporary))
}

func (n *node) importFile(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := n.importFrom(ctx, file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (n *node) importFrom(ctx context.Context, exported io.Reader) error {
	for batch, err := range batches(exported, n.chain.Config()) {
		if err = errors.Join(err, context.Cause(ctx)); err != nil {
			return err
		}
		if n.recoverer != nil {
			recovered, err := n.recoverer.Recover(batch.signer, batch.txs)
			if err != nil {
				return err
			}
			n.recovered += recovered
		}
		if at, err := n.chain.InsertChain(batch.blocks); err != nil {
			if errors.Is(err, consensus.ErrUnknownAncestor) {
				err = fmt.Errorf("%w (is the genesis another chain's, or a file missing?)", err)
			}
			at = min(max(at, 0), len(batch.blocks)-1)
			return fmt.Errorf("invalid block %d: %w", batch.blocks[at].NumberU64(), err)
		}
		n.transactions += len(batch.txs)
	}
	return nil
}
