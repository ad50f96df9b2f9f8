// Sums that skip their carries and their reduction, in a field that allows it.
//
// An element has weight 1, and a loose sum the total weight of its terms. A field with loose sums
// declares kMaxWeight. Its mul and sqr then take operands whose weights multiply to at most that,
// its add and sub those whose weights sum to at most that, and select any. No other function takes
// a loose sum.
#pragma once

#include "limbench/platform.cuh"

namespace limbench {

// For a formula that needs weights up to MaxWeight. In any other field these are add and sub.
template <class F, int MaxWeight>
struct Loose {
  using Element = typename F::Element;
  static constexpr bool kAllowed = requires { requires F::kMaxWeight >= MaxWeight; };

  const F& field;

  LIMBENCH_DEVICE Element add(const Element& a, const Element& b) const {
    if constexpr (kAllowed) {
      return field.loose_add(a, b);
    } else {
      return field.add(a, b);
    }
  }

  LIMBENCH_DEVICE Element sub(const Element& a, const Element& b) const {
    if constexpr (kAllowed) {
      return field.loose_sub(a, b);
    } else {
      return field.sub(a, b);
    }
  }
};

}  // namespace limbench
