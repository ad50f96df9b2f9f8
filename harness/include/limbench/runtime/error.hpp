// The exception that the ABI's functions turn into a result code and a message.
#pragma once

#include <stdexcept>
#include <string>

#include "limbench.h"

namespace limbench {

struct Error : std::runtime_error {
  Error(std::int32_t code, const std::string& message) : std::runtime_error(message), code(code) {}
  std::int32_t code;
};

inline void require(bool condition, const std::string& message) {
  if (!condition) throw Error(LIMBENCH_BAD_REQUEST, message);
}

}  // namespace limbench
