// Command ethereum imports blocks into an unpatched go-ethereum, with their senders recovered by
// limbench's libraries, and measures what that gains. docs/ethereum.md is its manual.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"syscall"
	"time"

	"limbench/examples/ethereum/abi"
	"limbench/examples/ethereum/senders"
)

const usage = `usage: ethereum import [-library FILE]... [-datadir DIR] -genesis FILE BLOCKS...
       ethereum generate [-quick] GENERATED
       ethereum measure [-quick] -library FILE... -genesis FILE BLOCKS GENERATED`

type options struct {
	libraries        []string
	genesis, datadir string
	quick            bool
	files            []string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // the first signal lets a batch finish, and the second does not
	if err := run(ctx, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "ethereum:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, arguments []string) error {
	command, o := parse(arguments)
	plan := fullPlan
	if o.quick {
		plan = quickPlan
	}
	if command == "generate" {
		return generate(ctx, o.files[0], plan)
	}
	if len(o.libraries) == 0 {
		return importBlocks(ctx, o, nil)
	}
	libraries, err := abi.OpenPair(o.libraries)
	if err != nil {
		return err
	}
	defer libraries.Close()
	recoverer := senders.New(libraries)
	defer recoverer.Close()
	if libraries.LargeFrom > 0 {
		fmt.Fprintf(os.Stderr, "Batches of under %d go to %s.\n", libraries.LargeFrom, libraries.Small.Name())
	}
	fmt.Fprintf(os.Stderr, "Recovering by %s.\n", libraries.Large.Name())
	if command == "import" {
		return importBlocks(ctx, o, recoverer)
	}
	random := rand.New(rand.NewPCG(0, 0))
	return measure(ctx, o, &bench{plan, libraries, recoverer, random, json.NewEncoder(os.Stdout)})
}

// parse exits with status 2 on a mistake.
func parse(arguments []string) (command string, o options) {
	flags := flag.NewFlagSet("ethereum", flag.ExitOnError)
	flags.Usage = func() {
		fmt.Fprintln(os.Stderr, usage)
		flags.PrintDefaults()
	}
	flags.Func("library", "a `FILE` from limbench build, with ecdsa-recover on secp256k1; of two,\n"+
		"each is used where it is faster; with none, the node recovers",
		func(path string) error {
			o.libraries = append(o.libraries, path)
			return nil
		})
	flags.StringVar(&o.genesis, "genesis", "", "the chain's genesis `FILE`, as geth init takes it")
	flags.StringVar(&o.datadir, "datadir", "", "a new `DIR` in which to keep the imported chain")
	flags.BoolVar(&o.quick, "quick", false, "tiny batches, only to show that it works")
	var words []string
	for flags.Parse(arguments); flags.NArg() > 0; flags.Parse(flags.Args()[1:]) {
		words = append(words, flags.Arg(0))
	}
	if len(words) > 0 {
		command, o.files = words[0], words[1:]
	}
	valid := map[string]bool{
		"import":   o.genesis != "" && len(o.files) > 0 && !o.quick,
		"generate": len(o.files) == 1 && o.genesis+o.datadir == "" && o.libraries == nil,
		"measure":  len(o.files) == 2 && o.genesis != "" && o.datadir == "" && o.libraries != nil,
	}
	if !valid[command] {
		flags.Usage()
		os.Exit(2)
	}
	return command, o
}

func importBlocks(ctx context.Context, o options, with *senders.Recoverer) error {
	genesis, err := readGenesis(o.genesis)
	if err != nil {
		return err
	}
	for _, path := range o.files {
		if _, err := os.Stat(path); err != nil {
			return err
		}
	}
	n, err := openNode(genesis, o.datadir, with)
	if err != nil {
		return err
	}
	start := time.Now()
	for _, path := range o.files {
		if err := n.importFile(ctx, path); err != nil {
			return errors.Join(err, n.close())
		}
	}
	head := n.chain.CurrentBlock()
	fmt.Printf("Imported %d transactions in %.2f s; limbench recovered %d senders.\n",
		n.transactions, time.Since(start).Seconds(), n.recovered)
	fmt.Printf("Block %d has the state root %s.\n", head.Number, head.Root)
	return n.close()
}
