#include "core/model/compile.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/model/behaviors.hpp"
#include "core/model/casting.hpp"
#include "core/model/emitter.hpp"
#include "core/model/look.hpp"
#include "core/scene/measure_keys.hpp"
#include "core/model/obstacle.hpp"
#include "core/model/species.hpp"
#include "core/model/surface.hpp"

namespace shoal::core {
namespace {

World compile_world(const Scene& scene) {
  const auto& keys = keys_of<WorldKeys>();
  const Table& table = scene.world();
  World world{.dimensions = static_cast<int>(table.integer(keys.dimensions)),
              .boundary = table.word<Boundary>(keys.boundary),
              .seed = static_cast<std::uint64_t>(table.integer(keys.seed))};
  if (table.is_set(keys.agents)) world.agents = scene.folder() / table.text(keys.agents);

  const Point center = table.point(keys.center, world.dimensions);
  const Point size = table.point(keys.size, world.dimensions);
  for (int axis = 0; axis < world.dimensions; ++axis) {
    if (size[axis] < 1e-4 * std::abs(center[axis])) {
      table.reject(keys.center,
                   "is too far from the origin for floats to resolve positions in so small "
                   "a box; move it nearer");
    }
    world.low[axis] = static_cast<float>(center[axis] - size[axis] / 2);
    world.high[axis] = static_cast<float>(center[axis] + size[axis] / 2);
    world.size[axis] = static_cast<float>(world.high[axis] - world.low[axis]);
  }
  return world;
}

Timing compile_timing(const Table& table) {
  const auto& keys = keys_of<TimeKeys>();
  for (const Key length : {keys.duration, keys.warmup}) {
    if (table.number(length) / table.number(keys.step) <= kMostSteps) continue;
    table.reject(length, fmt::format("is more than {:.0e} steps; shorten it, or lengthen \"step\"",
                                     kMostSteps));
  }
  return {.step = table.number(keys.step),
          .duration = table.number(keys.duration),
          .warmup = table.number(keys.warmup),
          .fps = table.number(keys.fps),
          .speed = table.number(keys.speed)};
}

Survey compile_survey(const Scene& scene, const Model& model) {
  const auto& keys = keys_of<MeasureKeys>();
  const Table& table = scene.measure();
  Survey survey;
  if (table.is_set(keys.species)) survey.species = find_species(scene, model, table, keys.species);
  if (table.is_set(keys.link_distance)) survey.link_distance = table.number(keys.link_distance);
  return survey;
}

}  // namespace

Model compile(const Scene& scene) {
  Model model{.world = compile_world(scene), .timing = compile_timing(scene.time())};
  model.species = compile_species(scene.species(), model.world, model.warnings);
  if (model.species.empty()) {
    model.warnings.push_back(scene.source() + ": there are no agents; add a [[species]]");
  }

  check_props(scene, model.world);
  compile_behaviors(scene, model);
  compile_emitters(scene, model);
  check_surfaces(scene, model);
  check_look(scene, model);
  model.survey = compile_survey(scene, model);
  return model;
}

Scene spelled_out(Scene scene) {
  spell_out_behaviors(scene, compile(scene));
  scene.rename_files([](const std::filesystem::path& file) {
    // Lexical normalization is wrong after a symlink, where ".." is the parent of its target.
    std::filesystem::path whole;
    for (const std::filesystem::path& part : std::filesystem::absolute(file)) {
      std::error_code error;
      if (part == ".." && std::filesystem::is_symlink(whole, error))
        whole = std::filesystem::weakly_canonical(whole, error);
      whole = (whole / part).lexically_normal();
      if (!whole.has_filename()) whole = whole.parent_path();
    }
    return whole.string();
  });
  return scene;
}

}  // namespace shoal::core
