// What one emulated GPU thread owns, and the record of its failed assertions.
#pragma once

#include <cstdint>
#include <source_location>
#include <string>
#include <string_view>

namespace limbench::host {

// PTX has one flag for carries and borrows, but the hardware stores a borrow inverted. Reading
// one as the other is therefore as undefined as reading a flag that nothing wrote.
enum class Flag : std::uint8_t { undefined, carry, borrow };

struct ThreadState {
  std::uint64_t block = 0;
  std::uint32_t block_threads = 0;
  std::uint32_t thread = 0;
  std::uint32_t flag_value = 0;
  Flag flag = Flag::undefined;
};

// The running thread. The scheduler swaps it when it switches lanes.
inline constinit thread_local ThreadState running;

// The first assertion that failed since the launch began; empty if none did.
inline thread_local std::string violation;

[[gnu::cold, gnu::noinline]] inline void violate(
    const char* what, std::source_location where = std::source_location::current()) {
  if (!violation.empty()) return;
  const std::string_view path = where.file_name();
  violation = std::string(path.substr(path.rfind('/') + 1)) + ":" + std::to_string(where.line()) +
              ": assertion failed: " + what;
}

}  // namespace limbench::host
