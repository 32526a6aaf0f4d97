// The members of the public `Simulation` that change its scene.
#include "api/access.hpp"
#include "core/base/error.hpp"
#include "core/scene/scene_reader.hpp"

namespace shoal {
namespace {

core::Table parse_obstacle(std::string_view name, std::string_view keys,
                           const std::optional<core::Value>& shape = {}) {
  core::Scene scratch("add_obstacle");
  core::add_from_text(scratch, "obstacle", std::string(name), shape, keys, "add_obstacle");
  return std::move(scratch.obstacles()[0]);
}

std::optional<core::Quaternion> checked_rotation(std::optional<Quat> rotation,
                                                 std::string_view where) {
  if (!rotation) return std::nullopt;
  const core::Quaternion quaternion{core::Vec3d(*rotation), rotation->w};
  const double size = add_dot(quaternion.w * quaternion.w, quaternion.axis, quaternion.axis);
  if (!(size > 1e-6 && size < 1e6))
    core::refuse(where, "the rotation is not a quaternion of unit length; normalize it");
  return quaternion;
}

}  // namespace

Scene Simulation::scene() const { return Scene(impl_->engine.scene()); }

void Simulation::set(std::string_view path, double value) {
  set(path, core::Value(value).to_toml());
}

void Simulation::set(std::string_view path, std::string_view value) {
  core::Scene scene = impl_->engine.scene();
  core::set_from_text(scene, path, value, std::string(path));
  impl_->engine.edit(std::move(scene));
}

void Simulation::edit(const Scene& scene) {
  impl_->engine.edit(*scene.scene_, core::Simulation::Counts::kFollowScene);
}

void Simulation::add_table(std::string_view section, std::string_view keys) {
  core::Scene scene = impl_->engine.scene();
  core::add_from_text(scene, section, {}, {}, keys, "add_table");
  if (section == "obstacle") return impl_->engine.add_obstacle(std::move(scene.obstacles().back()));
  impl_->engine.edit(std::move(scene), core::Simulation::Counts::kFollowScene);
}

void Simulation::remove_table(std::string_view section, std::string_view name) {
  if (section == "obstacle") return remove_obstacle(name);
  core::Scene scene = impl_->engine.scene();
  scene.remove(section, name, "remove_table");
  impl_->engine.edit(std::move(scene), core::Simulation::Counts::kFollowScene);
}

void Simulation::move_target(std::string_view name, Vec3 position) {
  impl_->engine.move_target(name, impl_->local(position, "move_target"));
}

void Simulation::add_obstacle(std::string_view name, std::string_view keys) {
  impl_->engine.add_obstacle(parse_obstacle(name, keys));
}

void Simulation::add_obstacle(std::string_view name, std::span<const Vec3> vertices,
                              std::span<const std::uint32_t> indices, std::string_view keys) {
  core::TriangleSoup soup = api::make_soup(vertices, indices, "add_obstacle");
  impl_->engine.add_obstacle(parse_obstacle(name, keys, "mesh"), std::move(soup));
}

void Simulation::move_obstacle(std::string_view name, Vec3 position, std::optional<Quat> rotation) {
  impl_->engine.move_obstacle(name, impl_->local(position, "move_obstacle"),
                              checked_rotation(rotation, "move_obstacle"));
}

void Simulation::teleport_obstacle(std::string_view name, Vec3 position,
                                   std::optional<Quat> rotation) {
  impl_->engine.teleport_obstacle(name, impl_->local(position, "teleport_obstacle"),
                                  checked_rotation(rotation, "teleport_obstacle"));
}

void Simulation::remove_obstacle(std::string_view name) { impl_->engine.remove_obstacle(name); }

}  // namespace shoal
