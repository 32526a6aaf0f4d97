#include "core/model/surface.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/base/text.hpp"
#include "core/model/casting.hpp"

namespace shoal::core {
namespace {

/// The coarsest grid on which a metaball looks round.
constexpr double kVoxelsInARadius = 3;
/// A range of radii may start at 0, so the voxel size follows it only down to this fraction of its
/// maximum.
constexpr double kLeastShareFollowed = 0.25;
/// A metaball's field extends at least this far past its radius, to cover every cell that it cuts.
constexpr double kLeastMargin = 1.5;

const SurfaceKeys& keys() { return keys_of<SurfaceKeys>(); }

Range radii_of(const SkinPlan& plan, const Species& species) {
  return plan.radius ? Range{*plan.radius, *plan.radius} : species.radius;
}

SkinPlan plan_of(const Scene& scene, const Model& model, std::size_t index, std::string name,
                 std::vector<SpeciesId> members) {
  const Table& table = scene.surfaces()[index];
  SkinPlan plan{.name = std::move(name),
                .table = index,
                .species = std::move(members),
                .blend = table.number(keys().blend),
                .gloss = table.number(keys().gloss)};
  if (table.is_set(keys().radius)) plan.radius = table.number(keys().radius);

  double smaller = HUGE_VAL;
  double largest = 0;
  for (const SpeciesId id : plan.species) {
    const Range radii = radii_of(plan, model.species[id]);
    if (radii.high < kPositive.low) {
      table.reject(keys().radius, fmt::format("is needed, as species {} has no size; set it",
                                              quote(model.species[id].name)));
    }
    smaller = std::min(smaller, std::max(radii.low, kLeastShareFollowed * radii.high));
    largest = std::max(largest, radii.high);
  }
  plan.voxel_size = table.number_or(keys().voxel_size, smaller / kVoxelsInARadius);
  plan.feature_size = plan.reach(smaller) / 2;

  if (model.world.boundary == Boundary::kWrap &&
      plan.reach(largest) > model.world.shortest_side()) {
    table.reject(plan.meshed_radius(largest) > largest ? keys().voxel_size : keys().radius,
                 fmt::format("lets a metaball reach {:.3g} m, which spans this wrapping "
                             "world; lower it",
                             plan.reach(largest)));
  }
  return plan;
}

std::vector<SkinPlan> plans_of(const Scene& scene, const Model& model, std::size_t index) {
  const Table& table = scene.surfaces()[index];
  std::vector<SpeciesId> members(model.species.size());
  std::iota(members.begin(), members.end(), 0);
  if (table.is_set(keys().species)) members = find_species(scene, model, table, keys().species);
  if (table.flag(keys().merge) && !members.empty()) {
    return {plan_of(scene, model, index, table.name(), members)};
  }
  std::vector<SkinPlan> plans;
  plans.reserve(members.size());
  for (const SpeciesId id : members) {
    plans.push_back(
        plan_of(scene, model, index, table.name() + '.' + model.species[id].name, {id}));
  }
  return plans;
}

/// Warns once per table, rather than once for each of its species.
void warn_of_small_balls(const Table& table, const std::vector<SkinPlan>& plans, Model& model) {
  for (const SkinPlan& plan : plans) {
    for (const SpeciesId id : plan.species) {
      const double least = radii_of(plan, model.species[id]).low;
      if (plan.meshed_radius(least) <= least * (1 + 1e-9)) continue;
      model.warnings.push_back(table.remark(
          keys().voxel_size,
          fmt::format("is too coarse for the radius {:.3g} of species {}, which is meshed as "
                      "{:.3g}; lower it, or raise \"radius\"",
                      least, quote(model.species[id].name), plan.meshed_radius(least))));
      return;
    }
  }
}

}  // namespace

double SkinPlan::meshed_radius(double wanted) const {
  return std::max(wanted, kLeastBallRadius * voxel_size);
}

double SkinPlan::reach(double wanted) const {
  const double own = meshed_radius(wanted);
  return own + std::max(blend * own, kLeastMargin * voxel_size);
}

std::vector<SkinPlan> skin_plans(const Scene& scene, const Model& model) {
  std::vector<SkinPlan> plans;
  for (std::size_t index = 0; index < scene.surfaces().size(); ++index) {
    if (!scene.surfaces()[index].flag(keys().enabled)) continue;
    std::ranges::move(plans_of(scene, model, index), std::back_inserter(plans));
  }
  return plans;
}

void check_surfaces(const Scene& scene, Model& model) {
  for (std::size_t index = 0; index < scene.surfaces().size(); ++index) {
    const Table& table = scene.surfaces()[index];
    const std::vector<SkinPlan> plans = plans_of(scene, model, index);
    if (table.flag(keys().enabled)) warn_of_small_balls(table, plans, model);
  }
}

}  // namespace shoal::core
