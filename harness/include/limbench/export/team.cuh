// A team: the threads that make a field's calls together, and the field that they have set up.
#pragma once

#include "limbench/limbs.cuh"

namespace limbench::exported {

enum class Needs { one_thread, whole_warp, whole_block };

// A design on floating point relies on the order of its sums, and on subnormal numbers. Any library
// of the program may have turned those off.
inline void require_exact_floats() {
#ifndef __FAST_MATH__
  const volatile double least = std::bit_cast<double>(u64{1});
  if (std::bit_cast<u64>(least + least) == 2) return;
#endif
  host::violate("in host code this design needs exact floating point, so no -ffast-math or -Ofast");
}

// Outside any function, since device code may not even name a `prepare` that is the host's.
template <class Design>
inline constexpr auto kPrepared = Design::Field::prepare(Design::modulus());

template <class Design>
LIMBENCH_DEVICE typename Design::Field field_of() {
#ifndef __CUDA_ARCH__
  if constexpr (Design::kFloating) require_exact_floats();
#endif
  static constexpr auto kConstants = kPrepared<Design>;
  return typename Design::Field(kConstants);
}

// Both are specialised for one thread here, and are defined for more in cooperating.cuh.
template <class Design, Needs kNeeds>
class Team;
// The part of a number that knows its team.
template <class Design, Needs kNeeds>
class Member;

template <class Design>
class Team<Design, Needs::one_thread> {
 public:
  static constexpr int block_multiple = 1, max_block_threads = 1024;
  LIMBENCH_ANYWHERE static constexpr unsigned shared_bytes(unsigned /* threads */) { return 0; }

  template <class Body>
  static void on_host(const Body& body) {
    body(Team{});
  }

  LIMBENCH_DEVICE static Team implied() { return {}; }
  LIMBENCH_DEVICE static typename Design::Field field() { return field_of<Design>(); }

  LIMBENCH_DEVICE static Limbs<Design::kWords> plain(const typename Design::Field::Element& x) {
    Limbs<Design::kWords> value;
    field().store(value.limb, x);
    return value;
  }
};

template <class Design>
class Member<Design, Needs::one_thread> {
 public:
  Member() = default;
  LIMBENCH_DEVICE explicit Member(const Team<Design, Needs::one_thread>&) {}
  LIMBENCH_DEVICE static Team<Design, Needs::one_thread> its_team() { return {}; }
};

}  // namespace limbench::exported
