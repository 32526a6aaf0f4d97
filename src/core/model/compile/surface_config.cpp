#include "core/model/compile/surface_config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/base/text.hpp"
#include "core/model/compile/resolve_names.hpp"

namespace shoal::core {
namespace {

/// The coarsest grid on which a metaball looks round.
constexpr double kVoxelsPerRadius = 3;
/// A range of radii may start at 0, so the voxel size follows it only down to this fraction of its
/// maximum.
constexpr double kMinRadiusFraction = 0.25;
/// A metaball's field extends at least this far past its radius, to cover every cell that it cuts.
constexpr double kMinMarginVoxels = 1.5;

const SurfaceKeys& surface_keys() { return keys_of<SurfaceKeys>(); }

Range radii_of(const SurfaceConfig& config, const Species& species) {
  return config.radius ? Range{*config.radius, *config.radius} : species.radius;
}

SurfaceConfig make_config(const Scene& scene, const Model& model, std::size_t index,
                          std::string name, std::vector<SpeciesId> members) {
  const Table& table = scene.surfaces()[index];
  SurfaceConfig config{.name = std::move(name),
                       .table = index,
                       .species = std::move(members),
                       .blend = table.number(surface_keys().blend),
                       .gloss = table.number(surface_keys().gloss)};
  if (table.is_set(surface_keys().radius)) config.radius = table.number(surface_keys().radius);

  double smallest = HUGE_VAL;
  double largest = 0;
  for (const SpeciesId id : config.species) {
    const Range radii = radii_of(config, model.species[id]);
    if (radii.high < kPositive.low) {
      table.reject(surface_keys().radius,
                   fmt::format("is needed, as species {} has no size; set it",
                               quote(model.species[id].name)));
    }
    smallest = std::min(smallest, std::max(radii.low, kMinRadiusFraction * radii.high));
    largest = std::max(largest, radii.high);
  }
  config.voxel_size = table.number_or(surface_keys().voxel_size, smallest / kVoxelsPerRadius);
  config.feature_size = config.influence_radius(smallest) / 2;

  if (model.world.boundary == Boundary::kWrap &&
      config.influence_radius(largest) > model.world.shortest_side()) {
    table.reject(
        config.meshed_radius(largest) > largest ? surface_keys().voxel_size : surface_keys().radius,
        fmt::format("lets a metaball reach {:.3g} m, which spans this wrapping "
                    "world; lower it",
                    config.influence_radius(largest)));
  }
  return config;
}

std::vector<SurfaceConfig> configs_for_table(const Scene& scene, const Model& model,
                                             std::size_t index) {
  const Table& table = scene.surfaces()[index];
  std::vector<SpeciesId> members(model.species.size());
  std::iota(members.begin(), members.end(), 0);
  if (table.is_set(surface_keys().species))
    members = resolve_species(scene, model, table, surface_keys().species);
  if (table.flag(surface_keys().merge) && !members.empty()) {
    return {make_config(scene, model, index, table.name(), members)};
  }
  std::vector<SurfaceConfig> configs;
  configs.reserve(members.size());
  for (const SpeciesId id : members) {
    configs.push_back(
        make_config(scene, model, index, table.name() + '.' + model.species[id].name, {id}));
  }
  return configs;
}

/// Warns once per table, rather than once for each of its species.
void warn_coarse_voxels(const Table& table, const std::vector<SurfaceConfig>& configs,
                        Model& model) {
  for (const SurfaceConfig& config : configs) {
    for (const SpeciesId id : config.species) {
      const double min_radius = radii_of(config, model.species[id]).low;
      if (config.meshed_radius(min_radius) <= min_radius * (1 + 1e-9)) continue;
      model.warnings.push_back(table.message(
          surface_keys().voxel_size,
          fmt::format("is too coarse for the radius {:.3g} of species {}, which is meshed as "
                      "{:.3g}; lower it, or raise \"radius\"",
                      min_radius, quote(model.species[id].name),
                      config.meshed_radius(min_radius))));
      return;
    }
  }
}

}  // namespace

double SurfaceConfig::meshed_radius(double requested) const {
  return std::max(requested, kMinRadiusVoxels * voxel_size);
}

double SurfaceConfig::influence_radius(double requested) const {
  const double meshed = meshed_radius(requested);
  return meshed + std::max(blend * meshed, kMinMarginVoxels * voxel_size);
}

std::vector<SurfaceConfig> surface_configs(const Scene& scene, const Model& model) {
  std::vector<SurfaceConfig> configs;
  for (std::size_t index = 0; index < scene.surfaces().size(); ++index) {
    if (!scene.surfaces()[index].flag(surface_keys().enabled)) continue;
    std::ranges::move(configs_for_table(scene, model, index), std::back_inserter(configs));
  }
  return configs;
}

void check_surfaces(const Scene& scene, Model& model) {
  for (std::size_t index = 0; index < scene.surfaces().size(); ++index) {
    const Table& table = scene.surfaces()[index];
    const std::vector<SurfaceConfig> configs = configs_for_table(scene, model, index);
    if (table.flag(surface_keys().enabled)) warn_coarse_voxels(table, configs, model);
  }
}

}  // namespace shoal::core
