// The passes of custom code, on SIMD vectors.
#include "core/cpu/kernels/kernel.hpp"
#include "core/cpu/register_allocation.hpp"
#include "core/model/step/backend.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/kernels/code.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace shoal::core::cpu::HWY_NAMESPACE {
namespace {

// Each of these builds on those before it.
// clang-format off
#include "core/cpu/kernels/lanes.inl"
#include "core/cpu/kernels/agent_lanes.inl"
#include "core/cpu/kernels/unary.inl"
#include "core/cpu/kernels/actor_group.inl"
#include "core/cpu/kernels/knn_pairs.inl"
#include "core/cpu/kernels/candidate_scanner.inl"
#include "core/cpu/kernels/pairs.inl"

#define SHOAL_LAW_NAME Elementary
#define SHOAL_LAW_FILE "core/language/elementary.inl"
#include "core/behaviors/law/wrap_law.inl"

#include "core/cpu/kernels/interpreter.inl"
#include "core/cpu/kernels/code_agents.inl"
#include "core/cpu/kernels/reductions.inl"
#include "core/cpu/kernels/code_pairs.inl"
// clang-format on

CodeKernel select_code(int dimensions, bool is_over_pairs) {
  if (!is_over_pairs) return run_agent_pass;
  return dimensions == 2 ? run_pair_pass<2> : run_pair_pass<3>;
}

}  // namespace
}  // namespace shoal::core::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::core::cpu {

CodeKernel code_kernel(Simd simd, int dimensions, bool is_over_pairs) {
  return SHOAL_FOR_SIMD(simd, select_code)(dimensions, is_over_pairs);
}

}  // namespace shoal::core::cpu
#endif
