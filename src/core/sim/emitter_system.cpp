#include "core/sim/emitter_system.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/parameters/keyframes.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/compile_emitters.hpp"
#include "core/model/spawning/spawn_sampler.hpp"
#include "core/scene/emitter_keys.hpp"

namespace shoal::core {
namespace {

const EmitterKeys& emitter_keys() { return keys_of<EmitterKeys>(); }

/// Enough agents to be worth waking a thread for.
constexpr std::size_t kGrain = 512;

Vec3d position_at(const EmitterSystem::StepContext& step, const Emitter& emitter, double time) {
  if (emitter.target) return step.animator.target_position(step.scene, *emitter.target, time);
  return emitter_shape(emitter_at(step.scene.emitters()[emitter.table], time), step.model.world)
      .center;
}

bool jumps(const EmitterSystem::StepContext& step, const Emitter& emitter) {
  if (emitter.target) {
    return step.animator.target_jumps(step.scene, *emitter.target, step.from, step.to);
  }
  const Table& table = step.scene.emitters()[emitter.table];
  return table.is_keyframed(emitter_keys().position) &&
         jumps_between(table.value(emitter_keys().position).as<Value::Keyframes>(), step.from,
                       step.to);
}

}  // namespace

SurfaceSamplers load_surface_samplers(const std::vector<Table>& tables, const SpawnKeys& keys,
                                      const std::filesystem::path& folder, AssetCache& assets) {
  SurfaceSamplers mesh_samplers(tables.size());
  for (std::size_t index = 0; index < tables.size(); ++index) {
    const Table& table = tables[index];
    const bool is_other =
        table.is_set(keys.shape) && table.choice<SpawnShape>(keys.shape) != SpawnShape::kMesh;
    if (is_other || !table.is_set(keys.file)) continue;
    const std::shared_ptr<const MeshAsset> asset = load_for_key(
        table, keys.file, [&] { return assets.mesh({.file = folder / table.text(keys.file)}); });
    mesh_samplers[index] = std::make_unique<SurfaceSampler>(
        std::shared_ptr<const Mesh>(asset, &asset->mesh),
        import_transform(table, keys.units, keys.up, asset->space));
  }
  return mesh_samplers;
}

EmitterSystem::EmitterSystem(const Scene& scene, AssetCache& assets)
    : mesh_samplers_(
          load_surface_samplers(scene.emitters(), emitter_keys().spawn, scene.folder(), assets)) {
  for (const Table& table : scene.emitters()) states_.push_back({table.name()});
}

void EmitterSystem::continue_from(const EmitterSystem& previous) {
  for (EmitterState& state : states_) {
    const auto found = std::ranges::find(previous.states_, state.name, &EmitterState::name);
    if (found != previous.states_.end()) state = *found;
  }
}

double EmitterSystem::agents_due(const StepContext& step) {
  double total = 0;
  for (const Emitter& emitter : step.model.emitters) {
    const Table& table = step.scene.emitters()[emitter.table];
    total += std::floor(cumulative_emission(table, emitter, step.to)) -
             std::floor(cumulative_emission(table, emitter, step.from));
  }
  return std::max(total, 0.0);
}

State EmitterSystem::emit(const StepContext& step, std::uint64_t first_id) {
  State born(step.model.world.dimensions, 0);
  born.next_id = first_id;
  for (const Emitter& emitter : step.model.emitters) emit(step, emitter, born);
  for (std::size_t index = 0; index < states_.size(); ++index) {
    if (!step.scene.emitters()[index].flag(emitter_keys().enabled)) states_[index].position.reset();
  }
  return born;
}

void EmitterSystem::emit(const StepContext& step, const Emitter& emitter, State& born) {
  // After an edit, the emitter moves on from its previous position. A jump leaves no path.
  EmitterState& state = states_[emitter.table];
  const Vec3d planned = position_at(step, emitter, step.from);
  const Vec3d start = state.position.value_or(planned);
  state.position =
      position_at(step, emitter, step.to) + (1 - step.edit_fraction) * (start - planned);
  const Vec3d path = jumps(step, emitter) ? Vec3d() : *state.position - start;

  const Table& table = step.scene.emitters()[emitter.table];
  const double before = cumulative_emission(table, emitter, step.from);
  const double after = cumulative_emission(table, emitter, step.to);
  if (std::floor(after) <= std::floor(before)) return;
  const auto first = static_cast<std::uint64_t>(before);
  const std::size_t count = static_cast<std::uint64_t>(after) - first;

  const Table evaluated = emitter_at(table, step.from);
  SpawnConfig shape = emitter_shape(evaluated, step.model.world);
  shape.center = start;
  const SpawnSampler sampler(step.scene, step.model, step.animator.collision_world(), shape,
                             mesh_samplers_[emitter.table].get(), SpawnSampler::Source::kEmitter);
  const Vec3d inherited_velocity =
      (evaluated.number(emitter_keys().inherit) / step.model.timing.step) * path;

  State batch(born.dimensions, count);
  batch.next_id = born.next_id + count;
  Column<bool> is_placed(count);
  step.workers.for_each(count, kGrain, [&](std::size_t k) {
    const double fraction = (static_cast<double>(first + k + 1) - before) / (after - before);
    const SpawnRequest request{.id = static_cast<std::uint32_t>(born.next_id + k),
                               .species = emitter.species[(first + k) % emitter.species.size()],
                               .center = start + fraction * path,
                               .inherited_velocity = inherited_velocity};
    batch.id[k] = request.id;
    is_placed[k] = !sampler.place(request, batch, k);
  });
  std::vector<std::uint32_t> blocked_ids;
  for (std::size_t k = 0; k < count; ++k) {
    if (!is_placed[k]) blocked_ids.push_back(batch.id[k]);
  }
  erase(batch, blocked_ids);
  state.blocked += blocked_ids.size();
  append(born, batch);
}

std::map<std::string, std::string> EmitterSystem::warnings(const Scene& scene) const {
  std::map<std::string, std::string> lines;
  for (std::size_t index = 0; index < states_.size(); ++index) {
    if (states_[index].blocked == 0) continue;
    const Table& emitter = scene.emitters()[index];
    lines[emitter.label()] = emitter.message(
        emitter_keys().position,
        fmt::format("was within an obstacle or outside the walls, and so {} did not spawn; move "
                    "it, or if it is in a room, give that \"contains = true\"",
                    pluralize(states_[index].blocked, "agent")));
  }
  return lines;
}

}  // namespace shoal::core
