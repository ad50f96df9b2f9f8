// SLURM's programs can listen on every address, or on that of the host's name. Preloaded into them,
// this makes the latter the loopback address on any machine.

#include <stdio.h>

int gethostname(char* name, size_t size) {
  snprintf(name, size, "localhost");
  return 0;
}
