#include "core/sim/stage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::core {
namespace {

std::shared_ptr<const MeshAsset> mesh_for(const Table& table, const Scene& scene,
                                          const World& world, Assets& assets,
                                          const GivenMeshes& given) {
  if (is_a<TerrainKeys>(table)) return assets.terrain(terrain_of(table, world));
  if (!is_a<MeshKeys>(table)) return nullptr;
  const Key file = keys_of<MeshKeys>().file;
  const auto found = given.find(table.name());
  if (found != given.end() && !table.is_set(file)) return found->second.built;
  const MeshSource source = mesh_source_of(table, scene.folder());
  return loaded_for(table, file, [&] { return assets.mesh(source); });
}

/// Interpolates rotation (nlerp), scale and translation separately. Blending the matrices would
/// shrink the obstacle.
Affine part_way(const Affine& from, const Affine& to, double share) {
  const Placement start(from);
  const Placement end(to);
  const Affine turn = end.rigid * start.rigid.inverse();
  if (turn.determinant() < 0) return to;
  Quaternion whole = Quaternion::from_axes(turn.axes[0], turn.axes[1], turn.axes[2]);
  const double signed_share = whole.w < 0 ? -share : share;
  whole = Quaternion{signed_share * whole.axis, 1 - share + signed_share * whole.w}.normalized();
  Affine between = Affine::from({}, whole, Point(1)) * start.rigid *
                   Affine::scaling(start.scale + share * (end.scale - start.scale));
  between.origin = from.origin + share * (to.origin - from.origin);
  return between;
}

bool is_scaled_by_its_keys(const Shape& shape) {
  return shape.kind == SHAPE_SPHERE || shape.kind == SHAPE_BOX;
}

/// The scale that takes `shape` back to its previous size.
Affine growth_undone(const Shape& shape, const Point& earlier_size) {
  const Point size = shape.extent().size();
  Affine undone;
  for (int axis = 0; axis < 3 && is_scaled_by_its_keys(shape); ++axis) {
    if (size[axis] > 0) undone.axes[axis][axis] = earlier_size[axis] / size[axis];
  }
  return undone;
}

std::string in_words(const Extent& extent) {
  return fmt::format("x {:.4g} to {:.4g}, y {:.4g} to {:.4g} and z {:.4g} to {:.4g} m",
                     extent.low.x, extent.high.x, extent.low.y, extent.high.y, extent.low.z,
                     extent.high.z);
}

Extent bounds_of(const Body& body) {
  const Affine transform = Placement(body.after).whole();
  Extent extent;
  for (const Triangle& triangle : body.shape.mesh->triangles()) {
    for (const Vec3 corner : {triangle.a, triangle.b, triangle.c})
      extent.include(transform(to_point(corner)));
  }
  return extent;
}

/// A closed mesh that a periodic boundary clips is open at that boundary.
bool is_cut_by_wrap(const Body& body, const World& world) {
  if (world.boundary != Boundary::kWrap || !body.shape.mesh || !body.shape.mesh->is_closed())
    return false;
  const Point spare = world.size - bounds_of(body).size();
  return std::min({spare.x, spare.y, world.dimensions == 3 ? spare.z : spare.y}) <= 0;
}

}  // namespace

Stage::Stage(const Scene& scene, const World& world, Assets& assets, const GivenMeshes& given,
             double time)
    : world_(world) {
  const auto load = [&](const Table& table) {
    Prop prop{.name = table.name(),
              .mesh = mesh_for(table, scene, world, assets, given),
              .motion = motion_of(table, scene.folder(), assets),
              .is_keyframed = !table.key_times().empty()};
    if (is_a<MeshKeys>(table)) prop.from_mesh = conversion_of(table, prop.mesh->space);
    prop.from_motion = conversion_of(table, FileSpace());
    return prop;
  };
  std::ranges::transform(scene.targets(), std::back_inserter(targets_), load);
  for (std::size_t index = 0; index < scene.obstacles().size(); ++index) {
    const Table& table = scene.obstacles()[index];
    if (!table.flag(keys_of<ObstacleKeys>().enabled)) continue;
    obstacles_.push_back(load(table));
    bodies_.push_back({.tag = index});
  }
  jump_to(scene, time);
}

void Stage::jump_to(const Scene& scene, double time) {
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    pose(scene, index, time);
    bodies_[index].before = bodies_[index].after;
  }
  set_ = Set(bodies_, surroundings_of(world_));
}

void Stage::go_on_from(const Stage& earlier) {
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    const auto found = std::ranges::find(earlier.obstacles_, obstacles_[index].name, &Prop::name);
    if (found == earlier.obstacles_.end() || found->mesh != obstacles_[index].mesh ||
        found->is_due_to_jump) {
      obstacles_[index].is_due_to_jump = true;
      continue;
    }
    const Affine& stands = earlier.bodies_[found - earlier.obstacles_.begin()].after;
    obstacles_[index].is_under_way = stands != bodies_[index].after;
    bodies_[index].before = bodies_[index].after = stands;
  }
  set_ = Set(bodies_, surroundings_of(world_));
}

void Stage::note_move(std::size_t obstacle) {
  const auto found = std::ranges::lower_bound(bodies_, obstacle, {}, &Body::tag);
  if (found == bodies_.end() || found->tag != obstacle) return;
  obstacles_[found - bodies_.begin()].is_under_way = true;
}

void Stage::advance(const Scene& scene, double from, double to, double share) {
  bool has_changed = std::exchange(is_in_motion_, false);
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    Prop& prop = obstacles_[index];
    if (std::exchange(prop.is_due_to_jump, false)) pose(scene, index, from);
    bodies_[index].before = bodies_[index].after;
    if (!prop.is_keyframed && !prop.motion && !prop.is_under_way) continue;
    advance_body(scene, index, from, to, share);
    has_changed = is_in_motion_ = true;
  }
  if (has_changed) set_ = Set(bodies_, surroundings_of(world_));
}

void Stage::advance_body(const Scene& scene, std::size_t index, double from, double to,
                         double share) {
  Prop& prop = obstacles_[index];
  Body& body = bodies_[index];
  // A jump teleports and sweeps no agents aside: the obstacle stays put for this step.
  prop.is_due_to_jump = prop.jumps(scene.obstacles()[body.tag], from, to);
  if (prop.is_due_to_jump) return;

  const Point size = body.shape.extent().size();
  pose(scene, index, to);
  prop.is_under_way = prop.is_under_way && share < 1 && body.before != body.after;
  if (prop.is_under_way) body.after = part_way(body.before, body.after, share);
  body.before = body.before * growth_undone(body.shape, size);
}

Point Stage::target(const Scene& scene, std::size_t index, double time) const {
  return transform_of(targets_[index], scene.targets()[index].at(time), time).origin;
}

bool Stage::target_jumps(const Scene& scene, std::size_t index, double from, double to) const {
  return targets_[index].jumps(scene.targets()[index], from, to);
}

std::vector<std::shared_ptr<const Mesh>> Stage::meshes() const {
  std::vector<std::shared_ptr<const Mesh>> meshes;
  for (const Body& body : bodies_) {
    if (body.shape.mesh) meshes.push_back(body.shape.mesh);
  }
  return meshes;
}

std::vector<Standing> Stage::obstacles_before(double lag) const {
  std::vector<Standing> all;
  for (const Body& body : bodies_) {
    const bool is_between = lag > 0 && body.before != body.after;
    const Affine transform =
        Placement(is_between ? part_way(body.before, body.after, 1 - lag) : body.after).whole();
    all.push_back({body.shape, transform, body.tag});
    const Extent extent = body.shape.extent().transformed(transform);
    for (const Point& shift : further_images(body.shape, extent, surroundings_of(world_))) {
      if (!Extent{extent.low + shift, extent.high + shift}.overlaps({world_.low, world_.high}))
        continue;
      all.push_back({body.shape, Affine{.origin = shift} * transform, body.tag});
    }
  }
  return all;
}

Affine Stage::transform_of(const Prop& prop, const Table& still, double time) const {
  Affine transform = placement_of(still, world_);
  if (prop.motion) {
    transform = transform * prop.from_motion * prop.motion->at(time) * prop.from_motion.inverse();
  }
  transform = transform * prop.from_mesh;
  if (world_.dimensions == 2) {
    // A torus lies in the plane, as a ring.
    if (is_a<TorusKeys>(still))
      transform = transform * Affine{{Point(1, 0, 0), Point(0, 0, 1), Point(0, -1, 0)}};
    transform.origin.z = 0;
  }
  return transform;
}

void Stage::pose(const Scene& scene, std::size_t index, double time) {
  const Prop& prop = obstacles_[index];
  Body& body = bodies_[index];
  const Table& table = scene.obstacles()[body.tag];
  const auto pose_by = [&](const Table& still) {
    body.shape = shape_of(still, world_.dimensions);
    if (prop.mesh) body.shape.mesh = {prop.mesh, &prop.mesh->mesh};
    body.after = transform_of(prop, still, time);
  };
  if (prop.is_keyframed) {
    pose_by(table.at(time));
  } else {
    pose_by(table);
  }
}

std::vector<std::string> Stage::describe_meshes() const {
  std::vector<std::string> lines;
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    const Body& body = bodies_[index];
    if (!body.shape.mesh) continue;
    lines.push_back(fmt::format("obstacle {} has {}, within {}", quote(obstacles_[index].name),
                                counted(body.shape.mesh->triangles().size(), "triangle"),
                                in_words(bounds_of(body))));
  }
  return lines;
}

std::vector<std::string> Stage::warnings(const Scene& scene) const {
  std::vector<std::string> lines;
  const Extent box{world_.low, world_.high};
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    const Table& table = scene.obstacles()[bodies_[index].tag];
    if (is_cut_by_wrap(bodies_[index], world_)) {
      lines.push_back(table.remark(keys_of<ObstacleKeys>().shape,
                                   "is as wide as the wrapping world, so agents can come in on "
                                   "either side of it at an edge; make it smaller, or use walls"));
    }
    if (!is_a<MeshKeys>(table) || obstacles_[index].is_keyframed || obstacles_[index].motion)
      continue;
    const Extent bounds = bounds_of(bodies_[index]);
    const double ratio = greatest_part(bounds.size()) / greatest_part(box.size());
    const bool is_out_of_reach = world_.boundary == Boundary::kOpen
                                     ? world_.dimensions == 2 && bounds.low.z * bounds.high.z > 0
                                     : !bounds.overlaps(box);
    if (!is_out_of_reach && ratio < 20 && ratio > 1e-3) continue;
    lines.push_back(table.remark(
        keys_of<MeshKeys>().file,
        fmt::format(
            "lies within {}, which is {} the world; check \"units\", \"scale\" and \"position\"",
            in_words(bounds),
            is_out_of_reach ? "outside" : (ratio > 1 ? "far larger than" : "far smaller than"))));
  }
  return lines;
}

}  // namespace shoal::core
