#pragma once

#include <cstdint>
#include <vector>

#include "core/base/math/random.hpp"
#include "core/model/model.hpp"

namespace shoal::core {

namespace scalar {
#define SHOAL_LAW_NAME Motion
#define SHOAL_LAW_FILE "core/behaviors/law/motion.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace scalar

inline RandomKey params_key_of(const Model& model) { return {model.world.seed, "traits"}; }

/// The constants of the law of motion, computed once and shared by all back ends.
struct MotionData {
  using Law = scalar::Motion<3>;

  /// Keyframes are evaluated at `time`, or else at the start of the warm-up.
  explicit MotionData(const Model& model, std::optional<double> time = {});

  /// One agent's parameters. They are never stored, but derived from the seed and its id.
  [[nodiscard]] Law::AgentParams agent_params(SpeciesId species, std::uint32_t id) const;

  double dt;
  Boundary boundary;
  Law::Box box;
  std::vector<Law::AgentParams> min_params;  ///< by species
  std::vector<Law::AgentParams> max_params;
  bool has_ranges = false;
  RandomKey params_key;
  RandomKey jitter_key;
};

}  // namespace shoal::core
