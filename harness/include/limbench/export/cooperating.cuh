// The team of a design that needs a whole warp or block. It refuses a launch that does not suit it.
#pragma once

#include <cstdio>

#include "limbench/export/team.cuh"
#include "limbench/lanes.cuh"

namespace limbench::exported {

// Ends the kernel or the program, where going on would give wrong results. A block's team cannot
// say why: any call in its kernel would make the matrix products wait for one another.
template <Needs kNeeds>
LIMBENCH_DEVICE void insist(bool condition, [[maybe_unused]] const char* rule) {
  if (condition) return;
#ifdef __CUDA_ARCH__
  if constexpr (kNeeds == Needs::whole_warp) printf("limbench export: %s\n", rule);
  __trap();
#else
  host::violate(rule);
#endif
}

template <class Field, class = void>
inline constexpr int kMostThreads = 1024;
template <class Field>
inline constexpr int kMostThreads<Field, std::void_t<decltype(Field::kMaxBlockThreads)>> =
    Field::kMaxBlockThreads;

template <class Field, Needs kNeeds>
struct BlockShape {
  static constexpr int kMaxBlockThreads = kMostThreads<Field>;
  static constexpr int kSharedBytesPerBlock = 0, kSharedBytesPerThread = 0;
};
template <class Field>
struct BlockShape<Field, Needs::whole_block> : Field::Block {};

template <class Design, Needs kNeeds>
class Team {
  using Field = typename Design::Field;
  using Shape = BlockShape<Field, kNeeds>;

 public:
  // Hopper starts a matrix product in four warps together.
  static constexpr int block_multiple = kNeeds == Needs::whole_block ? 128 : kWarpThreads;
  static constexpr int max_block_threads = Shape::kMaxBlockThreads;

  // Of dynamic shared memory. The team takes its start.
  LIMBENCH_ANYWHERE static constexpr unsigned shared_bytes(unsigned threads) {
    return Shape::kSharedBytesPerBlock + Shape::kSharedBytesPerThread * threads;
  }

  // Calls body(team) in each of 32 emulated threads, which take turns on the calling one.
  template <class Body>
  static void on_host(const Body& body) {
    host::Block(kWarpThreads, shared_bytes(kWarpThreads)).run(0, [&] { body(Team{}); });
  }

  LIMBENCH_DEVICE Team() : field_((check_launch(), field_of<Design>())), mark_(shared_mark()) {}
  Team(const Team&) = delete;

  template <bool Implied = false>
  LIMBENCH_DEVICE static Team implied() {
    static_assert(Implied,
                  "this design needs a whole warp or block: start the kernel with "
                  "`const NAME::team team;`, and write NAME::load(words, team)");
    return {};
  }

  LIMBENCH_DEVICE const Field& field() const { return field_; }

  // The canonical value, whole in every lane.
  LIMBENCH_DEVICE Limbs<Design::kWords> plain(const typename Field::Element& x) const {
    insist<kNeeds>(mark_ == shared_mark(),
                   "nothing else may use the start of dynamic shared memory");
    Limbs<Design::kWords> value{};
    field_.store(value.limb, x);
    if constexpr (Field::kLanes > 1) {
#pragma unroll 1
      for (int i = 0; i < Design::kWords; ++i) value[i] = Lanes<Field::kLanes>::merge(value[i]);
    }
    return value;
  }

 private:
  LIMBENCH_DEVICE static void check_launch() {
#ifdef __CUDA_ARCH__
    insist<kNeeds>(
        blockDim.x % block_multiple == 0 && blockDim.x <= max_block_threads &&
            blockDim.y * blockDim.z == 1,
        "a block has one dimension, a multiple of team::block_multiple threads, and at most "
        "team::max_block_threads");
    u32 given;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(given));
    insist<kNeeds>(given >= shared_bytes(blockDim.x), "a launch needs team::shared_bytes(threads)");
    insist<kNeeds>(kNeeds == Needs::whole_block ? __syncthreads_count(true) == blockDim.x
                                                : ptx::ballot(true) == ptx::kWholeWarp,
                   "no thread of a team may leave early");
#else
    insist<kNeeds>(host::Block::current != nullptr, "host code gets its team from team::on_host");
#endif
  }

  // A constant that the field keeps there. Another export's team would overwrite it.
  LIMBENCH_DEVICE static u32 shared_mark() {
    return Shape::kSharedBytesPerBlock > 0 ? *static_cast<const u32*>(ptx::shared_memory()) : 0;
  }

  Field field_;
  u32 mark_;
};

template <class Design, Needs kNeeds>
class Member {
 public:
  LIMBENCH_DEVICE explicit Member(const Team<Design, kNeeds>& team) : team_(&team) {}
  LIMBENCH_DEVICE const Team<Design, kNeeds>& its_team() const { return *team_; }

 private:
  const Team<Design, kNeeds>* team_;
};

}  // namespace limbench::exported
