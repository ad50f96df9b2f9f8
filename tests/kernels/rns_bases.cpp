// Prints the shapes of known bases, and the reasons for which some demands are refused.
#include <cstdio>

#include "limbench/rns/bases.hpp"

using namespace limbench;
using namespace limbench::rns;

constexpr Demands kTypeTwo{
    .channel_bits = 16, .bajard = true, .second = Exact::kawamura, .growth = 81};
constexpr Demands kTypeOne{.channel_bits = 16,
                           .bajard = true,
                           .second = Exact::shenoy,
                           .growth = 9,
                           .elements = 4,
                           .plain_factors = 2};
constexpr Limbs<7> kP224{1, 0, 0, ~0u, ~0u, ~0u, ~0u};

template <int Bits>
void show(const char* name, const Demands& demands) {
  const Shape shape = shape_for<Bits>(demands);
  std::printf("%s %d: %d %d %u %u\n", name, Bits, shape.channels, shape.kawamura.bits,
              shape.kawamura.offset, shape.largest_c);
}

template <int Count, class Change>
void attempt(const char* name, Demands demands, const Change& change) {
  change(demands);
  try {
    bases_for<Count>(demands, kP224);
    std::printf("%s: served\n", name);
  } catch (const Error& error) {
    std::printf("%s: %s\n", name, error.code == LIMBENCH_UNSUPPORTED ? error.what() : "");
  }
}

int main() {
  show<224>("II", kTypeTwo), show<256>("II", kTypeTwo);
  show<384>("II", kTypeTwo), show<521>("II", kTypeTwo);
  show<224>("I", kTypeOne), show<256>("I", kTypeOne);
  std::printf("passes: %d %d %d\n", product_passes(16, 255), product_passes(16, 257),
              product_passes(16, 1599));

  attempt<15>("as published", kTypeTwo, [](Demands& demands) { demands.passes = 2; });
  attempt<14>("range", kTypeTwo, [](Demands&) {});
  attempt<15>("kawamura", kTypeTwo, [](Demands& demands) { demands.kawamura_bits = 4; });
  attempt<15>("sums", kTypeTwo, [](Demands& demands) { demands.sums_before_folding = true; });
  attempt<72>("two passes", kTypeOne, [](Demands& demands) { demands.passes = 2; });
  attempt<72>("shenoy", kTypeOne, [](Demands& demands) { demands.extra_bits = 6; });
  attempt<15>("narrow", kTypeTwo, [](Demands& demands) { demands.channel_bits = 6; });
}
