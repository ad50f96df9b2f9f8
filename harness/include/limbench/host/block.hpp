// Runs the threads of one block as fibers, so that they can meet at shuffles and barriers.
//
// Fibers start through ucontext but switch through _setjmp, which spares two system calls on
// each of the millions of switches in an exponentiation. Hence the build's -U_FORTIFY_SOURCE: a
// fortified _longjmp refuses to change stacks.
#pragma once

#include <setjmp.h>
#include <ucontext.h>

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "limbench/host/thread_state.hpp"

namespace limbench::host {

class Block {
 public:
  using WarpValues = std::array<std::uint32_t, 32>;

  Block(std::uint32_t threads, std::size_t shared_bytes)
      : fibers_(threads),
        warps_(threads / 32),
        stacks_(new std::byte[threads * kStackBytes]),
        shared_(shared_bytes / sizeof(Piece) + 1) {}

  // The block whose threads are running. Kernels that never cooperate run without one.
  static inline constinit thread_local Block* current = nullptr;

  void run(std::uint64_t index, const std::function<void()>& body) {
    current = this;
    body_ = &body;
    start_fibers(index);
    for (progress_ = true; progress_ && alive_ > 0;) {
      progress_ = false;
      for (Fiber& fiber : fibers_) {
        if (!fiber.done) resume(fiber);
      }
    }
    if (alive_ > 0) violate("every thread of a warp or block reaches its shuffles and barriers");
    current = nullptr;
  }

  // Posts a value, waits for the whole warp, and returns what each lane posted. Two buffers
  // take turns, since a fast lane may post again before a slow one has read.
  const WarpValues& exchange(std::uint32_t value) {
    Warp& warp = warps_[running.thread / 32];
    WarpValues& values = warp.values[warp.meeting.round % 2];
    values[running.thread % 32] = value;
    meet(warp.meeting, 32);
    return values;
  }

  void barrier() { meet(barrier_, fibers_.size()); }

  void* shared() { return shared_.data(); }

 private:
  static constexpr std::size_t kStackBytes = 256 * 1024;

  // Of shared memory. In an export nvcc reads this file, and 13.0 crashes on a vector of
  // max_align_t.
  struct alignas(16) Piece {
    std::byte bytes[32];
  };
  struct Fiber {
    jmp_buf paused;
    ThreadState state;
    bool started, done;
  };
  struct Meeting {
    std::size_t arrived = 0;
    std::uint32_t round = 0;
  };
  struct Warp {
    Meeting meeting;
    WarpValues values[2];
  };

  void start_fibers(std::uint64_t index) {
    alive_ = static_cast<std::uint32_t>(fibers_.size());
    for (std::uint32_t thread = 0; thread < alive_; ++thread) {
      fibers_[thread].state = {.block = index, .block_threads = alive_, .thread = thread};
      fibers_[thread].started = fibers_[thread].done = false;
    }
    barrier_ = {};
    for (Warp& warp : warps_) warp.meeting = {};
    // A GPU hands out shared memory uncleared.
    auto* bytes = static_cast<std::byte*>(shared());
    std::fill(bytes, bytes + shared_.size() * sizeof(Piece), std::byte{0xA5});
  }

  [[gnu::noinline]] void resume(Fiber& fiber) {
    running = fiber.state;
    if (_setjmp(scheduler_) != 0) return;
    if (fiber.started) _longjmp(fiber.paused, 1);
    fiber.started = true;
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = stacks_.get() + running.thread * kStackBytes;
    context.uc_stack.ss_size = kStackBytes;
    context.uc_link = nullptr;
    makecontext(&context, enter, 0);
    setcontext(&context);
  }

  static void enter() {
    Block& block = *current;
    (*block.body_)();
    block.fibers_[running.thread].done = block.progress_ = true;
    --block.alive_;
    _longjmp(block.scheduler_, 1);
  }

  [[gnu::noinline]] void pause() {
    Fiber& fiber = fibers_[running.thread];
    fiber.state = running;
    if (_setjmp(fiber.paused) == 0) _longjmp(scheduler_, 1);
  }

  void meet(Meeting& meeting, std::size_t members) {
    const std::uint32_t round = meeting.round;
    progress_ = true;
    if (++meeting.arrived == members) meeting = {.arrived = 0, .round = round + 1};
    while (meeting.round == round) pause();
  }

  std::vector<Fiber> fibers_;
  std::vector<Warp> warps_;
  std::unique_ptr<std::byte[]> stacks_;
  std::vector<Piece> shared_;
  const std::function<void()>* body_ = nullptr;
  jmp_buf scheduler_;
  Meeting barrier_;
  std::uint32_t alive_ = 0;
  bool progress_ = false;
};

}  // namespace limbench::host
