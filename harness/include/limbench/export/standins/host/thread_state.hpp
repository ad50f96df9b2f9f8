// What host code keeps in place of a GPU thread's carry flag and indices.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace limbench::portable {

struct source_location {
  static constexpr source_location current() { return {}; }
};

}  // namespace limbench::portable

namespace limbench::host {

enum class Flag : std::uint8_t { undefined, carry, borrow };

struct ThreadState {
  std::uint64_t block = 0;
  std::uint32_t block_threads = 0;
  std::uint32_t thread = 0;
  std::uint32_t flag_value = 0;
  Flag flag = Flag::undefined;
};

inline thread_local ThreadState running;

[[noreturn, gnu::cold]] inline void violate(const char* rule, portable::source_location = {}) {
  std::fprintf(stderr, "limbench export: %s\n", rule);
  std::abort();
}

}  // namespace limbench::host
