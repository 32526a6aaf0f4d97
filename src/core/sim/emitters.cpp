#include "core/sim/emitters.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/parameters/keyframes.hpp"
#include "core/base/text.hpp"
#include "core/model/emitter.hpp"
#include "core/scene/emitter_keys.hpp"
#include "core/model/spawning/nursery.hpp"

namespace shoal::core {
namespace {

const EmitterKeys& keys() { return keys_of<EmitterKeys>(); }

/// Enough agents to be worth waking a thread for.
constexpr std::size_t kGrain = 512;

Point place_at(const Emitters::Step& step, const Emitter& emitter, double time) {
  if (emitter.target) return step.stage.target(step.scene, *emitter.target, time);
  return emitter_shape(emitter_at(step.scene.emitters()[emitter.table], time), step.model.world)
      .center;
}

bool jumps(const Emitters::Step& step, const Emitter& emitter) {
  if (emitter.target) {
    return step.stage.target_jumps(step.scene, *emitter.target, step.from, step.to);
  }
  const Table& table = step.scene.emitters()[emitter.table];
  return table.is_keyframed(keys().position) &&
         jumps_between(table.value(keys().position).as<Value::Keyframes>(), step.from, step.to);
}

}  // namespace

Scatters load_scatters(const std::vector<Table>& tables, const SpawnKeys& keys,
                       const std::filesystem::path& folder, Assets& assets) {
  Scatters scatters(tables.size());
  for (std::size_t index = 0; index < tables.size(); ++index) {
    const Table& table = tables[index];
    const bool is_other =
        table.is_set(keys.shape) && table.word<SpawnShape>(keys.shape) != SpawnShape::kMesh;
    if (is_other || !table.is_set(keys.file)) continue;
    const std::shared_ptr<const MeshAsset> asset = loaded_for(
        table, keys.file, [&] { return assets.mesh({.file = folder / table.text(keys.file)}); });
    scatters[index] =
        std::make_unique<Scatter>(std::shared_ptr<const Mesh>(asset, &asset->mesh),
                                  conversion_of(table, keys.units, keys.up, asset->space));
  }
  return scatters;
}

Emitters::Emitters(const Scene& scene, Assets& assets)
    : scatters_(load_scatters(scene.emitters(), keys().spawn, scene.folder(), assets)) {
  for (const Table& table : scene.emitters()) spouts_.push_back({table.name()});
}

void Emitters::go_on_from(const Emitters& earlier) {
  for (Spout& spout : spouts_) {
    const auto found = std::ranges::find(earlier.spouts_, spout.name, &Spout::name);
    if (found != earlier.spouts_.end()) spout = *found;
  }
}

double Emitters::owed(const Step& step) {
  double total = 0;
  for (const Emitter& emitter : step.model.emitters) {
    const Table& table = step.scene.emitters()[emitter.table];
    total += std::floor(agents_owed(table, emitter, step.to)) -
             std::floor(agents_owed(table, emitter, step.from));
  }
  return std::max(total, 0.0);
}

State Emitters::emit(const Step& step, std::uint64_t first_id) {
  State born(step.model.world.dimensions, 0);
  born.next_id = first_id;
  for (const Emitter& emitter : step.model.emitters) emit(step, emitter, born);
  for (std::size_t index = 0; index < spouts_.size(); ++index) {
    if (!step.scene.emitters()[index].flag(keys().enabled)) spouts_[index].place.reset();
  }
  return born;
}

void Emitters::emit(const Step& step, const Emitter& emitter, State& born) {
  // After an edit, the emitter moves on from its previous position. A jump leaves no path.
  Spout& spout = spouts_[emitter.table];
  const Point planned = place_at(step, emitter, step.from);
  const Point start = spout.place.value_or(planned);
  spout.place = place_at(step, emitter, step.to) + (1 - step.share) * (start - planned);
  const Point path = jumps(step, emitter) ? Point() : *spout.place - start;

  const Table& table = step.scene.emitters()[emitter.table];
  const double before = agents_owed(table, emitter, step.from);
  const double after = agents_owed(table, emitter, step.to);
  if (std::floor(after) <= std::floor(before)) return;
  const auto first = static_cast<std::uint64_t>(before);
  const std::size_t count = static_cast<std::uint64_t>(after) - first;

  const Table still = emitter_at(table, step.from);
  Spawn shape = emitter_shape(still, step.model.world);
  shape.center = start;
  const Nursery nursery(step.scene, step.model, step.stage.set(), shape,
                        scatters_[emitter.table].get(), Nursery::Parent::kEmitter);
  const Point drift = (still.number(keys().inherit) / step.model.timing.step) * path;

  State brood(born.dimensions, count);
  brood.next_id = born.next_id + count;
  Column<bool> has_room(count);
  step.workers.for_each(count, kGrain, [&](std::size_t k) {
    const double share = (static_cast<double>(first + k + 1) - before) / (after - before);
    const Birth birth{.id = static_cast<std::uint32_t>(born.next_id + k),
                      .species = emitter.species[(first + k) % emitter.species.size()],
                      .center = start + share * path,
                      .drift = drift};
    brood.id[k] = birth.id;
    has_room[k] = !nursery.bear(birth, brood, k);
  });
  std::vector<std::uint32_t> unborn;
  for (std::size_t k = 0; k < count; ++k) {
    if (!has_room[k]) unborn.push_back(brood.id[k]);
  }
  erase(brood, unborn);
  spout.unborn += unborn.size();
  append(born, brood);
}

std::vector<std::string> Emitters::warnings(const Scene& scene) const {
  std::vector<std::string> lines;
  for (std::size_t index = 0; index < spouts_.size(); ++index) {
    if (spouts_[index].unborn == 0) continue;
    lines.push_back(scene.emitters()[index].remark(
        keys().position,
        fmt::format("was within an obstacle or outside the walls, and so {} did not spawn; move "
                    "it, or if it is in a room, give that \"contains = true\"",
                    counted(spouts_[index].unborn, "agent"))));
  }
  return lines;
}

}  // namespace shoal::core
