#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shoal::core::cpu {

/// The instruction sets that kernels are compiled for, best first. All give bit-identical results.
enum class Simd { kAvx512, kAvx2, kNeon, kWasm, kScalar };

std::string_view name_of(Simd simd);

/// The instruction sets that this machine supports, best first.
std::vector<std::string> available_simd();

/// An empty name selects the best. Throws InputError for an unknown or unsupported one.
Simd choose_simd(std::string_view name);

}  // namespace shoal::core::cpu

/// The address of `function` as compiled for `simd`. Highway's own dispatch has one setting for
/// the whole process, and each simulation needs its own.
#define SHOAL_FOR_SIMD(simd, function)                                                 \
  std::array<decltype(HWY_CHOOSE_FALLBACK(function)), 5>{                              \
      HWY_CHOOSE_AVX3(function), HWY_CHOOSE_AVX2(function), HWY_CHOOSE_NEON(function), \
      HWY_CHOOSE_WASM(function), HWY_CHOOSE_FALLBACK(function)}[static_cast<std::size_t>(simd)]
