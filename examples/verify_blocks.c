/* A blockchain node's check of the signatures in its blocks, through the limbench ABI alone.
 *
 *     verify_blocks OPERATION LEDGER THREADS PIECE BLOCK...
 *
 * It takes blocks of BLOCK transactions from the ledger, one after another, and prints a line for
 * each: its first transaction, its size, the seconds from host memory to verdicts, and the
 * transactions that it rejects. docs/application.md says how to build it and make a ledger.
 *
 * A block is cut into pieces, which a few threads share. Each thread has a job, and each job has a
 * stream, so one thread's copies overlap the others' kernels.
 */
#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "limbench.h"

enum { PARAMETERS = 6, COLUMNS = 5 };

/* Its file has `words`, `count`, the curve and the transactions, all in 32-bit words. */
typedef struct {
  uint32_t words, count;
  uint32_t* curve;        /* p, a, b, gx, gy, n, of `words` words each */
  uint32_t* transactions; /* each is the key x, y, the digest e, and the signature r, s */
} Ledger;

typedef struct {
  const uint32_t* transactions;
  uint8_t* verdicts;
  size_t words, count, piece, threads;
} Block;

typedef struct {
  limbench_job* job;
  uint32_t* columns[COLUMNS];
  size_t index;
  const Block* block;
  pthread_t thread;
} Verifier;

static const limbench_table* variant;

static void require(int condition, const char* complaint) {
  if (condition) return;
  fprintf(stderr, "verify_blocks: %s\n", complaint);
  exit(2);
}

static void check(int32_t result) { require(result == LIMBENCH_OK, variant->last_error()); }

static void* allocate(size_t count, size_t size) {
  void* memory = calloc(count, size);
  require(memory != NULL, "out of memory");
  return memory;
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* Once, when the node starts: this is where a variant precomputes its tables. */
static Verifier open_verifier(const char* operation, const Ledger* ledger, size_t piece) {
  static const char* const names[PARAMETERS] = {"p", "a", "b", "gx", "gy", "n"};
  limbench_parameter curve[PARAMETERS];
  uint32_t widths[COLUMNS];
  Verifier verifier = {0};
  for (int i = 0; i < PARAMETERS; ++i) {
    curve[i] = (limbench_parameter){names[i], ledger->curve + i * ledger->words, ledger->words};
  }
  for (int i = 0; i < COLUMNS; ++i) {
    widths[i] = ledger->words;
    verifier.columns[i] = allocate(piece, ledger->words * sizeof(uint32_t));
  }
  const limbench_request request = {.size = sizeof request,
                                    .operation = operation,
                                    .parameter_count = PARAMETERS,
                                    .parameters = curve,
                                    .input_count = COLUMNS,
                                    .input_words = widths,
                                    .capacity = piece};
  check(variant->create(&request, &verifier.job));
  return verifier;
}

static void* verify_pieces(void* argument) {
  const Verifier* verifier = argument;
  const Block* block = verifier->block;
  const size_t words = block->words, stride = block->threads * block->piece;
  const limbench_launch launch = {.size = sizeof launch, .chain = 1};
  for (size_t first = verifier->index * block->piece; first < block->count; first += stride) {
    const size_t count = smaller(block->piece, block->count - first);
    /* A block holds records, and the ABI takes columns. */
    const uint32_t* number = block->transactions + first * COLUMNS * words;
    for (size_t row = 0; row < count; ++row) {
      for (int i = 0; i < COLUMNS; ++i, number += words) {
        memcpy(verifier->columns[i] + row * words, number, words * sizeof *number);
      }
    }
    const uint32_t* const* columns = (const uint32_t* const*)verifier->columns;
    check(variant->upload(verifier->job, NULL, count, columns, NULL));
    check(variant->launch(verifier->job, NULL, &launch));
    check(variant->download(verifier->job, NULL, NULL, block->verdicts + first));
  }
  return NULL;
}

static void verify_block(Verifier* verifiers, const Block* block) {
  const size_t busy = smaller(block->threads, (block->count + block->piece - 1) / block->piece);
  for (size_t i = 0; i < busy; ++i) {
    verifiers[i].index = i;
    verifiers[i].block = block;
    require(i == 0 || !pthread_create(&verifiers[i].thread, NULL, verify_pieces, &verifiers[i]),
            "cannot start a thread");
  }
  verify_pieces(&verifiers[0]);
  for (size_t i = 1; i < busy; ++i) pthread_join(verifiers[i].thread, NULL);
}

static uint32_t* read_words(FILE* file, size_t count) {
  uint32_t* words = allocate(count, sizeof *words);
  require(fread(words, sizeof *words, count, file) == count, "the ledger is cut short");
  return words;
}

static Ledger read_ledger(const char* path) {
  FILE* file = fopen(path, "rb");
  require(file != NULL, "cannot open the ledger");
  uint32_t* head = read_words(file, 2);
  Ledger ledger = {.words = head[0], .count = head[1]};
  free(head);
  require(ledger.words >= 1 && ledger.words <= 17 && ledger.count >= 1, "that is not a ledger");
  ledger.curve = read_words(file, PARAMETERS * ledger.words);
  ledger.transactions = read_words(file, (size_t)ledger.count * COLUMNS * ledger.words);
  fclose(file);
  return ledger;
}

static size_t positive(const char* text) {
  char* end;
  const long value = strtol(text, &end, 10);
  require(value > 0 && *end == '\0', "THREADS, PIECE and BLOCK are whole numbers above 0");
  return (size_t)value;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char** argv) {
  require(argc > 5, "usage: verify_blocks OPERATION LEDGER THREADS PIECE BLOCK...");
  variant = limbench_variant();
  require(variant->abi_version == LIMBENCH_ABI_VERSION, "the library has another ABI version");
  const Ledger ledger = read_ledger(argv[2]);
  Block block = {.words = ledger.words, .threads = positive(argv[3]), .piece = positive(argv[4])};
  block.verdicts = allocate(ledger.count, 1);
  Verifier* verifiers = allocate(block.threads, sizeof *verifiers);
  for (size_t i = 0; i < block.threads; ++i) {
    verifiers[i] = open_verifier(argv[1], &ledger, block.piece);
  }

  size_t first = 0;
  for (int argument = 5; argument < argc; ++argument, first += block.count) {
    block.count = positive(argv[argument]);
    require(block.count <= ledger.count, "a block is longer than the ledger");
    if (first + block.count > ledger.count) first = 0;
    block.transactions = ledger.transactions + first * COLUMNS * ledger.words;
    memset(block.verdicts, LIMBENCH_ITEM_UNWRITTEN, block.count);

    const double start = now();
    verify_block(verifiers, &block);
    printf("%zu %zu %.9f", first, block.count, now() - start);
    for (size_t i = 0; i < block.count; ++i) {
      require(block.verdicts[i] != LIMBENCH_ITEM_UNWRITTEN, "a transaction has no verdict");
      if (block.verdicts[i] != LIMBENCH_ITEM_OK) printf(" %zu", first + i);
    }
    putchar('\n');
  }
  for (size_t i = 0; i < block.threads; ++i) variant->destroy(verifiers[i].job);
  return 0;
}
