#include "core/sim/sites/perches.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/parameters/keyframes.hpp"
#include "core/base/text.hpp"
#include "core/behaviors/perch/keys.hpp"
#include "core/model/compile/compile_behaviors.hpp"
#include "core/sim/sites/site_sampler.hpp"
#include "core/sim/sites/spaced_points.hpp"

namespace shoal::core {
namespace {

/// The clear height over a spot, in radii.
constexpr double kHeadroom = 3;
/// For each square of the spacing. More would find under 1% more spots.
constexpr double kDartsPerSquare = 120;

/// The height of a body's center over the point that it stands upright on.
double upright_height(const Site& site, double radius) {
  return (STANDING_HEIGHT * radius + 4 * RELATIVE_MARGIN * max_component(abs(site.point))) /
         site.normal.y;
}

/// Where each agent of a `perch` would sit now. Empty for one with no spot.
std::vector<std::optional<Vec3d>> seats_of(const SiteContext& context, const Behavior& behavior,
                                           const State& state,
                                           std::span<const std::uint32_t> actors) {
  std::vector<std::optional<Affine>> transforms;
  for (const int obstacle : obstacle_indices(context.scene, behavior)) {
    const KinematicBody* body = context.animator.find_body(obstacle);
    transforms.push_back(body != nullptr
                             ? std::optional(DecomposedTransform(body->after).composed())
                             : std::nullopt);
  }
  std::vector<std::optional<Vec3d>> seats;
  for (const std::uint32_t i : actors) {
    const double place = state.support[i] - 1;
    const bool has_spot = place >= 0 && place < static_cast<double>(transforms.size()) &&
                          transforms[static_cast<std::size_t>(place)];
    seats.push_back(has_spot ? std::optional((*transforms[static_cast<std::size_t>(place)])(
                                   state.anchor.get(i)))
                             : std::nullopt);
  }
  return seats;
}

class SpotSearch {
 public:
  SpotSearch(const SiteContext& context, const Behavior& behavior, const State& state)
      : sampler_(context, behavior, behavior.law.locomotion->min_up),
        radius_(context.radius_of(behavior)),
        spacing_(context.table_of(behavior).number_or(keys_of<PerchKeys>().spacing, 2.2 * radius_)),
        key_(context.key_of(behavior)),
        taken_(spacing_, state.size()) {
    require_area(sampler_, context.table_of(behavior));
    const double time = context.model.timing.time_of_step(state.step);
    for (const Behavior& other : context.model.behaviors) {
      const bool is_current =
          other.time_range.start <= nudged_later(time) && time < other.time_range.end;
      if (other.type->needs != HostData::kPerches || (!is_current && &other != &behavior)) continue;
      const std::vector<std::uint32_t> actors = context.actors_in(state, other);
      const std::vector<std::optional<Vec3d>> seats = seats_of(context, other, state, actors);
      for (std::size_t k = 0; k < actors.size(); ++k) {
        if (seats[k]) taken_.add(*seats[k] - Vec3d(0, state.height[actors[k]], 0));
      }
    }
  }

  /// At most `count`, at random. If that leaves too few, it packs them from one end to the other.
  [[nodiscard]] std::vector<Site> find(std::size_t count) const {
    const double darts = std::min(kDartsPerSquare * sampler_.area() / (spacing_ * spacing_) + 2000,
                                  1e6 + 2 * kDartsPerSquare * static_cast<double>(count));
    SpacedPoints taken = taken_;
    std::vector<Site> spots;
    std::vector<Site> candidates;
    Random random(key_, 0);
    for (std::int64_t dart = 0; dart < std::llround(darts) && spots.size() < count; ++dart) {
      const std::optional<Site> site = sampler_.sample(random);
      if (site) take(*site, taken, spots);
    }
    if (spots.size() == count) return spots;

    random = Random(key_, 0);
    for (std::int64_t dart = 0; dart < std::llround(darts); ++dart) {
      if (const std::optional<Site> site = sampler_.sample(random)) candidates.push_back(*site);
    }
    std::ranges::stable_sort(candidates, {},
                             [](const Site& site) { return site.point.x + 0.1 * site.point.z; });
    taken = taken_;
    std::vector<Site> packed;
    for (const Site& site : candidates) take(site, taken, packed);
    shuffle_portably(packed, {key_, 1});
    packed.resize(std::min(packed.size(), count));
    return packed.size() > spots.size() ? packed : spots;
  }

  [[nodiscard]] const SiteSampler& sampler() const { return sampler_; }
  [[nodiscard]] double spacing() const { return spacing_; }

 private:
  void take(const Site& site, SpacedPoints& taken, std::vector<Site>& spots) const {
    const Vec3d center = site.point + Vec3d(0, upright_height(site, radius_), 0);
    if (!taken.has_room(site.point) || !sampler_.has_headroom(center, radius_, kHeadroom * radius_))
      return;
    taken.add(site.point);
    spots.push_back(site);
  }

  SiteSampler sampler_;
  double radius_;
  double spacing_;
  RandomKey key_;
  SpacedPoints taken_;
};

}  // namespace

std::optional<std::string> assign_perches(const SiteContext& context, const Behavior& behavior,
                                          State& state) {
  std::vector<std::uint32_t> actors = context.actors_in(state, behavior);
  const std::size_t total = actors.size();
  std::erase_if(actors, [&](std::uint32_t i) { return state.support[i] > 0; });
  if (actors.empty() && total > 0) return std::nullopt;

  const SpotSearch search(context, behavior, state);
  const std::vector<Site> spots = search.find(actors.size());
  const MotionData motion(context.model);
  for (std::size_t k = 0; k < spots.size(); ++k) {
    const std::uint32_t i = actors[k];
    const double height =
        upright_height(spots[k], motion.agent_params(state.species[i], state.id[i]).radius);
    const Affine to_local = search.sampler().transform_of(spots[k].place).inverse();
    state.support[i] = static_cast<float>(spots[k].place + 1);
    state.anchor.set(i, to_local(spots[k].point + Vec3d(0, height, 0)));
    state.height[i] = static_cast<float>(height);
    if (state.state[i] != MotionData::Law().STATE_WALKING) continue;
    state.state[i] = MotionData::Law().STATE_LANDING;
    state.normal.set(i, {});
    state.timer[i] = 0;
  }
  if (spots.size() == actors.size()) return std::nullopt;

  const std::size_t fit = total - actors.size() + spots.size();
  const Table& table = context.table_of(behavior);
  if (fit == 0) {
    return table.message(
        keys_of<PerchKeys>().on,
        "has no free spot within the world that is level enough and has room above; "
        "raise \"max_slope\", lower \"radius\", or move what covers it");
  }
  return table.message(
      keys_of<PerchKeys>().on,
      fmt::format("has too few spots for {}: {} fit at a spacing of {:.3g} m; lower "
                  "\"count\" or \"spacing\", raise \"max_slope\", or add an obstacle",
                  pluralize(total, "agent"), format_count(fit), search.spacing()));
}

void seat_on_perches(const SiteContext& context, const Behavior& behavior, State& state) {
  const std::vector<std::uint32_t> actors = context.actors_in(state, behavior);
  const std::vector<std::optional<Vec3d>> seats = seats_of(context, behavior, state, actors);
  const PoseData poses(context.model);
  PoseData::Law law;
  for (std::size_t k = 0; k < actors.size(); ++k) {
    if (!seats[k]) continue;
    const std::uint32_t i = actors[k];
    const Vec3d facing = cross(law.side_axis(state.heading.get(i), poses.rule.up), poses.rule.up);
    state.position.set(i, context.model.world.wrapped(*seats[k]));
    state.velocity.set(i, {});
    state.heading.set(i, facing);
    state.state[i] = law.STATE_PERCHED;
    state.stopping[i] = 1;
    if (state.phase.empty()) continue;
    set_pose(state, i, poses.initial_pose(state.id[i], facing, poses.rule.up));
    state.clip_rest[i] = state.effort[i] = 1;
  }
}

}  // namespace shoal::core
