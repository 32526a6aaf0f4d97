#include "shoal/simulation.hpp"

#include <algorithm>
#include <numeric>

#include "api/access.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/sim/rewriting.hpp"
#include "core/scene/scene_reader.hpp"

namespace shoal {
namespace {

core::SpeciesId find_species(const core::Model& model, std::string_view name) {
  const auto found = std::ranges::find(model.species, name, &core::Species::name);
  if (found == model.species.end()) {
    core::refuse("spawn", "no species is named {}; {}", core::quote(name),
                 core::suggest(name, model.species_names()));
  }
  return static_cast<core::SpeciesId>(found - model.species.begin());
}

std::vector<std::uint32_t> ids_from(std::uint32_t first, std::size_t count) {
  std::vector<std::uint32_t> ids(count);
  std::iota(ids.begin(), ids.end(), first);
  return ids;
}

core::Scene with_obstacle(core::Scene scene, std::string_view name, std::string_view keys,
                          const std::optional<core::Value>& shape = {}) {
  core::add_from_text(scene, "obstacle", std::string(name), shape, keys, "add_obstacle");
  return scene;
}

const core::Frame& posed(core::Access::Impl& impl, std::string_view wanted) {
  if (!impl.engine.model().needs_pose()) {
    core::refuse(wanted, "dots have none; give a species a \"model\", such as \"bird\"");
  }
  return impl.playhead.frame();
}

using core::checked;

}  // namespace

void Simulation::Impl::start() {
  engine.start(frame_bytes_per_agent(engine.model()));
  playhead.step(-engine.tally().step);
}

Simulation::Simulation(const Scene& scene, const Options& options)
    : impl_(std::make_unique<Impl>(*scene.scene_, options)) {
  impl_->start();
}

Simulation::Simulation(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step(std::int64_t count) { impl_->playhead.step(count); }
void Simulation::advance(double seconds) { impl_->playhead.advance(seconds); }

void Simulation::set(std::string_view path, double value) {
  set(path, core::Value(value).to_toml());
}

void Simulation::set(std::string_view path, std::string_view value) {
  core::Scene scene = impl_->engine.scene();
  core::set_from_text(scene, path, value, std::string(path));
  const double step = impl_->engine.model().timing.step;
  impl_->engine.edit(std::move(scene));
  if (impl_->engine.model().timing.step != step) impl_->playhead.catch_up();
  impl_->playhead.note_change();
}

std::vector<std::uint32_t> Simulation::spawn(std::string_view species, std::size_t count,
                                             std::optional<Vec3> center) {
  std::optional<core::Point> point;
  if (center) point = checked(*center, "spawn");
  impl_->playhead.note_change();
  return ids_from(impl_->engine.spawn(find_species(impl_->engine.model(), species), count, point),
                  count);
}

std::vector<std::uint32_t> Simulation::spawn(std::string_view species,
                                             std::span<const Vec3> positions,
                                             std::span<const Vec3> velocities) {
  if (!velocities.empty() && velocities.size() != positions.size()) {
    core::refuse("spawn", "was given {} positions and {} velocities; give as many, or none",
                 positions.size(), velocities.size());
  }
  core::State born(impl_->engine.model().world.dimensions, positions.size());
  std::ranges::fill(born.species, find_species(impl_->engine.model(), species));
  for (std::size_t i = 0; i < born.size(); ++i) {
    born.position.set(i, checked(positions[i], "spawn"));
    if (!velocities.empty()) born.velocity.set(i, checked(velocities[i], "spawn"));
  }
  impl_->playhead.note_change();
  return ids_from(impl_->engine.spawn(std::move(born)), positions.size());
}

void Simulation::remove(std::span<const std::uint32_t> ids) {
  impl_->engine.remove(ids);
  impl_->playhead.note_change();
}

void Simulation::move_target(std::string_view name, Vec3 position) {
  impl_->engine.move_target(name, checked(position, "move_target"));
}

void Simulation::add_obstacle(std::string_view name, std::string_view keys) {
  impl_->engine.edit_set(with_obstacle(impl_->engine.scene(), name, keys));
}

void Simulation::add_obstacle(std::string_view name, std::span<const Vec3> vertices,
                              std::span<const std::uint32_t> indices, std::string_view keys) {
  if (indices.size() % 3 != 0) {
    core::refuse("add_obstacle", "was given {} indices; give three for each triangle",
                 indices.size());
  }
  core::TriangleSoup soup{.vertices = {vertices.begin(), vertices.end()}};
  for (std::size_t k = 0; k < indices.size(); k += 3) {
    soup.faces.push_back({indices[k], indices[k + 1], indices[k + 2]});
  }
  impl_->engine.add_mesh(with_obstacle(impl_->engine.scene(), name, keys, "mesh"), std::move(soup));
}

void Simulation::move_obstacle(std::string_view name, Vec3 position, std::optional<Quat> rotation) {
  std::optional<core::Quaternion> turn;
  if (rotation) {
    turn = {core::Point(*rotation), rotation->w};
    const double size = add_dot(turn->w * turn->w, turn->axis, turn->axis);
    if (!(size > 1e-6 && size < 1e6)) {
      core::refuse("move_obstacle",
                   "the rotation is not a quaternion of unit length; normalize it");
    }
  }
  impl_->engine.move_obstacle(name, checked(position, "move_obstacle"), turn);
}

void Simulation::remove_obstacle(std::string_view name) {
  core::Scene scene = impl_->engine.scene();
  scene.remove("obstacle", name, "remove_obstacle");
  impl_->engine.edit_set(std::move(scene));
}

double Simulation::time() const { return impl_->playhead.time(); }

std::span<const std::uint32_t> Simulation::ids() const { return impl_->playhead.frame().id; }
std::span<const Vec3> Simulation::positions() const { return impl_->playhead.frame().position; }
std::span<const Vec3> Simulation::velocities() const { return impl_->playhead.frame().velocity; }
std::span<const std::uint16_t> Simulation::species() const {
  return impl_->playhead.frame().species;
}
std::span<const Quat> Simulation::orientations() const {
  return posed(*impl_, "orientations").orientation;
}
std::span<const float> Simulation::phases() const { return posed(*impl_, "phases").phase; }
std::span<const float> Simulation::scales() const { return impl_->playhead.frame().scale; }

std::vector<std::string> Simulation::species_names() const {
  return impl_->engine.model().species_names();
}

std::uint64_t Simulation::state_hash() const { return impl_->engine.hash(); }

}  // namespace shoal
