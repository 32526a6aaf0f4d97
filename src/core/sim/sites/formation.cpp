#include "core/sim/sites/formation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "core/behaviors/form/keys.hpp"
#include "core/geometry/lettering.hpp"
#include "core/model/compile/compile_behaviors.hpp"
#include "core/sim/sites/assignment.hpp"
#include "core/sim/sites/site_sampler.hpp"
#include "core/sim/sites/spaced_points.hpp"

namespace shoal::core {
namespace {

const FormKeys& form_keys() { return keys_of<FormKeys>(); }

/// More candidates give a more even spread, and take longer to thin.
std::size_t candidates_for(std::size_t count) {
  return count + std::min<std::size_t>(5 * count, 500'000);
}

std::vector<Vec3d> sample_lettering(const Table& table, int dimensions, std::size_t count,
                                    Random random) {
  const double thickness = table.number(form_keys().thickness);
  const double depth = dimensions == 3 ? table.number(form_keys().depth) : 0;
  const auto strokes = letter_strokes(table.text(form_keys().text), thickness);
  // Each stroke has a share for its round ends, so that a dot gets points too.
  std::vector<double> lengths;
  for (const auto& [from, to] : strokes) {
    const double size = length(to - from);
    lengths.push_back((lengths.empty() ? 0 : lengths.back()) +
                      (size > 0 ? size : 0.02 + thickness));
  }
  std::vector<Vec3d> points(count);
  for (Vec3d& point : points) {
    const auto stroke =
        std::upper_bound(lengths.begin(), lengths.end() - 1, random.uniform() * lengths.back());
    const auto& [from, to] = strokes[stroke - lengths.begin()];
    point = from + random.uniform() * (to - from);
    // Between a disc and its rim, which fills a stroke more evenly than either.
    const Vec3d across = random.in_ball(2);
    point = point + (thickness / 2 / std::sqrt(length(across))) * across;
    point.z = depth * (random.uniform() - 0.5);
  }
  return points;
}

/// The height at which the lettering fills most of the world's box.
double fitting_height(const Table& table, const World& world) {
  const double thickness = table.number(form_keys().thickness);
  Aabb bounds;
  for (const auto& stroke : letter_strokes(table.text(form_keys().text), thickness)) {
    for (const Vec3d& end : stroke) bounds.include(end);
  }
  const Vec3d size = max(bounds.size() + Vec3d(thickness), Vec3d(0.1));
  return 0.8 * std::min(world.size.x / size.x, world.size.y / size.y);
}

Affine placement_at(const SiteContext& context, const Behavior& behavior, double time) {
  const Table table = evaluate_table(context.scene, context.model, behavior, time,
                                     context.animator.target_finder(context.scene));
  const PrepareContext prepare = make_context(context.model, behavior, time);
  const World& world = context.model.world;
  if (table.is_set(form_keys().file))
    return form_keys().placement(table, prepare, Vec3d() - world.origin,
                                 context.files.of(behavior).space());
  const double height = table.is_set(form_keys().height) ? table.number(form_keys().height)
                                                         : fitting_height(table, world);
  return form_keys().placement(table, prepare, world.center(), {}) * Affine::scaling(Vec3d(height));
}

/// To the world, by place: at `time`, or for obstacles at this `end` of the animator's last step.
std::vector<Affine> transforms_of(const SiteContext& context, const Behavior& behavior, double time,
                                  Affine KinematicBody::*end) {
  std::vector<Affine> transforms;
  if (behavior.obstacles.empty()) transforms.push_back(placement_at(context, behavior, time));
  for (const int obstacle : obstacle_indices(context.scene, behavior)) {
    const KinematicBody* body = context.animator.find_body(obstacle);
    transforms.push_back(body != nullptr ? DecomposedTransform(body->*end).composed() : Affine());
  }
  for (Affine& transform : transforms) {
    transform = Affine::scaling({1, 1, context.model.world.dimensions - 2.0}) * transform;
  }
  return transforms;
}

std::vector<Site> sample_obstacles(const SiteSampler& sampler, const Table& table, double radius,
                                   std::size_t count, Random random) {
  require_area(sampler, table);
  std::vector<Site> sites;
  for (std::size_t attempt = 0; sites.size() < count; ++attempt) {
    if (attempt > 20'000 + 1000 * sites.size())
      table.reject(form_keys().on, "has no surface within the world with room for a body; move it");
    std::optional<Site> site = sampler.sample(random);
    if (!site) continue;
    site->point = site->point + 1.2 * radius * site->normal;
    if (sampler.has_room(site->point, radius)) sites.push_back(*site);
  }
  return sites;
}

}  // namespace

void Formation::scatter(const SiteContext& context, const Behavior& behavior, std::size_t count) {
  const Table& table = context.table_of(behavior);
  const BehaviorFile& file = context.files.of(behavior);
  Random random(context.key_of(behavior), 0);
  std::vector<Vec3d> candidates;
  *this = {};
  if (!behavior.obstacles.empty()) {
    const SiteSampler sampler(context, behavior, -2);
    const std::vector<Site> sites = sample_obstacles(sampler, table, context.radius_of(behavior),
                                                     candidates_for(count), random);
    std::ranges::transform(sites, std::back_inserter(candidates), &Site::point);
    for (const std::uint32_t k : thin_evenly(candidates, count)) {
      points_.push_back(to_vec3(sampler.transform_of(sites[k].place).inverse()(sites[k].point)));
      places_.push_back(sites[k].place);
    }
    return;
  }

  if (file.points) {
    candidates = file.points->points;
    shuffle_portably(candidates, random);
  } else if (file.mesh) {
    const SurfaceSampler sampler({file.mesh, &file.mesh->mesh}, {.origin = file.mesh->offset});
    while (candidates.size() < candidates_for(count))
      candidates.push_back(sampler.sample(random).position);
  } else {
    candidates =
        sample_lettering(table, context.model.world.dimensions, candidates_for(count), random);
  }
  for (const std::uint32_t k : thin_evenly(candidates, std::min(count, candidates.size())))
    points_.push_back(to_vec3(candidates[k]));
}

std::optional<std::string> Formation::assign(const SiteContext& context, const Behavior& behavior,
                                             State& state) {
  std::vector<std::uint32_t> actors = context.actors_in(state, behavior);
  const std::size_t total = actors.size();
  if (total > kMaxFormationPoints) {
    context.table_of(behavior).reject(
        form_keys().species,
        fmt::format("has more than {} agents; use fewer", format_count(kMaxFormationPoints)));
  }
  scatter(context, behavior, total);
  Column<float>& numbers = state.progress[behavior.progress_slot];
  for (const std::uint32_t i : actors) numbers[i] = 0;
  actors.resize(points_.size());

  const World& world = context.model.world;
  const std::vector<Affine> transforms = transforms_of(
      context, behavior, context.model.timing.time_of_step(state.step), &KinematicBody::after);
  std::vector<Vec3d> goals;
  Aabb bounds;
  for (std::size_t k = 0; k < points_.size(); ++k)
    bounds.include(goals.emplace_back(point_in(transforms, k)));
  std::vector<Vec3d> starts;
  for (const std::uint32_t i : actors)
    starts.push_back(bounds.center() +
                     world.minimum_image(state.position.get(i) - bounds.center()));
  const std::vector<std::uint32_t> partners =
      assign_points(starts, goals, context.key_of(behavior), context.workers);
  for (std::size_t k = 0; k < actors.size(); ++k)
    numbers[actors[k]] = static_cast<float>(partners[k] + 1);

  const auto is_outside = [&](const Vec3d& goal) { return !world.contains(goal); };
  if (world.boundary == Boundary::kWalls && std::ranges::any_of(goals, is_outside)) {
    return context.table_of(behavior).message(
        form_keys().scale, fmt::format("leaves a shape {:.3g} m wide, part of which is outside the "
                                       "walls; shrink it, or change its \"position\"",
                                       max_component(bounds.size())));
  }
  if (points_.size() == total) return std::nullopt;
  return context.table_of(behavior).message(
      form_keys().file,
      fmt::format("has {} for {}, so the rest stay free; add points, or lower \"count\"",
                  pluralize(points_.size(), "point"), pluralize(total, "agent")));
}

std::shared_ptr<const std::vector<Vec3>> Formation::law_points(const SiteContext& context,
                                                               const Behavior& behavior,
                                                               double time) const {
  const double dt = context.model.timing.step;
  const std::vector<Affine> now = transforms_of(context, behavior, time, &KinematicBody::before);
  // The velocity of an obstacle is that of this step, and of a keyframed shape that of the last.
  const bool is_forward = !behavior.obstacles.empty();
  const std::vector<Affine> other =
      transforms_of(context, behavior, time - dt, &KinematicBody::after);
  std::vector<Affine> both = now;
  both.insert(both.end(), other.begin(), other.end());
  if (cached_points_ && both == cached_transforms_) return cached_points_;

  auto points = std::make_shared<std::vector<Vec3>>(2 * points_.size());
  const double longest = 0.1 * length(context.model.world.size);
  context.workers.for_each(points_.size(), kLightGrain, [&](std::size_t k) {
    const Vec3d position = point_in(now, k);
    const Vec3d move = (is_forward ? 1.0 : -1.0) * (point_in(other, k) - position);
    (*points)[2 * k] = to_vec3(position);
    (*points)[2 * k + 1] = length(move) < longest ? to_vec3((1 / dt) * move) : Vec3();
  });
  cached_transforms_ = std::move(both);
  return cached_points_ = std::move(points);
}

bool Formation::is_valid(const Behavior& behavior) const {
  const auto is_place = [&](std::int32_t place) {
    return place >= 0 && place < std::ssize(behavior.obstacles);
  };
  return places_.size() == (behavior.obstacles.empty() ? 0 : points_.size()) &&
         std::ranges::all_of(places_, is_place);
}

}  // namespace shoal::core
