#include "core/cpu/simd.hpp"

#include <hwy/detect_targets.h>

#include <array>
#include <cstdint>

#if HWY_ARCH_X86
#include <cpuid.h>
#endif

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::core::cpu {
namespace {

struct Target {
  Simd simd;
  std::string_view name;
  std::int64_t highway_bit;
};

constexpr std::array<Target, 5> kTargets = {{{Simd::kAvx512, "avx512", HWY_AVX3},
                                             {Simd::kAvx2, "avx2", HWY_AVX2},
                                             {Simd::kNeon, "neon", HWY_NEON},
                                             {Simd::kWasm, "wasm", HWY_WASM},
                                             {Simd::kScalar, "scalar", HWY_SCALAR}}};

/// Highway's own detection is in its library, which is not to be had for other platforms.
std::int64_t detect_targets() {
#if HWY_ARCH_X86
  const auto has = [](unsigned word, unsigned wanted) { return (word & wanted) == wanted; };
  std::array<unsigned, 4> basic{};
  std::array<unsigned, 4> extended{};
  __get_cpuid(1, basic.data(), &basic[1], &basic[2], &basic[3]);
  __get_cpuid_count(7, 0, extended.data(), &extended[1], &extended[2], &extended[3]);
  if (!has(basic[2], bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C | bit_PCLMUL | bit_AES) ||
      !has(extended[1], bit_AVX2 | bit_BMI | bit_BMI2))
    return 0;

  // The system must also save the registers: bits 1 and 2 for AVX, and 5 to 7 for AVX-512.
  unsigned saved = 0;
  __asm__("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  if (!has(saved, 0x6)) return 0;
  const bool has_avx512 = has(saved, 0xE0) && has(extended[1], bit_AVX512F | bit_AVX512DQ |
                                                                   bit_AVX512BW | bit_AVX512VL);
  return HWY_AVX2 | (has_avx512 ? HWY_AVX3 : 0);
#else
  return HWY_TARGETS;  // every 64-bit Arm has NEON, and WebAssembly is checked as it loads
#endif
}

bool is_available(const Target& target) {
  static const std::int64_t detected = detect_targets();
  return (target.simd == Simd::kScalar && !HWY_ARCH_WASM) ||
         (target.highway_bit & HWY_TARGETS & detected) != 0;
}

}  // namespace

std::string_view name_of(Simd simd) { return kTargets[static_cast<std::size_t>(simd)].name; }

std::vector<std::string> available_simd() {
  std::vector<std::string> names;
  for (const Target& target : kTargets) {
    if (is_available(target)) names.emplace_back(target.name);
  }
  return names;
}

Simd choose_simd(std::string_view name) {
  for (const Target& target : kTargets) {
    if ((name.empty() || name == target.name) && is_available(target)) return target.simd;
  }
  refuse("simd", "this machine has no instruction set {}; use {}", quote(name),
         list_choices(available_simd()));
}

}  // namespace shoal::core::cpu
