title: A product in the user's own kernel
text: >-
  The program in examples/export runs dependent chains of products on an exported header. It takes as
  many items and steps as the benchmark's kernel for the same design, in blocks of the same size, and
  checks every result. The instructions are those of one product in one thread.
exhibits:
  export:
    table: tasks
    way: ["the benchmark", "an export, in examples/export"]
    columns: [instructions]
    caption: Each export, beside the benchmark of its design.
