#include "core/model/spawning/spawn.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/language/program.hpp"
#include "core/model/spawning/spawn_sampler.hpp"
#include "core/model/step/pose_data.hpp"

namespace shoal::core {
namespace {

using Law = MotionData::Law;

void place_or_refuse(const SpawnSampler& sampler, const SpawnRequest& request, const Table& species,
                     State& state, std::size_t i) {
  const std::optional<SpawnSampler::Blocker> obstacle = sampler.place(request, state, i);
  if (!obstacle) return;
  species.reject(keys_of<SpeciesKeys>().spawn.shape,
                 *obstacle == nullptr
                     ? "lies wholly or almost wholly outside the walls; move or shrink it, or "
                       "enlarge \"world.size\""
                     : fmt::format("has no room for a body, because of {}; move or enlarge the "
                                   "spawn shape, or lower \"radius\"",
                                   (*obstacle)->label()));
}

/// The heading of an agent that has never moved.
Vec3d initial_heading(const Model& model, RandomKey key, SpeciesId species, std::uint32_t id) {
  if (const std::optional<Vec3d>& given = model.species[species].spawn.direction) return *given;
  return Random(key, id).direction(model.world.dimensions);
}

/// Draws the attributes that the state lacks, and wraps those that have a period.
void fit_attributes(State& state, const Model& model) {
  for (std::size_t k = 0; k < model.attributes.size(); ++k) {
    const auto& [name, initial, period] = model.attributes[k];
    Column<float>& values = state.attributes[k];
    if (values.empty()) {
      values.resize(state.size());
      const RandomKey key(model.world.seed, "attribute " + name);
      for (std::size_t i = 0; i < state.size(); ++i) {
        const double fraction = Random(key, state.id[i]).uniform();
        values[i] = static_cast<float>(initial.low + fraction * (initial.high - initial.low));
      }
    }
    for (float& value : values) {
      if (period)
        value =
            static_cast<float>(language::apply_operation(language::Op::kModulo, {value, *period}));
      value = period && std::abs(value) >= *period ? 0 : value + 0.0F;
    }
  }
}

}  // namespace

State spawn(const Scene& scene, const Model& model, const CollisionWorld& collision_world,
            const SurfaceSamplers& mesh_samplers, const ThreadPool& workers,
            std::set<std::string>& notes) {
  State state(model.world.dimensions, model.agent_count());
  state.step = model.timing.first_step();
  std::size_t first = 0;
  for (std::size_t index = 0; index < model.species.size(); ++index) {
    const Species& species = model.species[index];
    if (species.count == 0) continue;
    const SpawnSampler sampler(scene, model, collision_world, species.spawn,
                               mesh_samplers[species.table].get(), SpawnSampler::Source::kSpecies);
    for (std::string& note : sampler.space().room_notes()) notes.insert(std::move(note));
    workers.for_each(species.count, kLightGrain, [&](std::size_t k) {
      const SpawnRequest request{.id = static_cast<std::uint32_t>(first + k),
                                 .species = static_cast<SpeciesId>(index),
                                 .center = species.spawn.center,
                                 .spiral_index = k};
      place_or_refuse(sampler, request, scene.species()[species.table], state, first + k);
    });
    first += species.count;
  }
  fit_columns(state, model);
  return state;
}

State spawn_batch(const Scene& scene, const Model& model, const CollisionWorld& collision_world,
                  const SurfaceSamplers& mesh_samplers, const SpawnBatch& batch) {
  State state(model.world.dimensions, batch.count);
  if (batch.count == 0) return state;
  const Species& species = model.species[batch.species];
  SpawnConfig spawn = species.spawn;
  spawn.center = batch.center.value_or(spawn.center);
  const SpawnSampler sampler(scene, model, collision_world, spawn,
                             mesh_samplers[species.table].get(), SpawnSampler::Source::kSpecies);
  for (std::uint32_t i = 0; i < batch.count; ++i) {
    place_or_refuse(sampler, {batch.first_id + i, batch.species, spawn.center},
                    scene.species()[species.table], state, i);
  }
  return state;
}

void fit_columns(State& state, const Model& model) {
  const bool derive_heading = model.needs_heading() && state.heading.empty();
  const bool derive_pose = model.needs_pose() && state.orientation[0].empty();
  const bool derive_birth = model.needs_age() && state.birth.empty();
  fit_attributes(state, model);
  resize_columns(state, model, state.size());
  if (derive_birth) std::ranges::fill(state.birth, static_cast<std::uint32_t>(state.step));

  const MotionData motion(model);
  const PoseData poses(model);
  const RandomKey heading_key(model.world.seed, "heading");
  Law law;
  for (std::size_t i = 0; i < state.size(); ++i) {
    state.next_id = std::max(state.next_id, std::uint64_t{state.id[i]} + 1);
    if (model.world.boundary == Boundary::kWrap) {
      const Vec3d given = state.position.get(i);
      state.position.set(i, law.wrap(given, motion.box));
      if (!state.image.empty())
        state.image.set(
            i, state.image.get(i) + law.images_between(given, state.position.get(i), motion.box));
    }
    if (derive_heading) {
      const Vec3d velocity = state.velocity.get(i);
      state.heading.set(i, law.is_zero(velocity)
                               ? initial_heading(model, heading_key, state.species[i], state.id[i])
                               : law.unit(velocity));
    }
    if (derive_pose)
      set_pose(state, i, poses.initial_pose(state.id[i], state.heading.get(i), poses.rule.up));
  }
}

}  // namespace shoal::core
