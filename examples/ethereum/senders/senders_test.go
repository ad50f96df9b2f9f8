package senders

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/crypto/secp256k1"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/holiman/uint256"

	"limbench/examples/ethereum/abi/abitest"
)

var (
	key = crypto.ToECDSAUnsafe(crypto.Keccak256([]byte("key")))
	n   = crypto.S256().Params().N
	// The first gives a v of one byte, and the second a v of over 64 bits.
	chainIDs = []*big.Int{big.NewInt(1), new(big.Int).Lsh(big.NewInt(5), 70)}
)

func signersOf(id *big.Int) map[string]types.Signer {
	return map[string]types.Signer{
		"Frontier": types.FrontierSigner{}, "Homestead": types.HomesteadSigner{},
		"EIP-155": types.NewEIP155Signer(id), "Berlin": types.NewEIP2930Signer(id),
		"London": types.NewLondonSigner(id), "Cancun": types.NewCancunSigner(id),
		"Prague": types.NewPragueSigner(id),
	}
}

type values struct{ v, r, s *big.Int }

var kinds = []string{"unprotected", "protected", "access list", "dynamic fee", "blob", "set code"}

func build(kind string, id *big.Int, data []byte, x values) *types.Transaction {
	to, word := common.Address{7}, uint256.MustFromBig
	list := types.AccessList{{Address: to, StorageKeys: []common.Hash{{1}}}}
	return types.NewTx(map[string]types.TxData{
		"unprotected": &types.LegacyTx{Nonce: 1, Data: data, V: x.v, R: x.r, S: x.s},
		"protected":   &types.LegacyTx{To: &to, Gas: 300, Data: data, V: x.v, R: x.r, S: x.s},
		"access list": &types.AccessListTx{
			ChainID: id, AccessList: list, Data: data, V: x.v, R: x.r, S: x.s,
		},
		"dynamic fee": &types.DynamicFeeTx{ChainID: id, To: &to, Data: data, V: x.v, R: x.r, S: x.s},
		"blob": &types.BlobTx{
			ChainID: word(id), BlobHashes: []common.Hash{{1}, {2}}, Data: data,
			V: word(x.v), R: word(x.r), S: low256(x.s),
		},
		"set code": &types.SetCodeTx{
			ChainID: word(id), AuthList: []types.SetCodeAuthorization{{Address: to, V: 1}}, Data: data,
			V: word(x.v), R: word(x.r), S: low256(x.s),
		},
	}[kind])
}

func low256(x *big.Int) *uint256.Int {
	low, _ := uint256.FromBig(x)
	return low
}

func sign(t *testing.T, kind string, id *big.Int, data []byte) values {
	signer := types.NewPragueSigner(id)
	if kind == "unprotected" {
		signer = types.HomesteadSigner{}
	}
	tx, err := types.SignTx(build(kind, id, data, values{common.Big0, common.Big0, common.Big0}), signer, key)
	if err != nil {
		t.Fatal(err)
	}
	v, r, s := tx.RawSignatureValues()
	return values{v, r, s}
}

func plus(x *big.Int, y int64) *big.Int { return new(big.Int).Add(x, big.NewInt(y)) }

// alterations has a signature, and each way to spoil it.
func alterations(x values) map[string]values {
	half := new(big.Int).Rsh(n, 1)
	all := map[string]values{
		"as signed":        x,
		"high s":           {x.v, x.r, new(big.Int).Sub(n, x.s)},
		"highest low s":    {x.v, x.r, half},
		"lowest high s":    {x.v, x.r, plus(half, 1)},
		"s = 0":            {x.v, x.r, common.Big0},
		"s = n":            {x.v, x.r, n},
		"s + 2^256":        {x.v, x.r, new(big.Int).SetBit(x.s, 256, 1)},
		"r = 0":            {x.v, common.Big0, x.s},
		"r = n":            {x.v, n, x.s},
		"r of no point":    {x.v, big.NewInt(5), x.s},
		"r + n of a point": {plus(x.v, 2), big.NewInt(2), x.s},
		"v + 256":          {plus(x.v, 256), x.r, x.s},
		"v + 2^64":         {new(big.Int).Add(x.v, new(big.Int).Lsh(common.Big1, 64)), x.r, x.s},
	}
	for v := range int64(41) {
		all[fmt.Sprint("v = ", v)] = values{big.NewInt(v), x.r, x.s}
	}
	return all
}

// atInfinity signs so that s R = e G, for R = k G.
func atInfinity(id *big.Int) *types.Transaction {
	zero := values{common.Big0, common.Big0, common.Big0}
	e := types.NewPragueSigner(id).Hash(build("dynamic fee", id, nil, zero))
	x, y := crypto.S256().ScalarBaseMult(e[:])
	return build("dynamic fee", id, nil, values{big.NewInt(int64(y.Bit(0))), x, common.Big1})
}

func cases(t *testing.T, id *big.Int) (names []string, txs []*types.Transaction) {
	for _, kind := range kinds {
		for name, x := range alterations(sign(t, kind, id, nil)) {
			names, txs = append(names, kind+", "+name), append(txs, build(kind, id, nil, x))
		}
		other := plus(id, 1)
		names = append(names, kind+", another chain")
		txs = append(txs, build(kind, other, nil, sign(t, kind, other, nil)))
	}
	return append(names, "key at infinity"), append(txs, atInfinity(id))
}

func withEncodings(t *testing.T, txs types.Transactions) []Transaction {
	list, _ := rlp.EncodeToBytes(txs)
	both, err := Of(txs, list)
	if err != nil {
		t.Fatal(err)
	}
	return both
}

// requireAsNode compares what types.Sender gives after Recover with what the signer alone gives.
// It returns the signer's errors.
func requireAsNode(t *testing.T, signer types.Signer, names []string, txs []*types.Transaction) []error {
	recoverer := New(abitest.Open(t))
	defer recoverer.Close()
	recoverer.piece = 100
	planted, err := recoverer.Recover(signer, withEncodings(t, txs))
	if err != nil {
		t.Fatal(err)
	}
	var refusals []error
	for i, tx := range txs {
		want, refusal := signer.Sender(tx)
		got, err := types.Sender(signer, tx)
		if got != want || fmt.Sprint(err) != fmt.Sprint(refusal) {
			t.Errorf("%s: got %v, %v; the node alone gives %v, %v", names[i], got, err, want, refusal)
		}
		if refusal != nil {
			refusals = append(refusals, refusal)
		}
	}
	if accepted := len(txs) - len(refusals); planted != accepted {
		t.Errorf("planted %d senders, and the node accepts %d", planted, accepted)
	}
	return refusals
}

func TestEveryForkAcceptsAndRefusesAsTheNodeDoes(t *testing.T) {
	var refusals []error
	for _, id := range chainIDs {
		for fork, signer := range signersOf(id) {
			t.Run(fmt.Sprint(fork, " ", id), func(t *testing.T) {
				names, txs := cases(t, id)
				refusals = append(refusals, requireAsNode(t, signer, names, txs)...)
			})
		}
	}
	for _, kind := range []error{
		types.ErrInvalidChainId, types.ErrInvalidSig, types.ErrTxTypeNotSupported,
		secp256k1.ErrRecoverFailed,
	} {
		if !errors.Is(errors.Join(refusals...), kind) {
			t.Errorf("no case was refused with %q", kind)
		}
	}
}

// The lengths cross each boundary of RLP's headers, and that of Keccak's block.
func TestMessagesOfEveryLength(t *testing.T) {
	var names []string
	var txs []*types.Transaction
	for _, kind := range kinds {
		for length := range 260 {
			data := bytes.Repeat([]byte{byte(length)}, length+length/259*70_000)
			names = append(names, fmt.Sprint(kind, " ", len(data)))
			txs = append(txs, build(kind, chainIDs[0], data, sign(t, kind, chainIDs[0], data)))
		}
	}
	if refusals := requireAsNode(t, types.NewPragueSigner(chainIDs[0]), names, txs); refusals != nil {
		t.Error(refusals)
	}
}

func TestBuffersOutliveABatch(t *testing.T) {
	recoverer, id := New(abitest.Open(t)), chainIDs[0]
	defer recoverer.Close()
	good := sign(t, "blob", id, nil)
	for _, batch := range []struct {
		signature      values
		count, planted int
	}{{good, 0, 0}, {good, 3, 3}, {alterations(good)["high s"], 3, 0}, {good, 70, 70}} {
		var txs []*types.Transaction
		for range batch.count {
			txs = append(txs, build("blob", id, nil, batch.signature))
		}
		if planted, err := recoverer.Recover(types.NewCancunSigner(id), withEncodings(t, txs)); planted != batch.planted || err != nil {
			t.Errorf("planted %d of %d, not %d: %v", planted, batch.count, batch.planted, err)
		}
	}
}

func TestASidecarIsLeftToTheNode(t *testing.T) {
	id := chainIDs[0]
	rules, tx := rulesOf(types.NewPragueSigner(id)), build("blob", id, nil, sign(t, "blob", id, nil))
	for i, each := range withEncodings(t, types.Transactions{tx, tx.WithBlobTxSidecar(&types.BlobTxSidecar{})}) {
		if _, admitted := rules.admit(each.Encoding); admitted != (i == 0) {
			t.Errorf("number %d is admitted: %v", i, admitted)
		}
	}
}
