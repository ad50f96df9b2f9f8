"""Running curves on the GPUs and the CPU, whichever is ready."""
