#include "calls.h"

#include <dlfcn.h>
#include <stddef.h>
#include <stdio.h>

static int fail(library* self, const char* cause) {
  snprintf(self->message, sizeof self->message, "%s", cause);
  return 1;
}

static int check(library* self, int32_t result) {
  return result == LIMBENCH_OK ? 0 : fail(self, self->table->last_error());
}

/* It is never unloaded: the CUDA runtime inside it has handlers that run at exit. */
int library_open(library* self, const char* path, const uint32_t* curve, uint64_t capacity) {
  void* handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  const limbench_table* (*variant)(void) = handle ? dlsym(handle, "limbench_variant") : NULL;
  if (!variant) return fail(self, dlerror());
  const limbench_table* table = self->table = variant();
  if (table->abi_version != LIMBENCH_ABI_VERSION ||
      table->size < offsetof(limbench_table, free_pinned) + sizeof table->free_pinned ||
      !table->compute || !table->allocate_pinned || !table->free_pinned) {
    return fail(self, "its table lacks compute or pinned memory; build it with today's limbench");
  }

  static const char* const names[PARAMETERS] = {"p", "a", "b", "gx", "gy", "n"};
  static const uint32_t widths[INPUTS] = {WORDS, WORDS, WORDS, WORDS};
  limbench_parameter parameters[PARAMETERS];
  for (int i = 0; i < PARAMETERS; ++i) {
    parameters[i] = (limbench_parameter){names[i], curve + i * WORDS, WORDS};
  }
  const limbench_request request = {.size = sizeof request,
                                    .operation = "ecdsa-recover",
                                    .parameter_count = PARAMETERS,
                                    .parameters = parameters,
                                    .input_count = INPUTS,
                                    .input_words = widths,
                                    .output_count = OUTPUTS,
                                    .output_words = widths,
                                    .capacity = capacity};
  return check(self, table->create(&request, &self->job));
}

void library_close(library* self) { self->table->destroy(self->job); }

const limbench_description* library_describe(const library* self) {
  return self->table->describe();
}

int library_allocate(library* self, uint64_t bytes, void** memory) {
  return check(self, self->table->allocate_pinned(bytes, memory));
}

void library_release(library* self, void* memory) { self->table->free_pinned(memory); }

int library_recover(library* self, uint64_t count, const uint32_t* e, const uint32_t* r,
                    const uint32_t* s, const uint32_t* v, uint32_t* x, uint32_t* y,
                    uint8_t* status) {
  const uint32_t* const inputs[INPUTS] = {e, r, s, v};
  uint32_t* const outputs[OUTPUTS] = {x, y};
  const limbench_arrays arrays = {.size = sizeof arrays,
                                  .memory = LIMBENCH_IN_HOST_MEMORY,
                                  .count = count,
                                  .inputs = inputs,
                                  .outputs = outputs,
                                  .output_status = status};
  const limbench_launch launch = {.size = sizeof launch, .chain = 1};
  return check(self, self->table->compute(self->job, NULL, &arrays, &launch));
}
