package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ethereum/go-ethereum/core"
)

// withNodes gives the work two fresh nodes: one alone, and one with limbench.
func (b *bench) withNodes(genesis *core.Genesis, work func(alone, ours *node) error) error {
	alone, err := openNode(genesis, "", nil)
	if err != nil {
		return err
	}
	ours, err := openNode(genesis, "", b.recoverer)
	if err != nil {
		return errors.Join(err, alone.close())
	}
	return errors.Join(work(alone, ours), alone.close(), ours.close())
}

// importing is a round of one node. The node itself compares each state root with its block's.
func importing(task string, n *node, work func(*node) error) way {
	return func() (sample, error) {
		before := n.transactions
		s, err := timed(func() error { return work(n) })
		if err == nil && n.recoverer != nil && n.recovered != n.transactions {
			err = fmt.Errorf("only %d of %d senders were recovered", n.recovered, n.transactions)
		}
		s.Task, s.Items = task, n.transactions-before
		s.StateRoot = n.chain.CurrentBlock().Root.Hex()
		return s, err
	}
}

// file times the import of a file of blocks, each time into fresh nodes.
func (b *bench) file(ctx context.Context, genesisPath, path string) error {
	genesis, err := readGenesis(genesisPath)
	if err != nil {
		return err
	}
	work := func(n *node) error { return n.importFile(ctx, path) }
	for turn := range 1 + b.fileRounds {
		err := b.withNodes(genesis, func(alone, ours *node) error {
			samples, err := b.round(importing("file", alone, work), importing("file", ours, work))
			if err != nil || turn == 0 { // which is the warm-up
				return err
			}
			return b.report(samples)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// generated has two nodes follow the chain that generate wrote, side by side. Each of its files
// is a round for that size of batch, and all together are one round for the chain.
func (b *bench) generated(ctx context.Context, directory string) error {
	genesis, err := readGenesis(filepath.Join(directory, genesisName))
	if err != nil {
		return err
	}
	files, err := fs.Glob(os.DirFS(directory), "*.rlp")
	if err != nil || len(files) == 0 {
		return fmt.Errorf("%s has no files of blocks", directory)
	}
	return b.withNodes(genesis, func(alone, ours *node) error {
		totals := [2]sample{{Task: "chain"}, {Task: "chain"}}
		for turn, name := range files {
			work := func(n *node) error { return n.importFile(ctx, filepath.Join(directory, name)) }
			samples, err := b.round(importing("batch", alone, work), importing("batch", ours, work))
			if err == nil && turn > 0 { // the first is the warm-up
				err = b.report(samples)
			}
			if err != nil {
				return err
			}
			for i, s := range samples {
				totals[i].Items += s.Items
				totals[i].Seconds += s.Seconds
				totals[i].CPUSeconds += s.CPUSeconds
				totals[i].StateRoot = s.StateRoot
			}
		}
		totals[1].Library = b.libraries.For(totals[1].Items).Path
		return b.report(totals)
	})
}
