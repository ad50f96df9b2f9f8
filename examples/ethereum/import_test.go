package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/params"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/ethereum/go-ethereum/trie"

	"limbench/examples/ethereum/abi/abitest"
	"limbench/examples/ethereum/senders"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// testChain is a file of go-ethereum's own test chain.
func testChain(name string) string {
	list := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/ethereum/go-ethereum")
	module := strings.TrimSpace(string(must(list.Output())))
	return filepath.Join(module, "cmd/devp2p/internal/ethtest/testdata", name)
}

func recovererFor(t *testing.T) *senders.Recoverer {
	recoverer := senders.New(abitest.Open(t))
	t.Cleanup(recoverer.Close)
	return recoverer
}

func nodeFor(t *testing.T, genesis *core.Genesis, with *senders.Recoverer) *node {
	n := must(openNode(genesis, "", with))
	t.Cleanup(func() { n.close() })
	return n
}

func gzipped(plain []byte) []byte {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	writer.Write(plain)
	writer.Close()
	return zipped.Bytes()
}

func TestTheTestChainReachesItsPublishedRoot(t *testing.T) {
	genesis, plain := must(readGenesis(testChain("genesis.json"))), must(os.ReadFile(testChain("chain.rlp")))
	var head struct{ StateRoot common.Hash }
	if err := json.Unmarshal(must(os.ReadFile(testChain("headblock.json"))), &head); err != nil {
		t.Fatal(err)
	}
	// geth export begins with the genesis block, and appends to a gzipped file in a new member.
	first := must(rlp.EncodeToBytes(genesis.ToBlock()))
	for _, exported := range [][]byte{plain, slices.Concat(gzipped(first), gzipped(plain))} {
		n := nodeFor(t, genesis, recovererFor(t))
		if err := n.importFrom(t.Context(), bytes.NewReader(exported)); err != nil {
			t.Fatal(err)
		}
		if root := n.chain.CurrentBlock().Root; root != head.StateRoot || n.recovered != n.transactions {
			t.Errorf("the root is %v, with %d of %d senders", root, n.recovered, n.transactions)
		}
	}

	seen := map[uint8]bool{}
	for batch, err := range batches(bytes.NewReader(plain), genesis.Config) {
		last := must(batch, err).blocks[len(batch.blocks)-1]
		if !batch.signer.Equal(types.MakeSigner(genesis.Config, last.Number(), last.Time())) {
			t.Errorf("the batch that ends with block %d crosses a fork", last.Number())
		}
		for _, tx := range batch.txs {
			seen[tx.Type()] = true
		}
	}
	if len(seen) != types.SetCodeTxType+1 {
		t.Errorf("the chain has only the types %v", seen)
	}
}

func oneBlock(g *generator) *types.Block {
	block := new(types.Block)
	if err := rlp.DecodeBytes(must(g.extend(5)), block); err != nil {
		panic(err)
	}
	return block
}

// If it recovered again, it would never see the wrong address.
func TestTheNodeUsesThePlantedSenders(t *testing.T) {
	g := must(newGenerator())
	block := oneBlock(g)
	(&senders.Known{Signer: g.signer}).Plant(block.Transactions()[3], common.Address{1})
	_, err := nodeFor(t, g.genesis, nil).chain.InsertChain(types.Blocks{block})
	if !strings.Contains(fmt.Sprint(err), common.Address{1}.Hex()) {
		t.Errorf("got %v", err)
	}
}

func TestABadBlockIsRefusedInTheNodesWords(t *testing.T) {
	g := must(newGenerator())
	block, one := oneBlock(g), common.Big1
	gx, highS := crypto.S256().Params().Gx, new(big.Int).Sub(crypto.S256().Params().N, one)
	for _, bad := range []struct {
		data    types.TxData
		refusal error
	}{
		{&types.DynamicFeeTx{ChainID: common.Big2, V: one, R: gx, S: one}, types.ErrInvalidChainId},
		{&types.LegacyTx{V: big.NewInt(39), R: gx, S: one}, types.ErrInvalidChainId},
		{&types.DynamicFeeTx{ChainID: one, V: one, R: gx, S: highS}, types.ErrInvalidSig},
		{&types.LegacyTx{V: big.NewInt(27), R: gx, S: highS}, types.ErrInvalidSig},
		{&types.DynamicFeeTx{ChainID: one, V: common.Big2, R: gx, S: one}, types.ErrInvalidSig},
	} {
		body, header := *block.Body(), block.Header()
		body.Transactions = append(slices.Clone(body.Transactions), types.NewTx(bad.data))
		header.TxHash = types.DeriveSha(types.Transactions(body.Transactions), trie.NewStackTrie(nil))
		exported := must(rlp.EncodeToBytes(types.NewBlockWithHeader(header).WithBody(body)))
		alone := nodeFor(t, g.genesis, nil).importFrom(t.Context(), bytes.NewReader(exported))
		ours := nodeFor(t, g.genesis, recovererFor(t)).importFrom(t.Context(), bytes.NewReader(exported))
		if !errors.Is(ours, bad.refusal) || ours.Error() != fmt.Sprint(alone) {
			t.Errorf("got %v; the node alone gives %v", ours, alone)
		}
	}
}

func TestADamagedFileGivesItsGoodBlocksAndThenAnError(t *testing.T) {
	g := must(newGenerator())
	first, second := must(g.extend(2)), must(g.extend(3))
	both := gzipped(slices.Concat(first, second))
	for _, file := range []struct {
		exported     []byte
		transactions int
		message      string
	}{
		{nil, 0, "holds no blocks"},
		{gzipped(nil), 0, "holds no blocks"},
		{[]byte(`{"config": {}}`), 0, "record 1 is not an exported block"},
		{slices.Concat(first, second[:len(second)-1]), 2, "record 2 is not an exported block"},
		{slices.Concat(first, second[:2]), 2, "record 2 is not an exported block"},
		{both[:len(both)-3], 5, "unexpected EOF"},
		{slices.Concat(first, []byte{0xfc, 1, 0, 0, 0, 0}), 2, "it claims 4294967296 bytes"},
		{second, 0, "invalid block 2: unknown ancestor"},
	} {
		n := nodeFor(t, g.genesis, nil)
		err := n.importFrom(t.Context(), bytes.NewReader(file.exported))
		if !strings.Contains(fmt.Sprint(err), file.message) || n.transactions != file.transactions {
			t.Errorf("wanted %q, and got %v after %d transactions", file.message, err, n.transactions)
		}
	}
}

func TestBatchesAreBounded(t *testing.T) {
	header := &types.Header{Number: common.Big1}
	tx := types.NewTx(&types.LegacyTx{})
	for txs, want := range map[int][]int{0: {batchBlocks, 1}, batchTransactions / 2: {2, 1}} {
		block := types.NewBlockWithHeader(header).WithBody(types.Body{Transactions: slices.Repeat(types.Transactions{tx}, txs)})
		exported := bytes.Repeat(must(rlp.EncodeToBytes(block)), want[0]+want[1])
		var got []int
		for batch, err := range batches(bytes.NewReader(exported), params.TestChainConfig) {
			got = append(got, len(must(batch, err).blocks))
		}
		if !slices.Equal(got, want) {
			t.Errorf("blocks of %d transactions came in batches of %v", txs, got)
		}
	}
}

func TestADirectoryInUseIsLeftAlone(t *testing.T) {
	g, directory := must(newGenerator()), t.TempDir()
	if err := must(openNode(g.genesis, directory, nil)).close(); err != nil {
		t.Fatal(err)
	}
	if _, err := openNode(g.genesis, directory, nil); !strings.Contains(fmt.Sprint(err), "is not empty") {
		t.Errorf("got %v", err)
	}
	must(os.Stat(filepath.Join(directory, "geth", "chaindata")))
}

func TestTheFullMeasurementHasHalfAMillionTransactions(t *testing.T) {
	total := 0
	for _, size := range turns(fullPlan.importSizes, fullPlan.importRounds, rand.New(rand.NewPCG(0, 0))) {
		total += size
	}
	if total < 500_000 {
		t.Error(total)
	}
}
