title: Speed as a user gets it
text: >-
  Whole calls of limbench.kernel on four million items, by the wall clock, beside the kernel that
  bench times. Pinned and NumPy arrays go from host memory to host memory. The kernel's own rate for
  mul is that of a chain in registers; on arrays, each product is also loaded, converted and stored.
  Every result is compared with a plain launch's, and 512 of those with GMP's.
exhibits:
  arrays:
    table: tasks
    task: ["mul, rand256", "sm2-sign, sm2", "sm2-verify, sm2"]
    caption: Each kind of array, beside the kernel alone.
