// What the host and the three kernels hand to each other. constants.hpp has the same structs.
//
// Each .cl file is OpenCL C inside a C++ raw string, so that the library carries its kernels.
R"cl(
typedef struct { uint limb[WORDS]; } Number;

typedef struct {
  Number p, r_squared;
  uint minus_inverse;
} Modulus;

// For one work-item's channel of each base. Shenoy's work-item has 2^16 as both.
typedef struct {
  uint first, second;  // the moduli
  uint r, s, t;        // the merged constants of Table 5
  uint correction;     // -B, which alpha multiplies; for Shenoy's channel 1 / B, which gives alpha
  uint cofactor_inverse;
} Channel;

// Kernels read these from global memory. NVIDIA's compiler cannot pass a pointer to constant memory
// from a kernel's parameter on to a function.
typedef struct {
  Modulus field, order;
  Number gx, gy, half_order;      // plain; the last is 1 / 2 modulo n
  Number radix, b_times_radix;    // plain: A and b A modulo p, the ladder's form of 1 and b
  Number three, b;                // in the field's form, as are the next two
  Number doubled_x, doubled_y;    // 2 (0, y) is (doubled_x, doubled_y y)
  uint scalar_bits, kawamura_bits, kawamura_offset;
  Channel channel[CHANNELS + 1];
} Constants;

// One item, after validation.
typedef struct {
  Number scalar;          // below n
  Number x;               // in the ladder's form
  Number base_x, base_y;  // in the field's form
  uint status;
} Start;

// The xi of X and Z of k G, then of k G + G, in the second base.
typedef struct { ushort xi[4][CHANNELS]; } End;
)cl"
