// Three exports in one file, used as a user would: fp and fr are one design, and fq is a curve.
#include <cstdio>

#include "fp.cuh"
#include "fq.cuh"
#include "fr.cuh"

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

using namespace std;

static_assert(!fp::needs_whole_warp && !fp::needs_whole_block && fp::lanes == 1);
static_assert(is_trivially_copyable_v<fp> && is_trivially_default_constructible_v<fq::point>);

constexpr int kLines = 10, kWords = 8;

ANYWHERE void compute(fp given, uint32_t (*out)[kWords]) {
  const uint32_t w[kWords] = {1, 2, 3, 4, 5, 6, 7, 0xffffffff};
  const fp a = fp::load(w);
  (a * a + given).store(out[0]);
  (inv(a) - sqr(a) + pow(a, w) + a.pow(-3) + pow(a, 0)).store(out[1]);
  fr x{};
  x += fr::load(w);
  x *= fr(-7);
  (x.pow(w, 2) + fr(x == x + fr::zero()) + fr(x != x)).store(out[2]);
  fq::load(w).sqr().store(out[3]);
  const fq::point g = fq::point::generator();
  (g.mul(w) + g + g - g.twice() + fq::point::infinity()).store(out[4], out[5]);
  (g - g).store(out[6], out[7]);
  (fq::point::load(w, w) + g).store(out[8], out[9]);
}

#ifdef __CUDACC__
__global__ void kernel(fp given, uint32_t (*out)[kWords]) {
  __shared__ fp passed;
  if (threadIdx.y != 2 || threadIdx.x != 1) return;
  passed = given;
  compute(passed, out);
}
#endif

// With an argument, on the GPU.
int main([[maybe_unused]] int count, char**) {
  const fp given = fp(6) * fp(7);
  uint32_t out[kLines][kWords] = {};
  if (count == 1) compute(given, out);
#ifdef __CUDACC__
  if (count > 1) {
    uint32_t (*theirs)[kWords];
    cudaMalloc(&theirs, sizeof out);
    kernel<<<1, dim3(3, 5)>>>(given, theirs);
    if (cudaMemcpy(out, theirs, sizeof out, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  }
#endif
  for (const auto& line : out) {
    for (int i = kWords - 1; i >= 0; --i) printf("%08x", line[i]);
    puts("");
  }
}
