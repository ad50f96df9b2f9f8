/* Go cannot call through a C function pointer, so these do. */
#include "limbench.h"

enum { WORDS = 8, INPUTS = 4, OUTPUTS = 2, PARAMETERS = 6, MESSAGE_BYTES = 512 };

typedef struct {
  const limbench_table* table;
  limbench_job* job;
  /* The cause of a failure. last_error is a thread's own, and a goroutine changes threads. */
  char message[MESSAGE_BYTES];
} library;

/* Each that returns an int returns 0 on success. */

/* `curve` is p, a, b, gx, gy and n, one after another. */
int library_open(library* self, const char* path, const uint32_t* curve, uint64_t capacity);
void library_close(library* self);
const limbench_description* library_describe(const library* self);

int library_allocate(library* self, uint64_t bytes, void** memory);
void library_release(library* self, void* memory);

int library_recover(library* self, uint64_t count, const uint32_t* e, const uint32_t* r,
                    const uint32_t* s, const uint32_t* v, uint32_t* x, uint32_t* y,
                    uint8_t* status);
