title: Files and lists
text: >-
  The command eval is timed from its start to its exit, with its library already built and its input
  in the page cache. A file repeats 500 distinct rows, in hexadecimal. The function evaluate is timed after a first
  call. Products are modulo P-256, and every result is compared with Python's.
exhibits:
  evaluate:
    table: tasks
    task: ["sm2-verify, from CSV", "mul, from CSV", "mul, on a list", "mul, one row"]
    caption: eval and evaluate, beside the same work in plain Python.
