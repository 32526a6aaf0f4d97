#include "core/model/compile/compile.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/base/system.hpp"
#include "core/model/compile/compile_attributes.hpp"
#include "core/model/compile/compile_behaviors.hpp"
#include "core/model/compile/compile_emitters.hpp"
#include "core/model/compile/compile_species.hpp"
#include "core/model/compile/look_config.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "core/model/compile/resolve_names.hpp"
#include "core/model/compile/surface_config.hpp"
#include "core/scene/measure_keys.hpp"

namespace shoal::core {
namespace {

/// In an open world, agents start around their spawn centers. In any other, they stay in the box.
Vec3d origin_of(const Scene& scene, const World& world, const Aabb& box) {
  const auto& keys = keys_of<SpeciesKeys>();
  Aabb centers;
  for (const Table& species : scene.species()) {
    const bool is_placed = world.boundary == Boundary::kOpen && species.is_set(keys.spawn_center);
    centers.include(is_placed ? species.point(keys.spawn_center, world.dimensions) : box.center());
  }
  if (scene.species().empty()) centers.include(box.center());
  return origin_for(centers, box.size());
}

World compile_world(const Scene& scene, const std::optional<Vec3d>& origin) {
  const auto& keys = keys_of<WorldKeys>();
  const Table& table = scene.world();
  World world{.dimensions = static_cast<int>(table.integer(keys.dimensions)),
              .boundary = table.choice<Boundary>(keys.boundary),
              .seed = static_cast<std::uint64_t>(table.integer(keys.seed))};
  if (table.is_set(keys.agents)) world.agents = scene.folder() / table.text(keys.agents);

  const Vec3d center = table.point(keys.center, world.dimensions);
  const Vec3d size = table.point(keys.size, world.dimensions);
  world.origin = origin && world.boundary == Boundary::kOpen
                     ? *origin
                     : origin_of(scene, world, {center - 0.5 * size, center + 0.5 * size});
  world.set_box(center - world.origin, size);
  const auto is_custom = [](const Table& behavior) {
    return behavior.schema().find("code").has_value();
  };
  world.counts_images =
      world.boundary == Boundary::kWrap &&
      (table.is_set(keys.unwrap) ? table.flag(keys.unwrap)
                                 : std::ranges::any_of(scene.behaviors(), is_custom));
  return world;
}

Timing compile_timing(const Table& table) {
  const auto& keys = keys_of<TimeKeys>();
  for (const Key length : {keys.duration, keys.warmup}) {
    if (table.number(length) / table.number(keys.step) <= kMaxSteps) continue;
    table.reject(length, fmt::format("is more than {:.0e} steps; shorten it, or lengthen \"step\"",
                                     kMaxSteps));
  }
  return {.step = table.number(keys.step),
          .duration = table.number(keys.duration),
          .warmup = table.number(keys.warmup),
          .fps = table.number(keys.fps),
          .speed = table.number(keys.speed)};
}

MeasureConfig compile_measure(const Scene& scene, const Model& model) {
  const auto& keys = keys_of<MeasureKeys>();
  const Table& table = scene.measure();
  MeasureConfig config;
  if (table.is_set(keys.species))
    config.species = resolve_species(scene, model, table, keys.species);
  if (table.is_set(keys.link_distance)) config.link_distance = table.number(keys.link_distance);
  return config;
}

}  // namespace

Vec3d origin_for(const Aabb& region, const Vec3d& world_size) {
  constexpr double kFarInSizes = 16;
  const double size = max_component(world_size + region.size());
  return max_component(abs(region.center())) > kFarInSizes * size ? region.center() : Vec3d();
}

Model compile(const Scene& scene, const std::optional<Vec3d>& origin) {
  Model model{.world = compile_world(scene, origin), .timing = compile_timing(scene.time())};
  model.species =
      compile_species(scene.species(), model.world,
                      model.timing.time_of_step(model.timing.first_step()), model.warnings);
  if (model.species.empty()) {
    model.warnings.push_back(scene.source() + ": there are no agents; add a [[species]]");
  }

  model.attributes = compile_attributes(scene);
  check_obstacles_and_targets(scene, model.world);
  for (const Table& species : scene.species()) {
    resolve_targets(scene, species);
    if (const auto target = hero_target_of(species))
      check_placed_object(*target, scene, model.world);
  }
  compile_behaviors(scene, model);
  compile_emitters(scene, model);
  check_surfaces(scene, model);
  check_look(scene, model);
  model.measure = compile_measure(scene, model);
  return model;
}

Scene resolved(Scene scene) {
  expand_generated_values(scene, compile(scene));
  scene.remap_files([](const std::filesystem::path& file) { return normal_path(file).string(); });
  return scene;
}

}  // namespace shoal::core
