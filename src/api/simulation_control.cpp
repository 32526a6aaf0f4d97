// The members of the public `Simulation` that add, remove and change agents.
#include <numeric>

#include "api/access.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/sim/set_state.hpp"

namespace shoal {
namespace {

using core::checked_vector;
using core::Ids;

core::SpeciesId find_species(const core::Model& model, std::string_view name) {
  const auto found = std::ranges::find(model.species, name, &core::Species::name);
  if (found == model.species.end()) {
    core::refuse("spawn", "no species is named {}; {}", core::quote(name),
                 core::suggest(name, model.species_names()));
  }
  return static_cast<core::SpeciesId>(found - model.species.begin());
}

std::vector<std::uint32_t> id_range(std::uint32_t first, std::size_t count) {
  std::vector<std::uint32_t> ids(count);
  std::iota(ids.begin(), ids.end(), first);
  return ids;
}

/// The ids and the values of the rows in which `given` differs from `now`.
std::pair<std::vector<std::uint32_t>, std::vector<Vec3>> changed_rows(Ids ids,
                                                                      std::span<const Vec3> now,
                                                                      std::span<const Vec3> given,
                                                                      std::string_view where) {
  core::require_one_per_agent(given.size(), ids.size(), where);
  std::pair<std::vector<std::uint32_t>, std::vector<Vec3>> changed;
  for (std::size_t k = 0; k < ids.size(); ++k) {
    if (given[k] == now[k]) continue;
    changed.first.push_back(ids[k]);
    changed.second.push_back(given[k]);
  }
  return changed;
}

}  // namespace

std::vector<std::uint32_t> Simulation::spawn(std::string_view species, std::size_t count,
                                             std::optional<Vec3> center) {
  std::optional<core::Vec3d> point;
  if (center) point = impl_->local(*center, "spawn");
  return id_range(impl_->engine.spawn(find_species(impl_->engine.model(), species), count, point),
                  count);
}

std::vector<std::uint32_t> Simulation::spawn(std::string_view species,
                                             std::span<const Vec3> positions,
                                             std::span<const Vec3> velocities) {
  if (!velocities.empty() && velocities.size() != positions.size()) {
    core::refuse("spawn", "was given {} positions and {} velocities; give as many, or none",
                 positions.size(), velocities.size());
  }
  core::State spawned(impl_->engine.model().world.dimensions, positions.size());
  std::ranges::fill(spawned.species, find_species(impl_->engine.model(), species));
  for (std::size_t i = 0; i < spawned.size(); ++i) {
    spawned.position.set(i, impl_->local(positions[i], "spawn"));
    if (!velocities.empty()) spawned.velocity.set(i, checked_vector(velocities[i], "spawn"));
  }
  return id_range(impl_->engine.spawn(std::move(spawned)), positions.size());
}

void Simulation::remove(std::span<const std::uint32_t> ids) { impl_->engine.remove(ids); }

void Simulation::set_positions(Ids ids, std::span<const Vec3> positions) {
  std::vector<Vec3> local(positions.size());
  std::ranges::transform(positions, local.begin(),
                         [&](Vec3 p) { return core::to_vec3(impl_->local(p, "positions")); });
  set_local_positions(ids, local);
}

void Simulation::set_local_positions(Ids ids, std::span<const Vec3> positions) {
  impl_->engine.clock().set_positions(ids, positions);
}

void Simulation::set_velocities(Ids ids, std::span<const Vec3> velocities) {
  impl_->engine.clock().set_velocities(ids, velocities);
}

void Simulation::set_attribute(std::string_view name, Ids ids, std::span<const float> values) {
  core::set_attribute(impl_->engine, impl_->engine.model().find_attribute(name, "attribute"), ids,
                      values);
}

void Simulation::set_local_positions(std::span<const Vec3> positions) {
  const auto [changed, values] = changed_rows(ids(), local_positions(), positions, "positions");
  set_local_positions(changed, values);
}

void Simulation::set_velocities(std::span<const Vec3> velocities) {
  const auto [changed, values] = changed_rows(ids(), this->velocities(), velocities, "velocities");
  set_velocities(changed, values);
}

void Simulation::set_attribute(std::string_view name, std::span<const float> values) {
  set_attribute(name, ids(), values);
}

void Simulation::accelerate(Ids ids, std::span<const Vec3> accelerations, double seconds) {
  core::accelerate(impl_->engine, ids, accelerations, seconds);
}

}  // namespace shoal
