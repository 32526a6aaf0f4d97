#include "core/cpu/simd.hpp"

#include <hwy/targets.h>

#include <array>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::core::cpu {
namespace {

struct Target {
  Simd simd;
  std::string_view name;
  std::int64_t highway_bit;
};

constexpr std::array<Target, 4> kTargets = {{{Simd::kAvx512, "avx512", HWY_AVX3},
                                             {Simd::kAvx2, "avx2", HWY_AVX2},
                                             {Simd::kNeon, "neon", HWY_NEON},
                                             {Simd::kScalar, "scalar", HWY_SCALAR}}};

bool is_available(const Target& target) {
  return target.simd == Simd::kScalar ||
         (target.highway_bit & HWY_TARGETS & hwy::SupportedTargets()) != 0;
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
