#include "shoal/simulation.hpp"

#include <algorithm>
#include <numeric>

#include "api/access.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/scene/scene_reader.hpp"
#include "core/sim/measure/pairs.hpp"
#include "core/sim/set_state.hpp"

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

std::vector<std::uint32_t> id_range(std::uint32_t first, std::size_t count) {
  std::vector<std::uint32_t> ids(count);
  std::iota(ids.begin(), ids.end(), first);
  return ids;
}

core::Table parse_obstacle(std::string_view name, std::string_view keys,
                           const std::optional<core::Value>& shape = {}) {
  core::Scene scratch("add_obstacle");
  core::add_from_text(scratch, "obstacle", std::string(name), shape, keys, "add_obstacle");
  return std::move(scratch.obstacles()[0]);
}

const core::Frame& frame_with_poses(core::Access::Impl& impl, std::string_view accessor) {
  if (!impl.engine.model().needs_pose()) {
    core::refuse(accessor, "dots have none; give a species a \"model\", such as \"bird\"");
  }
  return impl.engine.clock().frame();
}

using core::checked_vector;

}  // namespace

void Simulation::Impl::start() {
  engine.start(frame_bytes_per_agent(engine.model()));
  engine.clock().step(-engine.state_info().step);
}

core::Vec3d Simulation::Impl::local(Vec3 point, std::string_view where) const {
  return checked_vector(point, where) - engine.model().world.origin;
}

Simulation::Simulation(const Scene& scene, const Options& options)
    : impl_(std::make_unique<Impl>(*scene.scene_, options)) {
  impl_->start();
}

Simulation::Simulation(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step(std::int64_t count) { impl_->engine.clock().step(count); }
void Simulation::advance(double seconds) { impl_->engine.clock().advance(seconds); }

void Simulation::set(std::string_view path, double value) {
  set(path, core::Value(value).to_toml());
}

void Simulation::set(std::string_view path, std::string_view value) {
  core::Scene scene = impl_->engine.scene();
  core::set_from_text(scene, path, value, std::string(path));
  impl_->engine.edit(std::move(scene));
}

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

void Simulation::move_target(std::string_view name, Vec3 position) {
  impl_->engine.move_target(name, impl_->local(position, "move_target"));
}

void Simulation::add_obstacle(std::string_view name, std::string_view keys) {
  impl_->engine.add_obstacle(parse_obstacle(name, keys));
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
  impl_->engine.add_obstacle(parse_obstacle(name, keys, "mesh"), std::move(soup));
}

void Simulation::move_obstacle(std::string_view name, Vec3 position, std::optional<Quat> rotation) {
  std::optional<core::Quaternion> quaternion;
  if (rotation) {
    quaternion = {core::Vec3d(*rotation), rotation->w};
    const double size = add_dot(quaternion->w * quaternion->w, quaternion->axis, quaternion->axis);
    if (!(size > 1e-6 && size < 1e6)) {
      core::refuse("move_obstacle",
                   "the rotation is not a quaternion of unit length; normalize it");
    }
  }
  impl_->engine.move_obstacle(name, impl_->local(position, "move_obstacle"), quaternion);
}

void Simulation::remove_obstacle(std::string_view name) { impl_->engine.remove_obstacle(name); }

double Simulation::time() const { return impl_->engine.clock().time(); }

std::span<const std::uint32_t> Simulation::ids() const { return impl_->engine.clock().ids(); }
std::array<double, 3> Simulation::origin() const {
  const core::Vec3d& origin = impl_->engine.model().world.origin;
  return {origin.x, origin.y, origin.z};
}

std::span<const Vec3> Simulation::positions() const {
  const core::Vec3d& origin = impl_->engine.model().world.origin;
  const std::span<const Vec3> local = local_positions();
  if (length(origin) == 0) return local;
  impl_->true_positions.resize(local.size());
  std::ranges::transform(local, impl_->true_positions.begin(),
                         [&](Vec3 p) { return core::to_vec3(origin + core::to_vec3d(p)); });
  return impl_->true_positions;
}

std::span<const Vec3> Simulation::local_positions() const {
  return impl_->engine.clock().frame().position;
}
std::span<const Vec3> Simulation::velocities() const {
  return impl_->engine.clock().frame().velocity;
}
std::span<const std::uint16_t> Simulation::species() const {
  return impl_->engine.clock().frame().species;
}
std::span<const Quat> Simulation::orientations() const {
  return frame_with_poses(*impl_, "orientations").orientation;
}
std::span<const float> Simulation::phases() const {
  return frame_with_poses(*impl_, "phases").phase;
}
std::span<const float> Simulation::scales() const { return impl_->engine.clock().frame().scale; }

std::vector<std::string> Simulation::species_names() const {
  return impl_->engine.model().species_names();
}

std::vector<std::string> Simulation::attribute_names() const {
  return impl_->engine.model().attribute_names();
}

std::span<const float> Simulation::attribute(std::string_view name) const {
  return impl_->engine.clock()
      .frame()
      .attributes[impl_->engine.model().find_attribute(name, "attribute")];
}

void Simulation::set_attribute(std::string_view name, std::span<const float> values) {
  impl_->engine.clock().set_attribute(impl_->engine.model().find_attribute(name, "attribute"),
                                      values);
}

std::vector<std::array<double, 3>> Simulation::unwrapped_positions() const {
  const core::World& world = impl_->engine.model().world;
  if (world.boundary == core::Boundary::kWrap && !world.counts_images) {
    core::refuse(
        "unwrapped_positions",
        "the agents' crossings have not been counted; set world.unwrap = true from the start");
  }
  const core::Frame& frame = impl_->engine.clock().frame();
  std::vector<std::array<double, 3>> positions(frame.size());
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const core::Vec3d images = frame.image.empty() ? core::Vec3d() : core::to_vec3d(frame.image[i]);
    const core::Vec3d p = world.origin + core::to_vec3d(frame.position[i]) + images * world.size;
    positions[i] = {p.x, p.y, p.z};
  }
  return positions;
}

std::vector<Pair> Simulation::pairs(double radius) const {
  core::Simulation& engine = impl_->engine;
  return core::find_pairs(engine.clock().frame(), engine.model().world, radius, engine.workers());
}

std::vector<std::string> Simulation::warnings() const { return impl_->engine.warnings(); }

std::uint64_t Simulation::state_hash() const { return impl_->engine.hash(); }

}  // namespace shoal
