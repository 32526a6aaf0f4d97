#pragma once

#include "core/base/math/matrix.hpp"
#include "core/base/math/random.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// What a search varies in a world of Particle Life.
struct Rules {
  Matrix attraction;
  Matrix radius;
};

/// The rules that the first `life` of a scene could have. All else in the scene stays as it is.
class RuleSpace {
 public:
  /// Refuses a scene with no `life`, or one whose rules are keyframed.
  explicit RuleSpace(const Scene& scene);

  [[nodiscard]] const Rules& own() const { return own_; }
  /// The mean of the scene's radii, by which its lengths are judged.
  [[nodiscard]] double reach() const { return reach_; }
  [[nodiscard]] Scene with(const Rules& rules, Scene scene) const;

  [[nodiscard]] Rules any(Random& random) const;
  /// Nudges most cells by about `spread` of their range, and draws a few anew.
  [[nodiscard]] Rules varied(Rules rules, double spread, Random& random) const;
  /// Each species behaves as in one parent or the other.
  [[nodiscard]] static Rules crossed(Rules first, const Rules& second, Random& random);

 private:
  std::size_t table_ = 0;
  Rules own_;
  double reach_ = 0;
  double pull_ = 0;  ///< the strongest attraction
};

}  // namespace shoal::core
