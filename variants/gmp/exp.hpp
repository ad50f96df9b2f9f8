// Modular exponentiation by GMP's own functions.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <type_traits>
#include <vector>

#include "limbench/runtime/request.hpp"
#include "number.hpp"
#include "threads.hpp"

namespace limbench::gmp {

inline constexpr int kMaxExponentWords = 256;
using Exponent = Number<limbs_for(kMaxExponentWords)>;

// Each method takes any base and any odd modulus. It keeps its memory from one item to the next.

// mpz_powm: a sliding window, which skips the exponent's zeros.
template <int Size>
class Powm {
 public:
  explicit Powm(int exponent_words) : exponent_words_(exponent_words) {
    mpz_init2(power_, Size * GMP_NUMB_BITS);
  }
  Powm(const Powm& other) : Powm(other.exponent_words_) {}
  Powm& operator=(const Powm&) = delete;
  ~Powm() { mpz_clear(power_); }

  Number<Size> operator()(const Number<Size>& base, const Exponent& exponent,
                          const Number<Size>& modulus) {
    mpz_t base_view, exponent_view, modulus_view;
    mpz_powm(power_, mpz_roinit_n(base_view, base, Size),
             mpz_roinit_n(exponent_view, exponent, limbs_for(exponent_words_)),
             mpz_roinit_n(modulus_view, modulus, Size));
    Number<Size> power{};
    std::copy_n(mpz_limbs_read(power_), mpz_size(power_), power.limb);
    return power;
  }

 private:
  int exponent_words_;
  mpz_t power_;
};

// mpn_sec_powm: a fixed window, whose time depends on the lengths alone.
template <int Size>
class SecPowm {
 public:
  explicit SecPowm(int exponent_words)
      : exponent_bits_(32 * exponent_words),
        scratch_(mpn_sec_powm_itch(Size + 1, exponent_bits_, Size)) {}

  Number<Size> operator()(const Number<Size>& base, const Exponent& exponent,
                          const Number<Size>& modulus) {
    // GMP requires a base above zero. Adding the modulus makes sure of that without a branch.
    Number<Size + 1> positive;
    positive.limb[Size] = mpn_add_n(positive, base, modulus, Size);
    Number<Size> power{};
    mpn_sec_powm(power, positive, Size + 1, exponent, exponent_bits_, modulus, modulus.length(),
                 scratch_.data());
    return power;
  }

 private:
  mp_bitcnt_t exponent_bits_;
  std::vector<mp_limb_t> scratch_;
};

template <class Config>
class Exp : public Job {
 public:
  static constexpr const char* kName = "exp";
  static constexpr std::array kKernels = {cpu_kernel(0)};

  explicit Exp(const limbench_request& request)
      : Job(request),
        exponent_words_(request.input_count > kExponent ? request.input_words[kExponent] : 1) {
    require(exponent_words_ <= kMaxExponentWords,
            "exp takes exponents of at most " + std::to_string(32 * kMaxExponentWords) +
                " bits, not " + std::to_string(32 * exponent_words_));
    std::vector<u32> inputs = {kWords, exponent_words_};
    if constexpr (Config::kModulusPerItem) {
      inputs.push_back(kWords);
    } else {
      shared_modulus_ = modulus_of<Config>(request);
    }
    require_columns(request, inputs, {kWords});
  }

 private:
  enum Input { kBase, kExponent, kModulus };
  static constexpr int kWords = Config::kWords;
  static constexpr int kLimbs = limbs_for(kWords);
  using Plain = Number<kLimbs>;
  using Method =
      std::conditional_t<Config::method == Config::Method::powm, Powm<kLimbs>, SecPowm<kLimbs>>;

  void run(const Batch& batch, Stream, const limbench_launch& launch) override {
    require(launch.chain == 1, "exp has no chain, so its length must be 1");
    auto compute = [this, power = Method(exponent_words_)](const Row& row) mutable {
      const u32* modulus = Config::kModulusPerItem ? row.input(kModulus) : shared_modulus_.limb;
      if (modulus[0] % 2 == 0) return false;
      power(Plain::read(row.input(kBase), kWords),
            Exponent::read(row.input(kExponent), exponent_words_), Plain::read(modulus, kWords))
          .write(row.output(), kWords);
      return true;
    };
    for_each_item<Config::threads>(batch, compute);
  }

  u32 exponent_words_;
  Limbs<kWords> shared_modulus_{};
};

}  // namespace limbench::gmp
