# make                the main job: build, check, measure if there is a GPU, and draw
# make test           the tests; those that need a GPU are left out without one
# make check-all      every variant, knob, operation and binding, on every kind of modulus
# make lint           ruff, clang-format, mypy and import-linter
# make docs           rewrite the generated parts of the README and of docs/
# make site           the manual as a searchable site, in build/site; a broken link is an error
# make ethereum       import a chain into go-ethereum, with its senders recovered by limbench
# make test-ethereum  that example's own tests. Only these two need Go

PYTHON ?= python3
BIN := .venv/bin
CXX_FILES = $(shell find examples harness variants tests -regextype egrep -regex '.*\.(c|h|cpp|hpp|cu|cuh)')

INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
# A machine whose own CUDA toolkit compiles for its GPU does not need NVIDIA's wheels.
HAS_TOOLKIT := $(BIN)/python -c 'from limbench.harness.build.toolchain import toolkit; \
  from limbench.harness.device.gpu import default_arch; raise SystemExit(not toolkit(default_arch()))'

.PHONY: all test check-all lint docs site ethereum ethereum-program test-ethereum

all: .venv/installed
	@$(BIN)/limbench run

test: .venv/installed
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal

check-all: .venv/installed
	status=0; for each in configs/experiments/every*.yaml; do \
	  $(BIN)/limbench check --experiment $$each || status=1; \
	done; exit $$status

lint: .venv/linters
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python -m limbench.manual

site: .venv/sphinx
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning --conf-dir docs . build/site
	@echo "Open build/site/index.html"

ETHEREUM := build/ethereum
# Any Go from 1.21 on fetches the release that go.mod asks for. Without one, conda-forge's is used.
GO_DIRECTORY := $(if $(shell command -v go),,$(CURDIR)/build/go)
GO := CGO_ENABLED=1 CC='$(CC)' $(if $(GO_DIRECTORY),'$(GO_DIRECTORY)/bin/go',go) -C examples/ethereum
BACKEND = $(shell $(BIN)/python -c 'from limbench.harness.device.gpu import find; \
  print("cuda" if find() else "host")')
RECOVERY = $(BIN)/limbench build --op ecdsa-recover --params secp256k1 --backend $(BACKEND)
IMPORT := $(ETHEREUM)/ethereum import -genesis $(ETHEREUM)/genesis.json $(ETHEREUM)/chain.rlp

ethereum: ethereum-program .venv/installed
	$(IMPORT)
	library=$$($(RECOVERY) jacobian) && $(IMPORT) -library "$$library"

# Go knows what is out of date. The test chain is copied so that the folder can go to another machine.
ethereum-program: $(if $(GO_DIRECTORY),build/go/bin/go)
	$(GO) build -trimpath -ldflags=-s -o ../../$(ETHEREUM)/ethereum
	chain=$$($(GO) list -m -f '{{.Dir}}' github.com/ethereum/go-ethereum)/cmd/devp2p/internal/ethtest/testdata && \
	  install -m 644 "$$chain/genesis.json" "$$chain/chain.rlp" $(ETHEREUM)

test-ethereum: ethereum-program .venv/installed
	$(GO) vet -trimpath ./...
	libraries=$$($(RECOVERY) $(if $(filter cuda,$(BACKEND)),jacobian right-to-left,gmp)) && \
	  LIMBENCH_LIBRARIES=$$(echo "$$libraries" | paste -s -d :) $(GO) test -trimpath -count 1 ./...

build/go/bin/go:
	@conda=$$(command -v micromamba || command -v mamba || command -v conda) || \
	  { echo "This needs Go 1.21 or later on the PATH, or conda to install it with." >&2; exit 2; }; \
	  "$$conda" create --yes --quiet --prefix '$(GO_DIRECTORY)' --override-channels --channel conda-forge go-nocgo

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("limbench needs Python 3.11 or later: make PYTHON=...")'
	$(BIN)/python -m pip --version >/dev/null 2>&1 || $(PYTHON) -m venv .venv
	$(INSTALL) --editable '.[slurm,test]'
	@$(HAS_TOOLKIT) || $(INSTALL) --editable '.[cuda]'
	@touch $@

.venv/linters: .venv/installed
	$(INSTALL) --editable '.[lint]'
	@touch $@

.venv/sphinx: .venv/installed
	$(INSTALL) --editable '.[site]'
	@touch $@
