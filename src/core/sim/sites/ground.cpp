#include "core/sim/sites/ground.hpp"

#include <algorithm>

#include "core/behaviors/perch/keys.hpp"
#include "core/sim/sites/site_sampler.hpp"
#include "core/sim/sites/spaced_points.hpp"

namespace shoal::core {
namespace {

bool has_own_spawn(const Table& species) {
  const auto& keys = keys_of<SpeciesKeys>();
  return std::ranges::any_of(
      std::array{keys.spawn_center, keys.spawn.shape, keys.spawn.size, keys.spawn.file},
      [&](Key key) { return species.is_set(key); });
}

class GroundSearch {
 public:
  GroundSearch(const SiteContext& context, const Behavior& behavior)
      : table_(context.table_of(behavior)),
        sampler_(context, behavior, behavior.law.locomotion->min_up) {
    require_area(sampler_, table_);
  }

  [[nodiscard]] static Vec3d center_over(const Site& site, double radius) {
    return site.point + (STANDING_HEIGHT * radius) * site.normal;
  }

  [[nodiscard]] Site anywhere(double radius, Random& random) const {
    constexpr int kAttempts = 20'000;
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      const std::optional<Site> site = sampler_.sample(random);
      if (site && fits(*site, radius)) return *site;
    }
    table_.reject(keys_of<WalkKeys>().on,
                  "has no ground within the world that is level enough and has room for a body; "
                  "raise \"max_slope\", lower \"radius\", or move what covers it");
  }

  /// If the very nearest point will not do, the nearest of some others does.
  [[nodiscard]] Site near(const Vec3d& point, double radius, Random& random) const {
    const std::optional<Site> nearest = sampler_.nearest_to(point);
    if (nearest && fits(*nearest, radius)) return *nearest;
    Site best = anywhere(radius, random);
    for (int attempt = 0; attempt < 256; ++attempt) {
      const std::optional<Site> site = sampler_.sample(random);
      if (site && length(site->point - point) < length(best.point - point) && fits(*site, radius))
        best = *site;
    }
    return best;
  }

 private:
  [[nodiscard]] bool fits(const Site& site, double radius) const {
    return sampler_.has_room(center_over(site, radius), 0.9 * radius);
  }

  const Table& table_;
  SiteSampler sampler_;
};

}  // namespace

void require_ground(const SiteContext& context, const Behavior& behavior) {
  Random random(context.key_of(behavior), 0);
  static_cast<void>(GroundSearch(context, behavior).anywhere(context.radius_of(behavior), random));
}

void stand_on_ground(const SiteContext& context, const Behavior& behavior, State& state) {
  const GroundSearch search(context, behavior);
  const MotionData motion(context.model);
  const PoseData poses(context.model);
  PoseData::Law law;
  SpacedPoints taken(2 * context.radius_of(behavior), state.size());
  for (const std::uint32_t i : context.actors_in(state, behavior)) {
    const double radius = motion.agent_params(state.species[i], state.id[i]).radius;
    Random random(context.key_of(behavior), state.id[i]);
    const bool is_placed =
        has_own_spawn(context.scene.species()[context.model.species[state.species[i]].table]);
    Site site = is_placed ? search.near(state.position.get(i), radius, random)
                          : search.anywhere(radius, random);
    // On a crowded surface, some must overlap.
    for (int attempt = 0; attempt < 8 && !is_placed && !taken.has_room(site.point); ++attempt)
      site = search.anywhere(radius, random);
    if (!is_placed && taken.has_room(site.point)) taken.add(site.point);

    const Vec3d heading = cross(law.side_axis(state.heading.get(i), site.normal), site.normal);
    const Vec3d forward = law.is_zero(heading) ? Vec3d(0, 0, 1) : law.unit(heading);
    state.position.set(i, context.model.world.wrapped(GroundSearch::center_over(site, radius)));
    state.velocity.set(i, length(state.velocity.get(i)) * forward);
    state.heading.set(i, forward);
    state.state[i] = law.STATE_WALKING;
    state.support[i] = static_cast<float>(site.place + 1);
    state.anchor.set(i, state.position.get(i));
    state.normal.set(i, site.normal);
    state.height[i] = static_cast<float>(STANDING_HEIGHT * radius);
    state.timer[i] = 1;
    if (state.phase.empty()) continue;
    set_pose(state, i, poses.initial_pose(state.id[i], forward, site.normal));
    state.clip_walk[i] = 1;
  }
}

}  // namespace shoal::core
