// Package abitest gives tests a library.
package abitest

import (
	"os"
	"path/filepath"
	"testing"

	"limbench/examples/ethereum/abi"
)

// Open opens those that LIMBENCH_LIBRARIES lists, as PATH lists directories.
func Open(t testing.TB) *abi.Pair {
	t.Helper()
	libraries, err := abi.OpenPair(filepath.SplitList(os.Getenv("LIMBENCH_LIBRARIES")))
	if err != nil {
		t.Fatalf("LIMBENCH_LIBRARIES, which make test-ethereum sets: %v", err)
	}
	t.Cleanup(libraries.Close)
	return libraries
}
