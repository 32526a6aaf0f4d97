#pragma once

#include "core/base/math/matrix.hpp"
#include "core/base/math/random.hpp"
#include "core/scene/scene.hpp"
#include "layers.hpp"

namespace shoal::cli {

/// The Particle Life parameters that a search varies, for each pair of species.
struct LifeRules {
  Matrix attraction;
  Matrix radius;
};

/// The search space of a scene's first `life` behavior, with its genetic operators. The rest of the
/// scene is left unchanged.
class RuleSpace {
 public:
  /// Throws InputError if the scene has no `life` behavior, or its rules are keyframed.
  explicit RuleSpace(const Scene& scene);

  [[nodiscard]] const LifeRules& base_rules() const { return base_rules_; }
  /// The mean of the scene's nonzero radii, which is the search's unit of length.
  [[nodiscard]] double mean_radius() const { return mean_radius_; }
  [[nodiscard]] Scene apply(const LifeRules& rules, Scene scene) const;

  [[nodiscard]] LifeRules random_rules(Random& random) const;
  /// Perturbs most cells by about `spread` times their range, and resamples a few.
  [[nodiscard]] LifeRules mutate(LifeRules rules, double spread, Random& random) const;
  /// Uniform crossover by row: each species takes its rules from one of the two parents.
  [[nodiscard]] static LifeRules crossover(LifeRules first, const LifeRules& second,
                                           Random& random);

 private:
  std::size_t behavior_index_ = 0;
  LifeRules base_rules_;
  double mean_radius_ = 0;
  double max_attraction_ = 0;
};

}  // namespace shoal::cli
