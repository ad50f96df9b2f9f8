// The mock driver, and as much more as timing calls, for a library that computes on the CPU.
//
// An event is the time at which it was recorded. The sensors never change.
// In exclusive-process mode, a context is a lock on the file that MOCK_CONTEXT names.

#include <fcntl.h>
#include <sys/file.h>
#include <time.h>

#include "driver.c"

enum { kPowerCap = 4, kNotSupported = 3, kUnavailable = 46, kPowerInstant = 186 };

#define SUCCEEDS(function, parameters, effect) \
  int function parameters {                    \
    effect;                                    \
    return 0;                                  \
  }

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int cuDevicePrimaryCtxRetain(void) {
  if (setting("MOCK_COMPUTE_MODE", 0) == 0) return 0;
  const int file = open(getenv("MOCK_CONTEXT"), O_CREAT | O_RDONLY, 0600);
  return flock(file, LOCK_EX | LOCK_NB) == 0 ? 0 : kUnavailable;
}

SUCCEEDS(cuCtxSetCurrent, (void), )
SUCCEEDS(cuCtxSynchronize, (void), )
SUCCEEDS(cuProfilerStart, (void), )
SUCCEEDS(cuProfilerStop, (void), )
SUCCEEDS(cuStreamCreate, (void** stream), *stream = malloc(1))
SUCCEEDS(cuEventCreate, (double** event), *event = malloc(sizeof **event))
SUCCEEDS(cuEventRecord, (double* event), *event = milliseconds())
SUCCEEDS(cuEventSynchronize, (void), )
SUCCEEDS(cuEventElapsedTime, (float* span, double* start, double* stop), *span = *stop - *start)

SUCCEEDS(nvmlSystemGetDriverVersion, (char* version), strcpy(version, "1.2"))
SUCCEEDS(nvmlDeviceGetClockInfo, (void* device, int clock, unsigned* mhz), *mhz = 1500)
SUCCEEDS(nvmlDeviceGetPowerUsage, (void* device, unsigned* milliwatts), *milliwatts = 150000)
SUCCEEDS(nvmlDeviceGetCurrentClocksThrottleReasons, (void* device, long* bits), *bits = kPowerCap)

typedef struct {
  unsigned id, scope;
  long long timestamp, latency;
  int type, result;
  unsigned long long value;
} Field;

// Twice the average above. MOCK_POWER_INSTANT=0 is a driver from before that field.
int nvmlDeviceGetFieldValues(void* device, int count, Field* field) {
  const int known = field->id == kPowerInstant && setting("MOCK_POWER_INSTANT", 1);
  field->result = known ? 0 : kNotSupported;
  field->value = 300000;
  return 0;
}
