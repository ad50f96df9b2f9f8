package senders

import (
	"bytes"
	"errors"
	"math/big"
	"slices"

	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/holiman/uint256"
)

// rules are the checks that a signer makes before it recovers a key. They only ever admit a
// transaction. Any other is left to the node, which then refuses it in its own words.
//
// They read a transaction's encoding, which lies in one place, where the decoded one is a dozen
// objects. RLP gives a number only one encoding, so numbers are compared in that form.
type rules struct {
	// The types whose signing message this package knows, and that the fork has.
	types [types.SetCodeTxType + 1]bool
	// chainID is nil before EIP-155, and so are the next two.
	chainID []byte
	// For a legacy transaction with a chain id: its v, and what its signing
	// message has in place of v, r and s.
	protectedV      valuesOfV
	protectedSuffix []byte
	largestS        *uint256.Int
}

var (
	typedV       = startingAt(big.NewInt(0))
	unprotectedV = startingAt(big.NewInt(27))
	order        = uint256.MustFromBig(crypto.S256().Params().N)
	unsigned     = []*types.Transaction{
		types.NewTx(&types.LegacyTx{}),
		types.NewTx(&types.AccessListTx{}),
		types.NewTx(&types.DynamicFeeTx{}),
		types.NewTx(&types.BlobTx{}),
		types.NewTx(&types.SetCodeTx{}),
	}
)

func encoded(number *big.Int) []byte {
	encoding, _ := rlp.EncodeToBytes(number) // only a negative one fails
	return encoding
}

// valuesOfV are those for the recovery ids 0 and 1.
type valuesOfV [][]byte

func startingAt(first *big.Int) valuesOfV {
	return valuesOfV{encoded(first), encoded(new(big.Int).Add(first, big.NewInt(1)))}
}

// idOf is -1 for any other v.
func (values valuesOfV) idOf(v []byte) int {
	return slices.IndexFunc(values, func(each []byte) bool { return bytes.Equal(each, v) })
}

// rulesOf asks the signer itself, so that no table of forks is kept here.
func rulesOf(signer types.Signer) *rules {
	r := &rules{largestS: new(uint256.Int).Rsh(order, 1)}
	if signer.Equal(types.FrontierSigner{}) {
		r.largestS.SubUint64(order, 1)
	}
	for _, tx := range unsigned {
		_, err := signer.Sender(tx)
		r.types[tx.Type()] = !errors.Is(err, types.ErrTxTypeNotSupported)
	}
	if id := signer.ChainID(); id != nil {
		twice := new(big.Int).Lsh(id, 1)
		r.chainID, r.protectedV = encoded(id), startingAt(twice.Add(twice, big.NewInt(35)))
		r.protectedSuffix = append(encoded(id), rlp.EmptyString[0], rlp.EmptyString[0])
	}
	return r
}

// signed is an admitted transaction. Its signing message is the prefix, and then an RLP list of
// the fields and the suffix.
type signed struct {
	prefix, fields, suffix []byte
	r, s                   uint256.Int
	recoveryID             int
}

// admit takes a transaction as a block encodes it. Of every type, the last three fields are v, r
// and s, and all the others are signed.
func (rules *rules) admit(encoding []byte) (tx signed, ok bool) {
	kind, fields, _, err := rlp.Split(encoding)
	if kind != rlp.List { // a string of the type and the list
		if len(fields) == 0 || int(fields[0]) >= len(rules.types) || !rules.types[fields[0]] {
			return tx, false
		}
		tx.prefix = fields[:1]
		// The chain id comes first. This also stops a transaction with a sidecar, which no block holds.
		if fields, _, err = rlp.SplitList(fields[1:]); !bytes.HasPrefix(fields, rules.chainID) {
			return tx, false
		}
	}
	var starts [3]int
	var v, r, s []byte
	for rest := fields; len(rest) > 0 && err == nil; {
		starts, r = [3]int{starts[1], starts[2], len(fields) - len(rest)}, s
		_, s, rest, err = rlp.Split(rest)
	}
	if err != nil || starts[0] == 0 || len(r) > 32 || len(s) > 32 {
		return tx, false
	}
	tx.fields, v = fields[:starts[0]], fields[starts[0]:starts[1]]
	tx.r.SetBytes(r)
	tx.s.SetBytes(s)
	if tx.r.IsZero() || tx.s.IsZero() || !tx.r.Lt(order) || tx.s.Gt(rules.largestS) {
		return tx, false
	}
	switch {
	case kind != rlp.List:
		tx.recoveryID = typedV.idOf(v)
	case rules.protectedV.idOf(v) >= 0:
		tx.recoveryID, tx.suffix = rules.protectedV.idOf(v), rules.protectedSuffix
	default:
		tx.recoveryID = unprotectedV.idOf(v)
	}
	return tx, tx.recoveryID >= 0
}
