// The ABI's table for a list of operations.
//
// An operation derives from Job, is constructed from a request, and declares
//
//   static constexpr const char* kName;
//   static constexpr std::array<limbench_kernel, ...> kKernels;
#pragma once

#include <cstddef>
#include <iterator>
#include <new>
#include <string>
#include <string_view>

#include "limbench/runtime/job.cuh"

namespace limbench {

// Traits has kDevice, kLimbBits and kRadixBits, as limbench_description defines them.
template <class Config, class Traits, class... Operations>
class Exported {
 public:
  static const limbench_table* table() {
    static const limbench_table functions = {
        .abi_version = LIMBENCH_ABI_VERSION,
        .size = sizeof(limbench_table),
        .describe = describe,
        .kernel_info = find_kernel,
        .create = create,
        .upload =
            [](limbench_job* job, void* stream, u64 count, const u32* const* columns,
               const u8* status) {
              return guarded([&] { open(job).upload(stream, count, columns, status); });
            },
        .launch =
            [](limbench_job* job, void* stream, const limbench_launch* launch) {
              return guarded([&] { open(job).launch(stream, whole(launch)); });
            },
        .download =
            [](limbench_job* job, void* stream, u32* const* columns, u8* status) {
              return guarded([&] { open(job).download(stream, columns, status); });
            },
        .last_error = [] { return last_error_.c_str(); },
        .destroy = [](limbench_job* job) { delete reinterpret_cast<Job*>(job); },
    };
    return &functions;
  }

 private:
  static inline thread_local std::string last_error_;

  template <class Call>
  static i32 guarded(const Call& call) {
    try {
      call();
      return LIMBENCH_OK;
    } catch (const Error& error) {
      last_error_ = error.what();
      return error.code;
    } catch (const std::bad_alloc&) {
      last_error_ = "out of memory";
      return LIMBENCH_OUT_OF_MEMORY;
    } catch (const std::exception& error) {
      last_error_ = error.what();
      return LIMBENCH_FAILED;
    }
  }

  static Job& open(limbench_job* job) {
    require(job != nullptr, "the job is NULL");
    return *reinterpret_cast<Job*>(job);
  }

  // Version 1 defines every member that is read here, so no valid caller's struct is smaller.
  // If a struct grows, this must go on admitting the size that it has in version 1.
  template <class Struct>
  static const Struct& whole(const Struct* given) {
    require(given != nullptr && given->size >= sizeof(Struct),
            "a struct is NULL or lacks its size");
    return *given;
  }

  static const limbench_description* describe() {
    static const std::string operations = ((" " + std::string(Operations::kName)) + ...).substr(1);
    static const limbench_description description = {
        sizeof(limbench_description), Traits::kDevice,   Config::kName,
        operations.c_str(),           Traits::kLimbBits, Traits::kRadixBits};
    return &description;
  }

  static const limbench_kernel* find_kernel(const char* operation, u32 index) {
    const std::string_view name = operation ? operation : "";
    const limbench_kernel* found = nullptr;
    ((name == Operations::kName && index < std::size(Operations::kKernels)
          ? found = &Operations::kKernels[index]
          : nullptr),
     ...);
    return found;
  }

  static i32 create(const limbench_request* request, limbench_job** job) {
    *job = nullptr;
    return guarded([&] {
      const std::string name = whole(request).operation ? request->operation : "";
      Job* made = nullptr;
      ((name == Operations::kName ? made = new Operations(*request) : nullptr), ...);
      require(made != nullptr,
              "no operation '" + name + "' in this library, which has " + describe()->operations);
      *job = reinterpret_cast<limbench_job*>(made);
    });
  }
};

}  // namespace limbench
