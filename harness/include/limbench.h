/* The limbench ABI: how a program drives a variant's shared library. C99.
 *
 * A library exports one symbol, limbench_variant. A caller goes
 *
 *     create -> upload -> launch (any number of times) -> download -> destroy
 *
 * and may upload again at any point. Or it goes create -> compute -> destroy, which takes any
 * number of items, in host or in device memory, and is the faster way to results. Jobs are
 * independent; one job belongs to one thread at a time. No function throws, exits or prints.
 *
 * Numbers are unsigned, in little-endian 32-bit words. A column is one operand or result of
 * every item, item after item. Results are canonical: whatever form the variant computes in
 * stays inside it.
 *
 * An operation has a result for each item, unless it is one whose items give a single result, as
 * a sum does. That result and its status stand in row 0, and download writes no other row. It is
 * INVALID if any item is. An empty batch has no result of either kind.
 *
 * A pointer may be NULL where this file says so, or where it would point to nothing: the columns
 * of an operation that has none, or of an empty batch. Any other NULL is a LIMBENCH_BAD_REQUEST.
 *
 * Compatibility. A struct with a `size` holds there its size as its writer knew it, and only ever
 * grows at the end. So read no member that lies past that size, and take it for 0 or NULL. The
 * version changes only if an existing member changes its meaning.
 */
#ifndef LIMBENCH_H
#define LIMBENCH_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LIMBENCH_ABI_VERSION 1

/* What a call returns. After anything but LIMBENCH_OK, last_error gives the cause. */
enum {
  LIMBENCH_OK = 0,
  LIMBENCH_BAD_REQUEST = 1,     /* an operation, width, modulus or call order that it cannot take */
  LIMBENCH_NO_DEVICE = 2,       /* no GPU, or none that this build runs on */
  LIMBENCH_OUT_OF_MEMORY = 3,   /* a smaller capacity may succeed */
  LIMBENCH_FAILED = 4,          /* the device or the library failed: destroy the job */
  LIMBENCH_BROKEN_CONTRACT = 5, /* download's results came with a failed assertion; see inspect */
  LIMBENCH_UNSUPPORTED = 6      /* a valid request that the method or this machine cannot serve */
};

/* The status of one item, in either direction. Unless it is OK the item's words mean nothing. */
enum {
  LIMBENCH_ITEM_OK = 0,
  LIMBENCH_ITEM_INFINITY = 1,   /* on input, bit i says that the item's i-th point is at infinity */
  LIMBENCH_ITEM_INVALID = 0x80, /* on input, any status that has this bit */
  LIMBENCH_ITEM_UNWRITTEN = 0xA5 /* upload fills every result and status with this byte */
};

/* Where a library computes. */
enum {
  LIMBENCH_ON_CPU = 0,
  LIMBENCH_ON_CUDA = 1,     /* on the calling thread's current device */
  LIMBENCH_ON_EMULATOR = 2, /* GPU code on the host back end: right to check, wrong to time */
  LIMBENCH_ON_OPENCL = 3    /* it takes no stream, and launch returns when the work is done */
};

typedef struct limbench_description {
  uint32_t size;
  uint32_t device;        /* LIMBENCH_ON_... */
  const char* name;       /* with its knobs, as in "sos:reduction=generic" */
  const char* operations; /* separated by spaces */
  /* The internal form of x is x * 2^radix_bits mod p, in limbs of limb_bits. A checker uses
   * these to put edge patterns into the limbs that the variant really computes on. */
  uint32_t limb_bits;
  uint32_t radix_bits;
} limbench_description;

/* A number that all items share, such as the modulus "p". */
typedef struct limbench_parameter {
  const char* name;
  const uint32_t* words;
  uint32_t word_count;
} limbench_parameter;

/* With N = ceil(bits of p / 32), and operands that may be any integers of their width:
 *
 *   operation       input words   result words   result         next step of a chain
 *   add, sub, mul   N, N          N              a op b mod p   (a, b) <- (b, r)
 *   sqr             N             N              a^2 mod p      a <- r
 *   inv             N             N              1 / a mod p    a <- r + 1
 *   wide-mul        N, N          2N             a b            (a, b) <- (b, low(r) xor high(r))
 *   wide-sqr        N             2N             a^2            a <- low(r) xor high(r)
 *   exp             N, E          N              a^e mod p      none: the chain must be 1
 *   exp, without p  N, E, N       N              a^e mod m
 *
 * An item is INVALID if any step has no inverse, or if its own modulus m is even. E is at most
 * 256. An exponent of 0 gives 1, and a modulus of 1 gives 0.
 *
 * Operations on a curve y^2 = x^3 + a x + b have the parameters p, a, b, gx, gy and n, all
 * reduced, and the cofactor h, which is 1 if absent. The caller vouches that the curve has h n
 * points, and that (gx, gy) has the order n, an odd prime that does not divide h. A library takes
 * an h above 1 only if it was built for such a curve, with an n of the same length.
 * Every column has N = ceil(max(bits of p, bits of n) / 32) words, and the chain must be 1.
 *
 *   operation                  inputs           results   INVALID unless
 *   point-add                  x1, y1, x2, y2   rx, ry
 *   point-mul                  k, x, y          rx, ry
 *   base-mul                   k                rx, ry
 *   ecdh                       d, x, y          z         0 < d < n, and the point is finite
 *   ecdsa-sign                 d, k, e          r, s      0 < d, k, r, s < n
 *   sm2-sign                   d, k, e          r, s      the same, d < n - 1, and r + k != n
 *   ecdsa-verify, sm2-verify   x, y, e, r, s    none      the key is finite, and it signed e
 *   ecdsa-recover              e, r, s, v       x, y      0 < r, s < n, R exists, the key is finite
 *   schnorr-verify             x, e, r, s       none      s < n, P exists, and s G - e P is R
 *   decompress                 x, parity        y         the parity is 0 or 1, the point exists
 *
 * A finite input point must have coordinates below p and be a multiple of G = (gx, gy), or its item
 * is INVALID. So must one that is given by its abscissa. In ecdsa-recover, R has the abscissa
 * r + n floor(v / 2), and a y of v's parity. In schnorr-verify (BIP 340), P and R have the
 * abscissas x and r, and even y. The digest or challenge e, and k in point-mul and base-mul, count
 * modulo n.
 *
 * The operation ecm is stage 1 of the elliptic curve method on a x^2 + y^2 = 1 + d x^2 y^2 modulo
 * p, or without that parameter modulo each item's own m. Every column has N words, and the chain
 * must be 1. It multiplies (x, y) by lcm(1..b1) / lcm(1..done), for the parameters b1 < 2^32 and
 * done < b1, which is 1 if absent. They may lie at most 2^28 apart.
 *
 *   operation        inputs          results       INVALID unless
 *   ecm              d, x, y, a      gcd, rx, ry   the point is on the curve
 *   ecm, without p   d, x, y, a, m   gcd, rx, ry   the same, and m is odd and at least 3
 *
 * For the product (X : Y : Z), gcd is that of X and the modulus. (rx, ry) is the affine point, or
 * (0, 0) if Z has no inverse. The power of two is applied first. Modulo a prime where that leaves a
 * point of even order, an addition may meet an exception of its law, and which ones do is the
 * variant's affair. Such a prime divides gcd, and there is no affine point.
 *
 * The operation ecm-stage2 takes the same inputs, INVALID in the same cases, and gives gcd and
 * product. Its parameters are done, b2 and giant, with 1 <= done < b2 < 2^48, at most 2^28 apart.
 * giant is 6, 30, 210 or 2310. Each prime q with done < q <= b2 is k giant + j or k giant - j for
 * the nearest k, or the lower of two. product is that of y(k giant P) - y(j P) over the different
 * pairs (k, j), for the point P = (x, y), and gcd is that of product and the modulus. So a prime
 * modulo which P has such an order q divides gcd. Modulo a prime where the curve is singular, or
 * where the order of P divides 4 j for an odd j up to giant / 2, or 4 k giant for k = 1 or any
 * k > 0 in the range, a step may be undefined. That prime may then divide gcd too, and product may
 * be 0.
 *
 * The operation ecm-curves takes k, of 2 words, and without p also m, which must be odd and at
 * least 3. It gives gcd, d, x, y, a and sigma, of N words each: Suyama's curve with a = -1 for the
 * multiple 2^63 + k of the point that harness/operations/ecm/suyama.py names, with gcd = 1. If an
 * inversion fails, gcd is the divisor of the modulus that it met, and the other results are 0. */
typedef struct limbench_request {
  uint32_t size;
  uint32_t parameter_count;
  const char* operation;
  const limbench_parameter* parameters;
  uint32_t input_count;
  uint32_t output_count;
  const uint32_t* input_words; /* the width of each input column */
  const uint32_t* output_words;
  uint64_t capacity; /* the most items that one upload will bring */
} limbench_request;

typedef struct limbench_launch {
  uint32_t size;
  uint32_t chain;         /* dependent steps for each item, from 1; the last one is the result */
  uint32_t block_threads; /* a multiple of 32, or 0 for the variant's choice */
  uint32_t blocks_per_sm; /* a cap on occupancy, or 0 for none */
} limbench_launch;

typedef struct limbench_kernel {
  uint32_t size;
  uint32_t lanes;             /* threads that share one item */
  uint32_t max_block_threads; /* 0 if the launch shape means nothing to it */
  uint32_t steps_per_loop;    /* steps of the chain in one trip of its loop; 0 without a chain */
  const char* symbol;         /* text that is in this kernel's mangled name and in no other's */
  uint64_t table_bytes;       /* what a job precomputes for all its items, at most */
  uint64_t scratch_bytes;     /* what a job needs for each item, beyond its columns */
  /* For the bound model, which counts the resident warps. Each may be 0. */
  uint32_t block_grain;            /* a launch rounds its block's threads up to a multiple */
  uint32_t shared_bytes_per_block; /* dynamic shared memory, beside that for each thread */
  uint32_t shared_bytes_per_thread;
} limbench_kernel;

/* Where a caller's arrays lie. Unless the library is ON_CUDA, both are the host's memory. */
enum {
  LIMBENCH_IN_HOST_MEMORY = 0, /* pinned memory is fastest */
  LIMBENCH_IN_DEVICE_MEMORY = 1
};

/* The items of `compute`, and room for their results. No result may overlap an input. The struct
 * and its two lists of pointers are always in host memory. */
typedef struct limbench_arrays {
  uint32_t size;
  uint32_t memory; /* LIMBENCH_IN_... */
  uint64_t count;
  const uint32_t* const* inputs;
  /* May be NULL: all are OK. In device memory, no other bit may go with INVALID. */
  const uint8_t* input_status;
  uint32_t* const* outputs;
  uint8_t* output_status;
} limbench_arrays;

typedef struct limbench_job limbench_job;

/* A stream is the address that the device's own API uses for one. NULL is the job's own stream. */
typedef struct limbench_table {
  uint32_t abi_version;
  uint32_t size;

  /* Neither needs a device. Both return static data; kernel_info returns NULL past the last
   * kernel of the operation. Kernel 0 does the bulk of the work. */
  const limbench_description* (*describe)(void);
  const limbench_kernel* (*kernel_info)(const char* operation, uint32_t index);

  /* Keeps no pointer into the request. */
  int32_t (*create)(const limbench_request* request, limbench_job** job);

  /* Replaces the job's items and poisons its results. status may be NULL: all are OK. An item
   * that comes in INVALID goes out INVALID. The caller's memory is free again on return. */
  int32_t (*upload)(limbench_job* job, void* stream, uint64_t count, const uint32_t* const* columns,
                    const uint8_t* status);

  /* Computes every result from the uploaded items, which it leaves as they are. It may return
   * before the work is done. The results do not depend on the launch shape. */
  int32_t (*launch)(limbench_job* job, void* stream, const limbench_launch* launch);

  /* Waits for the stream, and copies out the results and status of all uploaded items. */
  int32_t (*download)(limbench_job* job, void* stream, uint32_t* const* columns, uint8_t* status);

  /* The cause of this thread's last failure, valid until its next call. Never NULL. */
  const char* (*last_error)(void);

  /* Takes NULL too. */
  void (*destroy)(limbench_job* job);

  /* For a checker. A library may lack both: they are then NULL, or lie past its table's size.
   *
   * create_guarded is create, with guard bytes around all the memory that the job allocates and in
   * the rows that a batch leaves unused. inspect takes again what the last upload took, waits for
   * the stream, and returns LIMBENCH_BROKEN_CONTRACT if a guard or an uploaded item has changed. */
  int32_t (*create_guarded)(const limbench_request* request, limbench_job** job);
  int32_t (*inspect)(limbench_job* job, void* stream, const uint32_t* const* columns,
                     const uint8_t* status);

  /* A library may lack these three as well.
   *
   * compute does the work of upload, launch and download, and leaves the job with no uploaded
   * items. It takes more items than the job's capacity in pieces of that size, unless they give a
   * single result. From host memory, the copies of one piece overlap the kernels of another, and it
   * returns when the results are there. In device memory it only queues the work on the stream, or
   * without a stream waits for it. CUDA's default stream is cudaStreamLegacy. */
  int32_t (*compute)(limbench_job* job, void* stream, const limbench_arrays* arrays,
                     const limbench_launch* launch);
  /* Pinned host memory, for a caller that has no CUDA runtime of its own. Any library can use it.
   */
  int32_t (*allocate_pinned)(uint64_t bytes, void** memory);
  void (*free_pinned)(void* memory);
} limbench_table;

#if defined(__GNUC__)
__attribute__((visibility("default")))
#endif
const limbench_table* limbench_variant(void);

#ifdef __cplusplus
}
#endif

#endif
