#pragma once

#include "core/base/math/matrix.hpp"
#include "core/base/math/random.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// The Particle Life parameters that a search varies, for each pair of species.
struct Rules {
  Matrix attraction;
  Matrix radius;
};

/// The search space of a scene's first `life` behavior, with its genetic operators. The rest of the
/// scene is left unchanged.
class RuleSpace {
 public:
  /// Throws InputError if the scene has no `life` behavior, or its rules are keyframed.
  explicit RuleSpace(const Scene& scene);

  [[nodiscard]] const Rules& own() const { return own_; }
  /// The mean of the scene's nonzero radii, which is the search's unit of length.
  [[nodiscard]] double reach() const { return reach_; }
  [[nodiscard]] Scene with(const Rules& rules, Scene scene) const;

  [[nodiscard]] Rules any(Random& random) const;
  /// Perturbs most cells by about `spread` times their range, and resamples a few.
  [[nodiscard]] Rules varied(Rules rules, double spread, Random& random) const;
  /// Uniform crossover by row: each species takes its rules from one of the two parents.
  [[nodiscard]] static Rules crossed(Rules first, const Rules& second, Random& random);

 private:
  std::size_t table_ = 0;
  Rules own_;
  double reach_ = 0;
  double pull_ = 0;
};

}  // namespace shoal::core
