// The intrinsics that laws are written in, with one agent per SIMD lane. Every operation is
// bit-identical on all instruction sets. Compiled once for each, so no include guard.

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Words = hn::RebindToUnsigned<Floats>;
using Ints = hn::RebindToSigned<Floats>;
inline constexpr std::size_t kLanes = hn::MaxLanes(Floats());

// NOLINTBEGIN(google-explicit-constructor, readability-identifier-naming): these stand in for
// GLSL's float, bool and uint.
// Without `alignas`, GCC aligns one on the heap only as the baseline instruction set would need.
struct alignas(kLanes * sizeof(float)) real {
  hn::Vec<Floats> v;

  real() = default;
  HWY_INLINE real(hn::Vec<Floats> lanes) : v(lanes) {}
  HWY_INLINE real(float all) : v(hn::Set(Floats(), all)) {}
  HWY_INLINE real(double all) : real(static_cast<float>(all)) {}
};

struct mask {
  hn::Mask<Floats> v;

  // GCC compiles an implicit constructor for the baseline, and cannot inline NEON's into it.
  mask() = default;
  HWY_INLINE mask(hn::Mask<Floats> lanes) : v(lanes) {}
};

struct bits {
  hn::Vec<Words> v;

  bits() = default;
  HWY_INLINE bits(hn::Vec<Words> lanes) : v(lanes) {}
  HWY_INLINE bits(std::uint32_t all) : v(hn::Set(Words(), all)) {}
};
// NOLINTEND(google-explicit-constructor, readability-identifier-naming)

HWY_INLINE real operator+(real a, real b) { return hn::Add(a.v, b.v); }
HWY_INLINE real operator-(real a, real b) { return hn::Sub(a.v, b.v); }
HWY_INLINE real operator*(real a, real b) { return hn::Mul(a.v, b.v); }
HWY_INLINE real operator/(real a, real b) { return hn::Div(a.v, b.v); }
HWY_INLINE real operator-(real a) { return hn::Neg(a.v); }
HWY_INLINE mask operator<(real a, real b) { return {hn::Lt(a.v, b.v)}; }
HWY_INLINE mask operator>(real a, real b) { return {hn::Gt(a.v, b.v)}; }
HWY_INLINE mask operator>=(real a, real b) { return {hn::Ge(a.v, b.v)}; }
HWY_INLINE mask operator<=(real a, real b) { return b >= a; }
HWY_INLINE mask equal(real a, real b) { return {hn::Eq(a.v, b.v)}; }

#if HWY_TARGET == HWY_AVX2
// The compiler can fuse and drop its own operators, and not the intrinsics that Highway uses.
HWY_INLINE __m256i raw_bits(mask a) { return _mm256_castps_si256(a.v.raw); }
HWY_INLINE mask from_raw_bits(__m256i a) { return {hn::Mask<Floats>{_mm256_castsi256_ps(a)}}; }
HWY_INLINE mask operator&&(mask a, mask b) { return from_raw_bits(raw_bits(a) & raw_bits(b)); }
HWY_INLINE mask operator!(mask a) { return from_raw_bits(~raw_bits(a)); }
#else
HWY_INLINE mask operator&&(mask a, mask b) { return {hn::And(a.v, b.v)}; }
HWY_INLINE mask operator!(mask a) { return {hn::Not(a.v)}; }
#endif
HWY_INLINE mask operator||(mask a, mask b) { return {hn::Or(a.v, b.v)}; }
HWY_INLINE mask first_lanes(std::size_t count) { return {hn::FirstN(Floats(), count)}; }

/// Bit k is lane k.
HWY_INLINE std::uint32_t lane_bits(mask a) {
#if HWY_TARGET == HWY_AVX2
  return static_cast<std::uint32_t>(
      _mm256_movemask_ps(a.v.raw));  // Highway's version goes through a byte
#elif HWY_TARGET == HWY_WASM
  return wasm_i32x4_bitmask(a.v.raw);  // Highway's version extracts each lane
#else
  std::uint64_t word = 0;
  hn::StoreMaskBits(Floats(), a.v, reinterpret_cast<std::uint8_t*>(&word));
  return static_cast<std::uint32_t>(word);
#endif
}

HWY_INLINE bool any(mask a) {
#if HWY_TARGET == HWY_WASM
  return lane_bits(a) != 0;
#else
  return !hn::AllFalse(Floats(), a.v);
#endif
}

HWY_INLINE mask lanes_of(std::uint32_t word) {
  const std::uint64_t wide = word;
  return {hn::LoadMaskBits(Floats(), reinterpret_cast<const std::uint8_t*>(&wide))};
}

HWY_INLINE bits operator+(bits a, bits b) { return hn::Add(a.v, b.v); }
HWY_INLINE bits operator-(bits a, bits b) { return hn::Sub(a.v, b.v); }
HWY_INLINE bits operator*(bits a, bits b) { return hn::Mul(a.v, b.v); }
HWY_INLINE bits operator^(bits a, bits b) { return hn::Xor(a.v, b.v); }
HWY_INLINE bits operator&(bits a, bits b) { return hn::And(a.v, b.v); }
HWY_INLINE bits operator|(bits a, bits b) { return hn::Or(a.v, b.v); }
HWY_INLINE bits operator<<(bits a, int n) { return hn::ShiftLeftSame(a.v, n); }
HWY_INLINE bits operator>>(bits a, int n) { return hn::ShiftRightSame(a.v, n); }
HWY_INLINE mask equal(bits a, bits b) { return {hn::RebindMask(Floats(), hn::Eq(a.v, b.v))}; }

HWY_INLINE mask operator<(bits a, bits b) { return {hn::RebindMask(Floats(), hn::Lt(a.v, b.v))}; }
HWY_INLINE bits select(mask condition, bits yes, bits no) {
  return hn::IfThenElse(hn::RebindMask(Words(), condition.v), yes.v, no.v);
}

HWY_INLINE bits pattern_of(real x) { return hn::BitCast(Words(), x.v); }
HWY_INLINE real from_pattern(bits x) { return hn::BitCast(Floats(), x.v); }
/// For numbers below 2^31.
HWY_INLINE real to_real(bits x) { return hn::ConvertTo(Floats(), hn::BitCast(Ints(), x.v)); }
/// For integers in [0, 2^31).
HWY_INLINE bits to_bits(real x) { return hn::BitCast(Words(), hn::ConvertTo(Ints(), x.v)); }
HWY_INLINE bits fetch(const std::uint32_t* words, bits index) {
  return hn::GatherIndex(Words(), words, hn::BitCast(Ints(), index.v));
}

HWY_INLINE real fetch(const float* values, bits index) {
  return hn::GatherIndex(Floats(), values, hn::BitCast(Ints(), index.v));
}

HWY_INLINE real abs(real x) { return hn::Abs(x.v); }
HWY_INLINE mask is_finite(real x) { return abs(x) <= FLT_MAX; }
HWY_INLINE real floor(real x) { return hn::Floor(x.v); }
HWY_INLINE real sqrt(real x) { return hn::Sqrt(x.v); }
HWY_INLINE real min(real a, real b) { return hn::Min(a.v, b.v); }
HWY_INLINE real max(real a, real b) { return hn::Max(a.v, b.v); }
HWY_INLINE real zero_unless(mask condition, real x) { return hn::IfThenElseZero(condition.v, x.v); }
HWY_INLINE real select(mask condition, real yes, real no) {
  return hn::IfThenElse(condition.v, yes.v, no.v);
}

HWY_INLINE real fma(real a, real b, real c) {
#if HWY_TARGET == HWY_SCALAR
  return std::fma(hn::GetLane(a.v), hn::GetLane(b.v), hn::GetLane(c.v));  // Highway's rounds twice
#elif HWY_TARGET == HWY_WASM
  // Highway's rounds twice. This one fuses if the processor can, which the host must check.
  return hn::Vec<Floats>{wasm_f32x4_relaxed_madd(a.v.raw, b.v.raw, c.v.raw)};
#else
  return hn::MulAdd(a.v, b.v, c.v);
#endif
}

/// c - a·b
HWY_INLINE real fnma(real a, real b, real c) {
#if HWY_TARGET == HWY_SCALAR
  return fma(-a, b, c);
#elif HWY_TARGET == HWY_WASM
  return hn::Vec<Floats>{wasm_f32x4_relaxed_nmadd(a.v.raw, b.v.raw, c.v.raw)};
#else
  return hn::NegMulAdd(a.v, b.v, c.v);
#endif
}

/// 1/sqrt(x) + addend, with the root within 7e-7. The processors' own estimates differ from each
/// other, so this starts from the integer one (Lomont 2003) and corrects it by a cubic in x·y². The
/// seed and the cubic are a minimax fit, in a form that takes five operations.
HWY_INLINE real inversesqrt_plus(real x, real addend) {
  const real y = from_pattern(bits(0x5F166000U) - (pattern_of(x) >> 1));
  const real e = fnma(x * y, y, 1.00493789F);
  return fma(y, fma(fma(e, e, 0.574830592F), e, 0.991585732F), addend);
}
HWY_INLINE real inversesqrt(real x) { return inversesqrt_plus(x, 0.0); }

/// For x <= 88. The error is within 2e-7, and exp(0) is exact.
HWY_INLINE real exp(real x) {
  x = max(x, -80.0);
  const real octaves = floor(fma(x, std::numbers::log2e, 0.5));
  const real rest = fma(octaves, -std::numbers::ln2, x);
  real series = 1.0 / 5040;
  for (const double term : {1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5, 1.0, 1.0}) {
    series = fma(series, rest, term);
  }
  const bits exponent = hn::BitCast(Words(), hn::ConvertTo(Ints(), octaves.v));
  return from_pattern(pattern_of(series) + (exponent << 23));
}

/// For normal x > 0. The error is within 2e-7: absolute, or relative if the result exceeds 1.
HWY_INLINE real log(real x) {
  // x is 2^octaves times a number within a factor of √2 of 1.
  const bits lowest = 0x3F3504F3U;
  const bits shifted = pattern_of(x) + (pattern_of(1.0F) - lowest);
  const real octaves = to_real(shifted >> 23) - 127.0;
  const real rest = from_pattern((shifted & bits(0x7FFFFFU)) + lowest);
  const real ratio = (rest - 1.0) / (rest + 1.0);
  real series = 2.0 / 9;
  for (const double term : {2.0 / 7, 2.0 / 5, 2.0 / 3, 2.0}) {
    series = fma(series, ratio * ratio, term);
  }
  return fma(octaves, std::numbers::ln2, ratio * series);
}

HWY_INLINE real load(const float* from) { return hn::LoadU(Floats(), from); }
HWY_INLINE bits load(const std::uint32_t* from) { return hn::LoadU(Words(), from); }
HWY_INLINE bits load(const std::uint16_t* from) {
  return hn::PromoteTo(Words(), hn::LoadU(hn::Rebind<std::uint16_t, Words>(), from));
}
HWY_INLINE bits load(const std::uint8_t* from) {
  return hn::PromoteTo(Words(), hn::LoadU(hn::Rebind<std::uint8_t, Words>(), from));
}
HWY_INLINE void store(real x, float* to) { hn::StoreU(x.v, Floats(), to); }
HWY_INLINE void store(bits x, std::uint32_t* to) { hn::StoreU(x.v, Words(), to); }

HWY_INLINE float lowest_lane(real x) { return hn::GetLane(hn::MinOfLanes(Floats(), x.v)); }
HWY_INLINE float highest_lane(real x) { return hn::GetLane(hn::MaxOfLanes(Floats(), x.v)); }

#include "core/base/math/vector.inl"
