#pragma once

#include <memory>

#include "core/sim/sites/site_context.hpp"

namespace shoal::core {

/// A float numbers this many points exactly.
inline constexpr std::size_t kMaxFormationPoints = std::size_t{1} << 24U;

/// The points of a `form`, in the space of its lettering, its file or its obstacles.
class Formation {
 public:
  /// Spreads as many points as it has agents, and gives each agent one. If a file has too few, the
  /// rest get none, and it returns the message that says so.
  std::optional<std::string> assign(const SiteContext& context, const Behavior& behavior,
                                    State& state);

  /// The law's `points` for the step that starts at `time`, to which the animator must have
  /// advanced. It is the same list for as long as they stand still.
  std::shared_ptr<const std::vector<Vec3>> law_points(const SiteContext& context,
                                                      const Behavior& behavior, double time) const;

  void serialize(auto& archive) { archive(points_, places_); }
  /// For one that was read from a file.
  [[nodiscard]] bool is_valid(const Behavior& behavior) const;

 private:
  void scatter(const SiteContext& context, const Behavior& behavior, std::size_t count);
  [[nodiscard]] Vec3d point_in(std::span<const Affine> transforms, std::size_t k) const {
    return transforms[places_.empty() ? 0 : places_[k]](to_vec3d(points_[k]));
  }

  std::vector<Vec3> points_;
  std::vector<std::int32_t> places_;  ///< each point's in `on`, if it has that

  mutable std::vector<Affine> cached_transforms_;
  mutable std::shared_ptr<const std::vector<Vec3>> cached_points_;
};

}  // namespace shoal::core
