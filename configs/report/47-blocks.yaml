title: Blocks of signed transactions
citation: Xiong et al. 2025, section 5.5
text: >-
  The paper's last experiment puts its GPU signatures into the blockchain FISCO-BCOS. The next section
  has a whole node; this one times the signatures alone, without consensus or hashing. A C program
  that uses only the ABI takes a block from pageable host memory to a verdict for each transaction.
  Each has its own key, one in 500 is forged, and every verdict is checked. A block goes to the GPU
  whole, or in pieces among four threads, whose copies overlap each other's kernels.
exhibits:
  block-throughput:
    figure: blocks
    y: ops_per_s
    caption: Transactions verified in a second, against the size of the block. gmp has every core.
  block-latency:
    figure: blocks
    y: latency_s
    caption: The time from a block in host memory to its last verdict.
  blocks:
    table: blocks
    caption: Each block's latency and throughput, beside the CPU baseline on the smaller blocks.
