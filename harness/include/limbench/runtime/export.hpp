// The ABI's table for a list of operations.
//
// An operation derives from Job, is constructed from a request, and declares
//
//   static constexpr const char* kName;
//   static constexpr std::array<limbench_kernel, ...> kKernels;
//
// Its kernels may write past the last result only to fill the last warp, as Item does for several
// lanes. One that needs more of the 32 spare rows declares
//
//   static constexpr u64 kSpareRows;
#pragma once

#include <algorithm>
#include <cstring>
#include <iterator>
#include <memory>
#include <new>
#include <span>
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
        .create = create<false>,
        .upload =
            [](limbench_job* job, void* stream, u64 count, const u32* const* columns,
               const u8* status) {
              return reported([&] { open(job).upload(stream, count, columns, status); });
            },
        .launch =
            [](limbench_job* job, void* stream, const limbench_launch* launch) {
              return reported([&] { open(job).launch(stream, whole(launch)); });
            },
        .download =
            [](limbench_job* job, void* stream, u32* const* columns, u8* status) {
              return reported([&] { open(job).download(stream, columns, status); });
            },
        .last_error = [] { return last_error_.c_str(); },
        .destroy = [](limbench_job* job) { delete reinterpret_cast<Job*>(job); },
        .create_guarded = create<true>,
        .inspect =
            [](limbench_job* job, void* stream, const u32* const* columns, const u8* status) {
              return reported([&] { open(job).inspect(stream, columns, status); });
            },
        .compute =
            [](limbench_job* job, void* stream, const limbench_arrays* arrays,
               const limbench_launch* launch) {
              constexpr bool kStaged = Traits::kDevice == kKernelDevice;
              return reported(
                  [&] { open(job).compute(stream, whole(arrays), whole(launch), kStaged); });
            },
        .allocate_pinned =
            [](u64 bytes, void** memory) {
              return reported([&] {
                require(memory != nullptr, "the pointer to the memory is NULL");
                *memory = allocate_pinned(bytes);
              });
            },
        .free_pinned = free_pinned,
    };
    return &functions;
  }

 private:
  static inline thread_local std::string last_error_;

  template <class Call>
  static i32 reported(const Call& call) {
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

  // The members that lie past the caller's size are zero.
  template <class Struct>
  static Struct whole(const Struct* given) {
    if (given == nullptr || given->size < sizeof given->size) {
      throw Error(LIMBENCH_BAD_REQUEST, "a struct is NULL or lacks its size");
    }
    Struct known{};
    const u64 size = given->size / alignof(Struct) * alignof(Struct);  // never half of a pointer
    std::memcpy(&known, given, std::min<u64>(size, sizeof known));
    return known;
  }

  static limbench_request complete(const limbench_request* given) {
    const limbench_request request = whole(given);
    require(request.operation != nullptr, "the request's operation is NULL");
    require((request.input_words || request.input_count == 0) &&
                (request.output_words || request.output_count == 0),
            "the widths of the request's columns are NULL");
    require(request.parameters || request.parameter_count == 0, "the parameters are NULL");
    for (const auto& each : std::span(request.parameters, request.parameter_count)) {
      require(each.name && (each.words || each.word_count == 0),
              "a parameter's name or words are NULL");
    }
    return request;
  }

  // Unless the operation says more, the spare groups that fill the last warp: see Item.
  template <class Operation>
  static u64 spare_rows(u64 count) {
    if constexpr (requires { Operation::kSpareRows; }) {
      static_assert(Operation::kSpareRows <= kWarpThreads, "a column has no more");
      return Operation::kSpareRows;
    } else {
      u64 together = 1;
      for (const limbench_kernel& kernel : Operation::kKernels) {
        if (kernel.lanes > 1) together = std::max<u64>(together, kWarpThreads / kernel.lanes);
      }
      return ceil_div(count, together) * together - count;
    }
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

  template <class Operation>
  static std::unique_ptr<Job> make(const limbench_request& request, bool with_guards) {
    auto guards = with_guards ? std::make_unique<Guards>() : nullptr;
    const Guards::Scope scope(guards.get());
    std::unique_ptr<Job> job(new Operation(request));
    job->complete(spare_rows<Operation>, std::move(guards));
    return job;
  }

  template <bool WithGuards>
  static i32 create(const limbench_request* given, limbench_job** job) {
    return reported([&] {
      require(job != nullptr, "the pointer to the job is NULL");
      *job = nullptr;
      const limbench_request request = complete(given);
      const std::string name = request.operation;
      std::unique_ptr<Job> made;
      ((name == Operations::kName ? void(made = make<Operations>(request, WithGuards)) : void()),
       ...);
      require(made != nullptr,
              "no operation '" + name + "' in this library, which has " + describe()->operations);
      *job = reinterpret_cast<limbench_job*>(made.release());
    });
  }
};

}  // namespace limbench
