// Keeping an array, or as much of its end as fits, in the part of the L2 cache that can be set
// aside: the paper's section 3.3.
#pragma once

#include <algorithm>
#include <mutex>

#include "limbench/runtime/launch.cuh"

namespace limbench::affine {

#ifdef __CUDACC__

// It holds for what is queued on the stream while it lives. The setting is the whole device's, so
// one lives at a time, and at its end it waits for the stream and puts everything back. It is only
// a hint: where the GPU has no such cache or will not lend it, the kernels run without.
class Persistence {
 public:
  Persistence(Stream stream, void* array, u64 bytes) : alone_(lock_), stream_(stream.cuda()) {
    const u64 kept = std::min<u64>({bytes, limit(cudaDevAttrL2CacheSize) / kShare,
                                    limit(cudaDevAttrMaxPersistingL2CacheSize),
                                    limit(cudaDevAttrMaxAccessPolicyWindowSize)});
    granted_ = kept > 0 && done(cudaDeviceGetLimit(&former_limit_, kLimit)) &&
               done(cudaStreamGetAttribute(stream_, kPolicy, &former_policy_)) &&
               done(cudaDeviceSetLimit(kLimit, std::max<u64>(kept, former_limit_)));
    if (!granted_) return;
    cudaStreamAttrValue policy{};
    policy.accessPolicyWindow = {static_cast<u8*>(array) + bytes - kept, kept, 1,
                                 cudaAccessPropertyPersisting, cudaAccessPropertyNormal};
    done(cudaStreamSetAttribute(stream_, kPolicy, &policy));
  }

  ~Persistence() {
    if (!granted_) return;
    done(cudaStreamSetAttribute(stream_, kPolicy, &former_policy_));
    done(cudaStreamSynchronize(stream_));  // a kernel's failure lasts, and the download reports it
    done(cudaCtxResetPersistingL2Cache());
    done(cudaDeviceSetLimit(kLimit, former_limit_));
  }

 private:
  // The points stream through the rest of the cache, and are slowed if they are left too little.
  static constexpr u64 kShare = 4;
  static constexpr cudaLimit kLimit = cudaLimitPersistingL2CacheSize;
  static constexpr cudaStreamAttrID kPolicy = cudaStreamAttributeAccessPolicyWindow;

  static u64 limit(cudaDeviceAttr attribute) { return device_attribute(attribute); }

  static bool done(cudaError_t result) {
    if (result != cudaSuccess) cudaGetLastError();  // or the next launch would report it
    return result == cudaSuccess;
  }

  static inline std::mutex lock_;
  std::scoped_lock<std::mutex> alone_;
  cudaStream_t stream_;
  bool granted_;
  size_t former_limit_ = 0;
  cudaStreamAttrValue former_policy_{};
};

#else

struct Persistence {
  Persistence(Stream, void*, u64) {}
};

#endif

}  // namespace limbench::affine
