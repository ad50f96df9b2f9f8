// Copies within host memory, by several threads. One thread moves a fifth of what PCIe can.
//
// These are POSIX threads, since every library would wait for the compiler to read <thread>.
#pragma once

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "limbench/platform.cuh"

namespace limbench {

class Copiers {
 public:
  // Starts as many threads as so many bytes in all are worth. The caller's is one more.
  explicit Copiers(u64 bytes) {
    sem_init(&begun_, 0, 0);
    sem_init(&ended_, 0, 0);
    cpu_set_t cores;
    if (bytes < kBytesPerThread || sched_getaffinity(0, sizeof cores, &cores) != 0) return;
    const u64 wanted =
        std::min<u64>({bytes / kBytesPerThread, kMaxThreads, CPU_COUNT(&cores) - 1u});
    threads_.reserve(wanted);
    for (pthread_t thread; threads_.size() < wanted; threads_.push_back(thread)) {
      if (pthread_create(&thread, nullptr, serve, this) != 0) break;
    }
  }
  Copiers(const Copiers&) = delete;
  ~Copiers() {
    chunks_.clear();  // which tells them to leave
    for (u64 i = 0; i < threads_.size(); ++i) sem_post(&begun_);
    for (const pthread_t thread : threads_) pthread_join(thread, nullptr);
    sem_destroy(&begun_);
    sem_destroy(&ended_);
  }

  void add(u8* target, const u8* source, u64 bytes) {
    for (u64 at = 0; at < bytes; at += kChunkBytes) {
      chunks_.push_back({target + at, source + at, std::min(kChunkBytes, bytes - at)});
    }
  }

  // Makes the copies that were added.
  void finish() {
    if (chunks_.empty()) return;
    next_ = 0;
    for (u64 i = 0; i < threads_.size(); ++i) sem_post(&begun_);
    copy_chunks();
    for (u64 i = 0; i < threads_.size(); ++i) await(ended_);
    chunks_.clear();
  }

 private:
  static constexpr u64 kChunkBytes = 1 << 19, kBytesPerThread = 4 << 20, kMaxThreads = 11;

  struct Chunk {
    u8* target;
    const u8* source;
    u64 bytes;
  };

  static void await(sem_t& semaphore) {
    while (sem_wait(&semaphore) != 0) continue;  // a signal came
  }

  static void* serve(void* copiers) {
    auto& self = *static_cast<Copiers*>(copiers);
    for (await(self.begun_); !self.chunks_.empty(); await(self.begun_)) {
      self.copy_chunks();
      sem_post(&self.ended_);
    }
    return nullptr;
  }

  void copy_chunks() {
    for (u64 i; (i = __atomic_fetch_add(&next_, 1, __ATOMIC_RELAXED)) < chunks_.size();) {
      std::memcpy(chunks_[i].target, chunks_[i].source, chunks_[i].bytes);
    }
  }

  std::vector<Chunk> chunks_;
  u64 next_ = 0;
  sem_t begun_, ended_;
  std::vector<pthread_t> threads_;
};

}  // namespace limbench
