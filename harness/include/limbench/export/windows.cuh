// A power of a number, or a multiple of a point, by fixed windows.
#pragma once

#include "limbench/platform.cuh"

namespace limbench::exported {

// Values that may have no default constructor, in a table that is indexed at run time.
template <class T>
union Slot {
  T value;
  LIMBENCH_DEVICE Slot() {}
};

// A call, or else the compiler would load an entry only where it is chosen.
template <class T>
LIMBENCH_OUTLINED T called_select(bool condition, T first, T second) {
  return T::select(condition, first, second);
}

// `base`, combined with itself as many times as the `count` words say. Every entry of the table is
// read for each window, so no branch or address depends on those words.
template <class T, class Twice, class Combine>
LIMBENCH_DEVICE T by_windows(const T& identity, const T& base, const u32* words, int count,
                             const Twice& twice, const Combine& combine) {
  constexpr int kBits = 4, kEntries = 1 << kBits, kPerWord = 32 / kBits;
  Slot<T> table[kEntries];
  table[0].value = identity;
#pragma unroll 1
  for (int i = 1; i < kEntries; ++i) table[i].value = combine(table[i - 1].value, base);

  T result = identity;
#pragma unroll 1
  for (int window = kPerWord * count - 1; window >= 0; --window) {
#pragma unroll 1
    for (int i = 0; i < kBits; ++i) result = twice(result);
    const int digit = words[window / kPerWord] >> window % kPerWord * kBits & (kEntries - 1);
    T entry = identity;
#pragma unroll 1
    for (int i = 1; i < kEntries; ++i) {
      entry = called_select(i == digit, table[i].value, entry);
    }
    result = combine(result, entry);
  }
  return result;
}

}  // namespace limbench::exported
