// The mock driver, and as much more as timing calls, for a library that computes on the CPU.
//
// An event is the time at which it was recorded. The sensors never change.

#include <time.h>

#include "driver.c"

enum { kPowerCap = 4 };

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

SUCCEEDS(cuDevicePrimaryCtxRetain, (void), )
SUCCEEDS(cuCtxSetCurrent, (void), )
SUCCEEDS(cuCtxSynchronize, (void), )
SUCCEEDS(cuStreamCreate, (void** stream), *stream = malloc(1))
SUCCEEDS(cuEventCreate, (double** event), *event = malloc(sizeof **event))
SUCCEEDS(cuEventRecord, (double* event), *event = milliseconds())
SUCCEEDS(cuEventSynchronize, (void), )
SUCCEEDS(cuEventElapsedTime, (float* span, double* start, double* stop), *span = *stop - *start)

SUCCEEDS(nvmlSystemGetDriverVersion, (char* version), strcpy(version, "1.2"))
SUCCEEDS(nvmlDeviceGetClockInfo, (void* device, int clock, unsigned* mhz), *mhz = 1500)
SUCCEEDS(nvmlDeviceGetPowerUsage, (void* device, unsigned* milliwatts), *milliwatts = 300000)
SUCCEEDS(nvmlDeviceGetCurrentClocksThrottleReasons, (void* device, long* bits), *bits = kPowerCap)
