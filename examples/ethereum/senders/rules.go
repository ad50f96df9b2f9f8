package senders

import (
	"errors"
	"math/big"

	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/rlp"
)

// rules are the checks that a signer makes before it recovers a key. They only ever admit a
// transaction. Any other is left to the node, which then refuses it in its own words.
type rules struct {
	chainID *big.Int // nil before EIP-155
	lowS    bool     // from Homestead on
	// The types whose signing message this package knows, and that the fork has.
	types [types.SetCodeTxType + 1]bool
	// For a legacy transaction under EIP-155: its v for each recovery id, and what its signing
	// message has in place of v, r and s.
	protectedV      [2]*big.Int
	protectedSuffix []byte
}

var (
	typedV       = [2]*big.Int{big.NewInt(0), big.NewInt(1)}
	unprotectedV = [2]*big.Int{big.NewInt(27), big.NewInt(28)}
	unsigned     = []*types.Transaction{
		types.NewTx(&types.LegacyTx{}),
		types.NewTx(&types.AccessListTx{}),
		types.NewTx(&types.DynamicFeeTx{}),
		types.NewTx(&types.BlobTx{}),
		types.NewTx(&types.SetCodeTx{}),
	}
)

// rulesOf asks the signer itself, so that no table of forks is kept here.
func rulesOf(signer types.Signer) *rules {
	r := &rules{chainID: signer.ChainID(), lowS: !signer.Equal(types.FrontierSigner{})}
	for _, tx := range unsigned {
		_, err := signer.Sender(tx)
		r.types[tx.Type()] = !errors.Is(err, types.ErrTxTypeNotSupported)
	}
	if r.chainID != nil {
		for id := range r.protectedV {
			v := new(big.Int).Lsh(r.chainID, 1)
			r.protectedV[id] = v.Add(v, big.NewInt(int64(35+id)))
		}
		id, _ := rlp.EncodeToBytes(r.chainID) // only a negative number fails
		r.protectedSuffix = append(id, 0x80, 0x80)
	}
	return r
}

// signature is that of an admitted transaction.
type signature struct {
	r, s *big.Int
	id   byte
	// suffix stands in the signing message where the transaction has v, r and s.
	suffix []byte
}

func (rules *rules) admit(tx *types.Transaction) (signature, bool) {
	// With a sidecar, a transaction has another encoding, and no block may hold it.
	if int(tx.Type()) >= len(rules.types) || !rules.types[tx.Type()] || tx.BlobTxSidecar() != nil {
		return signature{}, false
	}
	var allowed [2]*big.Int
	var suffix []byte
	switch {
	case !tx.Protected():
		allowed = unprotectedV
	case rules.chainID == nil:
		return signature{}, false
	case tx.Type() == types.LegacyTxType:
		allowed, suffix = rules.protectedV, rules.protectedSuffix // v holds the chain id
	case tx.ChainId().Cmp(rules.chainID) == 0:
		allowed = typedV
	default:
		return signature{}, false
	}
	v, r, s := tx.RawSignatureValues()
	for id, each := range allowed {
		if v.Cmp(each) == 0 {
			valid := crypto.ValidateSignatureValues(byte(id), r, s, rules.lowS)
			return signature{r, s, byte(id), suffix}, valid
		}
	}
	return signature{}, false
}
