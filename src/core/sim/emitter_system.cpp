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

/// Whether keyframes change its shape or its agents' velocity.
bool has_keyframed_shape(const Table& table) {
  return std::ranges::any_of(table.schema().keys(), [&](Key key) {
    return table.is_keyframed(key) && key != emitter_keys().position && key != emitter_keys().rate;
  });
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
        import_transform(table, keys.units, keys.up, asset->space) *
            Affine{.origin = asset->offset});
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

struct EmitterSystem::Emission {
  const Emitter& emitter;
  Vec3d start;
  Vec3d path;
  Vec3d velocity;
  double before;  ///< the cumulative emission at each end of the step
  double after;
  Range active;  ///< the part of the step in which it emits, from 0 to 1

  [[nodiscard]] std::uint64_t first() const { return static_cast<std::uint64_t>(before); }
  [[nodiscard]] std::size_t count() const {
    return after > before ? static_cast<std::uint64_t>(after) - first() : 0;
  }
  /// How far through the step its agent `k` is born.
  [[nodiscard]] double birth_time(std::size_t k) const {
    return active.low + (active.high - active.low) *
                            (static_cast<double>(first() + k + 1) - before) / (after - before);
  }
};

State EmitterSystem::emit(const StepContext& step, std::uint64_t first_id,
                          std::vector<Birth>& births, std::set<std::string>& notes) {
  // A keyframed shape is evaluated this often in a step, so that a turning jet leaves no spokes.
  constexpr std::size_t kShapesPerStep = 16;
  State born(step.model.world.dimensions, 0);
  born.next_id = first_id;
  for (const Emitter& emitter : step.model.emitters) {
    const Emission emission = plan(step, emitter);
    const std::size_t count = emission.count();
    if (count == 0) continue;
    choose_sides(step, emitter, notes);
    const std::size_t parts = has_keyframed_shape(step.scene.emitters()[emitter.table])
                                  ? std::min(count, kShapesPerStep)
                                  : 1;
    for (std::size_t part = 0; part < parts; ++part)
      emit(step, emission, {part * count / parts, (part + 1) * count / parts}, born, births);
  }
  for (std::size_t index = 0; index < states_.size(); ++index) {
    if (!step.scene.emitters()[index].flag(emitter_keys().enabled)) states_[index].position.reset();
  }
  return born;
}

EmitterSystem::Emission EmitterSystem::plan(const StepContext& step, const Emitter& emitter) {
  // After an edit, the emitter moves on from its previous position. A jump leaves no path.
  EmitterState& state = states_[emitter.table];
  const Vec3d planned = position_at(step, emitter, step.from);
  const Vec3d start = state.position.value_or(planned);
  const Vec3d by_edit = step.edits.fraction * (planned - start);
  state.position =
      position_at(step, emitter, step.to) + (1 - step.edits.fraction) * (start - planned);
  const bool has_path = !jumps(step, emitter);
  const Vec3d path = has_path ? *state.position - start : Vec3d();
  const Vec3d true_path = has_path ? path + (step.edits.speed_scale - 1) * by_edit : Vec3d();

  const Table& table = step.scene.emitters()[emitter.table];
  const auto within_step = [&](double time) {
    return std::clamp((time - step.from) / (step.to - step.from), 0.0, 1.0);
  };
  return {.emitter = emitter,
          .start = start,
          .path = path,
          .velocity = (1 / step.model.timing.step) * true_path,
          .before = cumulative_emission(table, emitter, step.from),
          .after = cumulative_emission(table, emitter, step.to),
          .active = {within_step(emitter.time_range.start), within_step(emitter.time_range.end)}};
}

/// An emitter may pass through a mesh, so a mesh is a room only if the emitter starts in it.
void EmitterSystem::choose_sides(const StepContext& step, const Emitter& emitter,
                                 std::set<std::string>& notes) {
  FreeSides& sides = states_[emitter.table].sides;
  const auto is_undecided = [&](const Table& obstacle) {
    return is_a<MeshKeys>(obstacle) && obstacle.flag(keys_of<ObstacleKeys>().enabled) &&
           !sides.contains(obstacle.name());
  };
  if (std::ranges::none_of(step.scene.obstacles(), is_undecided)) return;
  const double time = emitter.time_range.start;
  SpawnConfig shape =
      emitter_shape(emitter_at(step.scene.emitters()[emitter.table], time), step.model.world);
  shape.center = position_at(step, emitter, time);
  const CollisionWorld obstacles = step.animator.at_rest(step.scene, time);
  const SpawnSampler sampler(step.scene, step.model, obstacles, shape,
                             mesh_samplers_[emitter.table].get(), SpawnSampler::Source::kEmitter,
                             &sides);
  for (std::string& note : sampler.space().room_notes()) notes.insert(std::move(note));
  for (const Table& obstacle : step.scene.obstacles()) {
    if (is_undecided(obstacle)) sides[obstacle.name()] = FreeSide::kOutside;
  }
}

void EmitterSystem::emit(const StepContext& step, const Emission& emission, IndexRange range,
                         State& born, std::vector<Birth>& births) {
  const Emitter& emitter = emission.emitter;
  EmitterState& state = states_[emitter.table];
  const double middle = std::min(emission.birth_time(range.begin + range.size() / 2), 1 - 1e-6);
  const Table evaluated =
      emitter_at(step.scene.emitters()[emitter.table], step.from + middle * (step.to - step.from));
  SpawnConfig shape = emitter_shape(evaluated, step.model.world);
  shape.center = emission.start;
  const SpawnSampler sampler(step.scene, step.model, step.animator.collision_world(), shape,
                             mesh_samplers_[emitter.table].get(), SpawnSampler::Source::kEmitter,
                             &state.sides);
  const Vec3d inherited_velocity = evaluated.number(emitter_keys().inherit) * emission.velocity;

  State batch(born.dimensions, range.size());
  batch.next_id = born.next_id + range.size();
  Column<bool> is_placed(range.size());
  step.workers.for_each(range.size(), kGrain, [&](std::size_t i) {
    const std::size_t k = range.begin + i;
    const SpawnRequest request{
        .id = static_cast<std::uint32_t>(born.next_id + i),
        .species = emitter.species[(emission.first() + k) % emitter.species.size()],
        .center = emission.start + emission.birth_time(k) * emission.path,
        .inherited_velocity = inherited_velocity};
    batch.id[i] = request.id;
    is_placed[i] = !sampler.place(request, batch, i);
  });

  std::vector<std::uint32_t> blocked_ids;
  for (std::size_t i = 0; i < range.size(); ++i) {
    if (!is_placed[i]) blocked_ids.push_back(batch.id[i]);
  }
  erase(batch, blocked_ids);
  state.blocked += blocked_ids.size();
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const double time = emission.birth_time(range.begin + batch.id[i] - born.next_id);
    births.push_back({batch.id[i], static_cast<float>(1 - time), to_vec3(batch.position.get(i)),
                      to_vec3(batch.velocity.get(i))});
  }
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
