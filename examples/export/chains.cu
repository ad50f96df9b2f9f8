// Dependent chains of products on an export named fp, as `limbench bench` times them.
//
//   chains [ITEMS [STEPS [THREADS [ROUNDS]]]]
//
// Each item runs (a, b) <- (b, a b) for STEPS steps, in blocks of THREADS. Every result is checked,
// and then the seconds of each round are printed. Without a GPU, a few items run on the host.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "fp.cuh"

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__ __forceinline__
#else
#define ANYWHERE inline
#endif

using Word = std::uint32_t;
using Integer = std::array<Word, fp::words>;

// A design for one thread needs no team: there it is empty, and `fp::load(operands)` would do.
ANYWHERE void chain(const Word* operands, Word* result, unsigned steps, const fp::team& team) {
  fp a = fp::load(operands, team), b = fp::load(operands + fp::words, team);
  // Two steps to a trip let a and b trade places without a move. Two of the widest products would
  // outgrow the instruction cache.
  constexpr bool kTwoSteps = fp::words <= 32 * fp::lanes && fp::words <= 128;
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
  for (unsigned left = steps; left != 0; left -= kTwoSteps ? 2 : 1) {
    const fp product = a * b;
    a = kTwoSteps ? product : b;
    b = kTwoSteps ? b * product : product;
  }
  b.store(result);
}

// The right answers come from doubling and adding, which shares nothing with the export.
Integer plain_sum(Integer a, const Integer& b, const Integer& p) {
  Integer less{};
  std::int64_t carry = 0, borrow = 0;
  for (int i = 0; i < fp::words; ++i) {
    a[i] = carry = (carry >> 32) + a[i] + b[i];
    less[i] = borrow = (borrow >> 32) + a[i] - p[i];
  }
  return (carry >> 32) + (borrow >> 32) < 0 ? a : less;
}

Integer plain_product(const Integer& a, const Integer& b, const Integer& p) {
  Integer product{};
  for (int bit = 32 * fp::words - 1; bit >= 0; --bit) {
    product = plain_sum(product, product, p);
    if (b[bit / 32] >> bit % 32 & 1) product = plain_sum(product, a, p);
  }
  return product;
}

// Items take a few pairs of operands in turn, so that all can be checked.
struct Problem {
  static constexpr unsigned kPairs = 3;
  unsigned items, steps, threads, rounds;
  std::vector<Integer> operands = {}, answers = {};

  void draw() {
    Integer p;
    fp::store_modulus(p.data());
    std::mt19937 random;
    for (unsigned i = 0; i < 2 * kPairs; ++i) {
      Integer x;
      std::generate(x.begin(), x.end(), std::ref(random));
      operands.push_back(plain_product({1}, x, p));
    }
    for (unsigned i = 0; i < kPairs; ++i) {
      Integer a = operands[2 * i], b = operands[2 * i + 1];
      for (unsigned step = 0; step < steps; ++step) {
        a = plain_product(a, b, p);
        std::swap(a, b);
      }
      answers.push_back(b);
    }
  }

  void report(const char* where, const std::vector<Integer>& results,
              std::vector<double> seconds) const {
    for (unsigned i = 0; i < items; ++i) {
      if (results[i] == answers[i % kPairs]) continue;
      std::printf("item %u is wrong\n", i);
      std::exit(1);
    }
    std::printf("%u chains of %u products are right on the %s\nseconds:", items, steps, where);
    for (double each : seconds) std::printf(" %.9f", each);
    std::sort(seconds.begin(), seconds.end());
    std::printf("\n%.4g products a second\n", 1.0 * items * steps / seconds[rounds / 2]);
  }
};

void run_on_host(const Problem& problem) {
  std::vector<Integer> results(problem.items);
  std::vector<double> seconds;
  while (seconds.size() < problem.rounds) {
    const auto start = std::chrono::steady_clock::now();
    fp::team::on_host([&](const fp::team& team) {
      for (unsigned i = 0; i < problem.items; ++i) {
        const Integer* pair = &problem.operands[i % Problem::kPairs * 2];
        chain(reinterpret_cast<const Word*>(pair), results[i].data(), problem.steps, team);
      }
    });
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    seconds.push_back(taken.count());
  }
  problem.report("host", results, seconds);
}

constexpr unsigned kMostThreads = fp::needs_whole_block
                                      ? fp::team::max_block_threads
                                      : std::min(fp::team::max_block_threads, 256);

#ifdef __CUDACC__

__global__ void __launch_bounds__(kMostThreads)
    chains(const Word* operands, Word* results, unsigned items, unsigned steps) {
  std::size_t item = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) / fp::lanes;
  if (item >= items) {
    if (!fp::needs_whole_warp) return;
    item = items - 1;  // a team's spare threads repeat the last item
  }
  const fp::team team{};
  chain(operands + item % Problem::kPairs * 2 * fp::words, results + item * fp::words, steps, team);
}

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "chains: %s\n", cudaGetErrorString(error));
  std::exit(2);
}

bool has_gpu() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

void run_on_gpu(const Problem& problem) {
  std::vector<Integer> results(problem.items);
  const std::size_t given = problem.operands.size() * sizeof(Integer);
  const std::size_t wanted = results.size() * sizeof(Integer);
  Word *operands, *written;
  check(cudaMalloc(&operands, given));
  check(cudaMalloc(&written, wanted));
  check(cudaMemcpy(operands, problem.operands.data(), given, cudaMemcpyHostToDevice));

  const unsigned blocks = (std::size_t{problem.items} * fp::lanes - 1) / problem.threads + 1;
  const int shared = fp::team::shared_bytes(problem.threads);
  check(cudaFuncSetAttribute(chains, cudaFuncAttributeMaxDynamicSharedMemorySize, shared));
  cudaEvent_t start, end;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&end));
  std::vector<double> seconds;
  for (unsigned round = 0; round <= problem.rounds; ++round) {  // the first warms up
    check(cudaMemset(written, 0xff, wanted));
    check(cudaEventRecord(start));
    chains<<<blocks, problem.threads, shared>>>(operands, written, problem.items, problem.steps);
    check(cudaGetLastError());
    check(cudaEventRecord(end));
    check(cudaEventSynchronize(end));
    float milliseconds;
    check(cudaEventElapsedTime(&milliseconds, start, end));
    if (round > 0) seconds.push_back(milliseconds / 1000);
  }
  check(cudaMemcpy(results.data(), written, wanted, cudaMemcpyDeviceToHost));
  problem.report("GPU", results, seconds);
}

#else

bool has_gpu() { return false; }
void run_on_gpu(const Problem&) {}

#endif

int main(int count, char** arguments) {
  const auto argument = [&](int index, unsigned usual) -> unsigned {
    if (index >= count) return usual;
    char* end;
    const long value = std::strtol(arguments[index], &end, 10);
    return *end == 0 && value > 0 && value <= 1 << 28 ? value : 0;
  };
  const bool on_gpu = has_gpu();
  Problem problem{argument(1, on_gpu ? (1 << 20) / fp::lanes : 4),
                  argument(2, on_gpu ? 2 * (8192 / fp::words) : 16), argument(3, kMostThreads),
                  argument(4, 5)};
  if (count > 5 || !problem.items || !problem.steps || problem.steps % 2 || !problem.rounds ||
      !problem.threads || problem.threads > kMostThreads) {
    std::fprintf(stderr, "usage: chains [ITEMS [STEPS, even [THREADS, up to %u [ROUNDS]]]]\n",
                 kMostThreads);
    return 2;
  }
  problem.threads += -problem.threads % fp::team::block_multiple;
  problem.draw();
  (on_gpu ? run_on_gpu : run_on_host)(problem);
}
