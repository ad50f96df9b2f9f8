package main

import (
	"context"
	"crypto/ecdsa"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core"
	"github.com/ethereum/go-ethereum/core/rawdb"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/ethdb"
	"github.com/ethereum/go-ethereum/params"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/ethereum/go-ethereum/triedb"

	"limbench/examples/ethereum/senders"
)

const (
	genesisName = "genesis.json"
	accounts    = 1000
	// blockTransactions is about what a block of the main network holds.
	blockTransactions = 200
)

// generate writes a file for each batch of the plan. The genesis comes last, so that a directory
// that has one is complete.
func generate(ctx context.Context, directory string, p plan) error {
	if err := makeEmpty(directory); err != nil {
		return err
	}
	g, err := newGenerator()
	if err != nil {
		return err
	}
	warmUp := []int{blockTransactions}
	for i, size := range append(warmUp, turns(p.importSizes, p.importRounds, g.random)...) {
		exported, err := g.extend(size)
		if err = errors.Join(err, context.Cause(ctx)); err != nil {
			return err
		}
		name := fmt.Sprintf("%03d.rlp", i)
		if err := os.WriteFile(filepath.Join(directory, name), exported, 0o666); err != nil {
			return err
		}
	}
	text, err := json.Marshal(g.genesis)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(directory, genesisName), text, 0o666)
}

// generator extends a chain by transfers among its accounts, the same on every run. A transfer
// is the cheapest transaction to execute, so no chain gives recovery a larger share of an import.
type generator struct {
	genesis   *core.Genesis
	signer    types.Signer
	keys      [accounts]*ecdsa.PrivateKey
	addresses [accounts]common.Address
	nonces    [accounts]uint64
	random    *rand.Rand
	db        ethdb.Database
	head      *types.Block
}

func newGenerator() (*generator, error) {
	config := params.MergedTestChainConfig
	g := &generator{
		genesis: &core.Genesis{
			Config: config, GasLimit: 60_000_000, Difficulty: common.Big0,
			Alloc: core.SystemContractAllocs(),
		},
		signer: types.LatestSigner(config),
		random: rand.New(rand.NewPCG(0, 0)),
		db:     rawdb.NewMemoryDatabase(),
	}
	for i := range accounts {
		g.keys[i] = crypto.ToECDSAUnsafe(crypto.Keccak256(fmt.Appendf(nil, "limbench %d", i)))
		g.addresses[i] = crypto.PubkeyToAddress(g.keys[i].PublicKey)
		g.genesis.Alloc[g.addresses[i]] = types.Account{Balance: new(big.Int).Lsh(common.Big1, 100)}
	}
	tries := triedb.NewDatabase(g.db, triedb.HashDefaults)
	defer tries.Close()
	var err error
	g.head, err = g.genesis.Commit(g.db, tries, nil)
	return g, err
}

// extend returns the next blocks, exported. They hold so many transactions.
func (g *generator) extend(count int) (exported []byte, err error) {
	txs, config := g.transfers(count), g.genesis.Config
	length := (count + blockTransactions - 1) / blockTransactions
	fill := func(i int, block *core.BlockGen) {
		block.SetPoS()
		for _, tx := range txs[i*blockTransactions : min((i+1)*blockTransactions, count)] {
			block.AddTx(tx)
		}
	}
	blocks, _ := core.GenerateChain(config, g.head, engineOf(config, g.db), g.db, length, fill)
	for _, g.head = range blocks {
		encoded, err := rlp.EncodeToBytes(g.head)
		if err != nil {
			return nil, err
		}
		exported = append(exported, encoded...)
	}
	return exported, nil
}

// transfers come with their senders planted, so that making blocks of them recovers none.
func (g *generator) transfers(count int) []*types.Transaction {
	from, data := make([]int, count), make([]types.TxData, count)
	for i := range count {
		from[i] = g.random.IntN(accounts)
		data[i] = g.transfer(g.nonces[from[i]])
		g.nonces[from[i]]++
	}
	txs := make([]*types.Transaction, count)
	senders.InParallel(count, 1, func(i, _ int) {
		txs[i] = types.MustSignNewTx(g.keys[from[i]], g.signer, data[i])
		(&senders.Known{Signer: g.signer}).Plant(txs[i], g.addresses[from[i]])
	})
	return txs
}

func (g *generator) transfer(nonce uint64) types.TxData {
	to, value := &g.addresses[g.random.IntN(accounts)], big.NewInt(g.random.Int64N(params.Ether))
	price := big.NewInt(2 * params.GWei)
	switch g.random.IntN(10) {
	case 0, 1:
		return &types.LegacyTx{Nonce: nonce, To: to, Value: value, Gas: params.TxGas, GasPrice: price}
	case 2:
		return &types.AccessListTx{Nonce: nonce, To: to, Value: value, Gas: params.TxGas, GasPrice: price}
	default:
		return &types.DynamicFeeTx{
			Nonce: nonce, To: to, Value: value, Gas: params.TxGas, GasFeeCap: price, GasTipCap: common.Big1,
		}
	}
}
