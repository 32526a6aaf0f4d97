#include "core/sim/obstacle_animator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/compile_species.hpp"
#include "core/model/compile/resolve_names.hpp"

namespace shoal::core {
namespace {

std::shared_ptr<const MeshAsset> mesh_for(const Table& table, const Scene& scene,
                                          const World& world, AssetCache& assets,
                                          const InMemoryMeshes& in_memory) {
  if (is_a<TerrainKeys>(table)) return assets.terrain(terrain_of(table, world));
  if (!is_a<MeshKeys>(table)) return nullptr;
  const Key file = keys_of<MeshKeys>().file;
  const auto found = in_memory.find(table.name());
  if (found != in_memory.end() && !table.is_set(file)) return found->second.built;
  const MeshSource source = mesh_source_of(table, scene.folder());
  return load_for_key(table, file, [&] { return assets.mesh(source); });
}

/// Interpolates rotation (nlerp), scale and translation separately. Blending the matrices would
/// shrink the obstacle.
Affine interpolate_transform(const Affine& from, const Affine& to, double fraction) {
  const DecomposedTransform start(from);
  const DecomposedTransform end(to);
  const Affine relative = end.rigid * start.rigid.inverse();
  if (relative.determinant() < 0) return to;
  Quaternion rotation = Quaternion::from_axes(relative.axes[0], relative.axes[1], relative.axes[2]);
  const double signed_fraction = rotation.w < 0 ? -fraction : fraction;
  rotation =
      Quaternion{signed_fraction * rotation.axis, 1 - fraction + signed_fraction * rotation.w}
          .normalized();
  Affine between = Affine::from({}, rotation, Vec3d(1)) * start.rigid *
                   Affine::scaling(start.scale + fraction * (end.scale - start.scale));
  between.origin = from.origin + fraction * (to.origin - from.origin);
  return between;
}

void set_velocities(ObstacleInstance& instance, const KinematicBody& body, double dt) {
  const Affine before = DecomposedTransform(body.before).rigid;
  const Affine after = DecomposedTransform(body.after).rigid;
  instance.velocity = (body.speed_scale / dt) * (after.origin - before.origin);
  for (int axis = 0; axis < 3; ++axis) {
    instance.angular_velocity =
        instance.angular_velocity +
        (0.5 * body.speed_scale / dt) * cross(before.axes[axis], after.axes[axis]);
  }
}

bool resizes_by_scaling(const Shape& shape) {
  return shape.kind == SHAPE_SPHERE || shape.kind == SHAPE_BOX;
}

/// The scale that takes `shape` back to its previous size.
Affine scale_to_previous_size(const Shape& shape, const Vec3d& previous_size) {
  const Vec3d size = shape.bounds().size();
  Affine scale;
  for (int axis = 0; axis < 3 && resizes_by_scaling(shape); ++axis) {
    if (size[axis] > 0) scale.axes[axis][axis] = previous_size[axis] / size[axis];
  }
  return scale;
}

bool have_same_form(const Shape& a, const Shape& b) {
  return a.kind == b.kind && a.is_container == b.is_container && a.is_filled == b.is_filled;
}

bool have_same_size(const Shape& a, const Shape& b) {
  return a.radius == b.radius && a.core == b.core && length(a.size - b.size) == 0;
}

KinematicBody resting(KinematicBody body, const Affine& pose) {
  body.before = body.after = pose;
  return body;
}

std::string format_bounds(const Aabb& local, const World& world) {
  const Aabb aabb{local.low + world.origin, local.high + world.origin};
  return fmt::format("x {:.4g} to {:.4g}, y {:.4g} to {:.4g} and z {:.4g} to {:.4g} m", aabb.low.x,
                     aabb.high.x, aabb.low.y, aabb.high.y, aabb.low.z, aabb.high.z);
}

Aabb bounds_of(const KinematicBody& body) {
  const Affine transform = DecomposedTransform(body.after).composed();
  Aabb aabb;
  for (const Triangle& triangle : body.shape.mesh->triangles()) {
    for (const Vec3 corner : {triangle.a, triangle.b, triangle.c})
      aabb.include(transform(to_vec3d(corner)));
  }
  return aabb;
}

/// A closed mesh that a periodic boundary clips is open at that boundary.
bool is_cut_by_wrap(const KinematicBody& body, const World& world) {
  if (world.boundary != Boundary::kWrap || !body.shape.mesh || !body.shape.mesh->is_closed())
    return false;
  const Vec3d spare = world.size - bounds_of(body).size();
  return std::min({spare.x, spare.y, world.dimensions == 3 ? spare.z : spare.y}) <= 0;
}

}  // namespace

ObstacleAnimator::ObstacleAnimator(const Scene& scene, const World& world, AssetCache& assets,
                                   const InMemoryMeshes& in_memory, double time)
    : world_(world) {
  for (const Table& table : scene.targets())
    targets_.push_back(load(table, scene, world, assets, in_memory));
  for (std::size_t index = 0; index < scene.species().size(); ++index) {
    const std::optional<Table> target = hero_target_of(scene.species()[index]);
    if (!target) continue;
    const AnimatedObject object = load(*target, scene, world, assets, in_memory);
    const bool turns = std::ranges::any_of(object.motion->links, [](const NodeMotion::Link& link) {
      return link.rotation.active_span().has_value();
    });
    const bool has_orientation =
        world.dimensions == 3 && (turns || has_own_model(scene.species()[index], scene.folder()));
    heroes_.emplace(index, Hero{*target, object, has_orientation});
  }
  for (std::size_t index = 0; index < scene.obstacles().size(); ++index) {
    const Table& table = scene.obstacles()[index];
    if (!table.flag(keys_of<ObstacleKeys>().enabled)) continue;
    obstacles_.push_back(load(table, scene, world, assets, in_memory));
    bodies_.push_back({.tag = index});
  }
  teleport_to(scene, time);
}

ObstacleAnimator::AnimatedObject ObstacleAnimator::load(const Table& table, const Scene& scene,
                                                        const World& world, AssetCache& assets,
                                                        const InMemoryMeshes& in_memory) {
  AnimatedObject object{.name = table.name(),
                        .mesh = mesh_for(table, scene, world, assets, in_memory),
                        .motion = motion_of(table, scene.folder(), assets),
                        .is_keyframed = !table.key_times().empty()};
  if (is_a<MeshKeys>(table))
    object.mesh_import =
        import_transform(table, object.mesh->space) * Affine{.origin = object.mesh->offset};
  object.motion_import = import_transform(table, FileSpace());
  return object;
}

std::optional<std::size_t> ObstacleAnimator::body_of(std::size_t obstacle) const {
  const auto found = std::ranges::lower_bound(bodies_, obstacle, {}, &KinematicBody::tag);
  if (found == bodies_.end() || found->tag != obstacle) return std::nullopt;
  return found - bodies_.begin();
}

void ObstacleAnimator::add_last(const Scene& scene, AssetCache& assets,
                                const InMemoryMeshes& in_memory, double time) {
  const Table& table = scene.obstacles().back();
  if (!table.flag(keys_of<ObstacleKeys>().enabled)) return;
  obstacles_.push_back(load(table, scene, world_, assets, in_memory));
  obstacles_.back().teleport = Teleport::kAppears;
  bodies_.push_back({.tag = scene.obstacles().size() - 1});
  evaluate_body(scene, bodies_.size() - 1, time);
  bodies_.back().before = bodies_.back().after;
  collision_world_.reset();
}

void ObstacleAnimator::remove(std::size_t obstacle) {
  if (const std::optional<std::size_t> index = body_of(obstacle)) {
    obstacles_.erase(obstacles_.begin() + static_cast<std::ptrdiff_t>(*index));
    bodies_.erase(bodies_.begin() + static_cast<std::ptrdiff_t>(*index));
  }
  for (KinematicBody& body : bodies_) body.tag -= body.tag > obstacle ? 1 : 0;
  collision_world_.reset();
}

const CollisionWorld& ObstacleAnimator::collision_world() const {
  if (!collision_world_) collision_world_.emplace(bodies_, domain_of(world_));
  return *collision_world_;
}

void ObstacleAnimator::teleport_to(const Scene& scene, double time) {
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    evaluate_body(scene, index, time);
    bodies_[index].before = bodies_[index].after;
  }
  collision_world_ = CollisionWorld(bodies_, domain_of(world_));
}

void ObstacleAnimator::continue_from(const ObstacleAnimator& previous) {
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    const auto found =
        std::ranges::find(previous.obstacles_, obstacles_[index].name, &AnimatedObject::name);
    AnimatedObject& object = obstacles_[index];
    object.teleport = Teleport::kAppears;
    if (found == previous.obstacles_.end() || found->mesh != object.mesh ||
        found->teleport == Teleport::kAppears)
      continue;
    const KinematicBody& current = previous.bodies_[found - previous.obstacles_.begin()];
    const Shape& shape = bodies_[index].shape;
    if (!have_same_form(current.shape, shape) ||
        (!object.is_keyframed && !have_same_size(current.shape, shape)))
      continue;

    Affine pose = current.after;
    pose.origin = pose.origin + (previous.world_.origin - world_.origin);
    object.teleport = found->teleport;
    object.is_moving_to_edit = object.teleport == Teleport::kNone && pose != bodies_[index].after;
    bodies_[index].before = bodies_[index].after = pose;
  }
  collision_world_ = CollisionWorld(bodies_, domain_of(world_));
}

void ObstacleAnimator::jump_to_edits() {
  for (const KinematicBody& body : bodies_) jump_to_edit(body.tag);
}

void ObstacleAnimator::jump_to_edit(std::size_t obstacle) {
  const std::optional<std::size_t> index = body_of(obstacle);
  if (!index) return;
  AnimatedObject& object = obstacles_[*index];
  if (std::exchange(object.is_moving_to_edit, false) && object.teleport == Teleport::kNone)
    object.teleport = Teleport::kJumps;
}

void ObstacleAnimator::mark_added(std::string_view name) {
  const auto found = std::ranges::find(obstacles_, name, &AnimatedObject::name);
  if (found != obstacles_.end()) found->teleport = Teleport::kAppears;
}

void ObstacleAnimator::mark_moved(std::size_t obstacle) {
  if (const std::optional<std::size_t> index = body_of(obstacle))
    obstacles_[*index].is_moving_to_edit = true;
}

std::optional<ObstacleChange> ObstacleAnimator::teleport_pending(const Scene& scene, double time) {
  const auto is_pending = [](const AnimatedObject& object) {
    return object.teleport != Teleport::kNone;
  };
  if (std::ranges::none_of(obstacles_, is_pending)) return std::nullopt;
  std::vector<KinematicBody> unchanged, appeared, moved_from, moved;  // NOLINT(*-isolate-*)
  std::vector<Vec3d> jumps;
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    const Teleport teleport = std::exchange(obstacles_[index].teleport, Teleport::kNone);
    const KinematicBody& body = bodies_[index];
    if (teleport == Teleport::kJumps) moved_from.push_back(resting(body, body.after));
    if (teleport != Teleport::kNone) evaluate_body(scene, index, time);
    if (teleport == Teleport::kJumps)
      jumps.push_back(body.after.origin - moved_from.back().after.origin);
    (teleport == Teleport::kNone ? unchanged : (teleport == Teleport::kJumps ? moved : appeared))
        .push_back(resting(body, body.after));
  }
  has_moving_collider_ = true;  // so that the next step rebuilds the collision world
  const Domain domain = domain_of(world_);
  return ObstacleChange{{unchanged, domain},
                        {appeared, domain},
                        {moved_from, domain},
                        {moved, domain},
                        std::move(jumps)};
}

void ObstacleAnimator::advance(const Scene& scene, double from, double to, EditMotion edits) {
  bool has_changed = std::exchange(has_moving_collider_, false);
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    const AnimatedObject& object = obstacles_[index];
    bodies_[index].before = bodies_[index].after;
    if (!object.is_keyframed && !object.motion && !object.is_moving_to_edit) continue;
    advance_body(scene, index, from, to, edits);
    has_changed = has_moving_collider_ = true;
  }
  if (has_changed || !collision_world_)
    collision_world_ = CollisionWorld(bodies_, domain_of(world_));
}

void ObstacleAnimator::advance_body(const Scene& scene, std::size_t index, double from, double to,
                                    EditMotion edits) {
  AnimatedObject& object = obstacles_[index];
  KinematicBody& body = bodies_[index];
  // A jump sweeps no agents aside: the obstacle stays put for this step.
  if (object.jumps(scene.obstacles()[body.tag], from, to)) {
    object.teleport = Teleport::kJumps;
    return;
  }

  const Vec3d size = body.shape.bounds().size();
  evaluate_body(scene, index, to);
  body.speed_scale = object.is_moving_to_edit ? edits.speed_scale : 1;
  object.is_moving_to_edit =
      object.is_moving_to_edit && edits.fraction < 1 && body.before != body.after;
  if (object.is_moving_to_edit)
    body.after = interpolate_transform(body.before, body.after, edits.fraction);
  body.before = body.before * scale_to_previous_size(body.shape, size);
}

bool ObstacleAnimator::has_moved() const {
  return has_moving_collider_ &&
         std::ranges::any_of(collision_world().colliders(), &Collider::moves);
}

ObstacleChange ObstacleAnimator::last_move() const {
  std::vector<KinematicBody> unchanged, moved_from, moved;  // NOLINT(*-isolate-*)
  for (const KinematicBody& body : bodies_) {
    (body.before == body.after ? unchanged : moved).push_back(body);
    if (body.before != body.after) moved_from.push_back(resting(body, body.before));
  }
  const Domain domain = domain_of(world_);
  return {{unchanged, domain}, {}, {moved_from, domain}, {moved, domain}};
}

CollisionWorld ObstacleAnimator::at_rest() const {
  std::vector<KinematicBody> bodies = bodies_;
  for (KinematicBody& body : bodies) body.before = body.after;
  return {bodies, domain_of(world_)};
}

CollisionWorld ObstacleAnimator::at_rest(const Scene& scene, double time) const {
  ObstacleAnimator copy = *this;
  copy.teleport_to(scene, time);
  return copy.collision_world();
}

Vec3d ObstacleAnimator::target_position(const Scene& scene, std::size_t index, double time) const {
  return transform_of(targets_[index], scene.targets()[index].at(time), time).origin;
}

const KinematicBody* ObstacleAnimator::find_body(std::size_t obstacle) const {
  const std::optional<std::size_t> index = body_of(obstacle);
  return index ? &bodies_[*index] : nullptr;
}

HeroPose ObstacleAnimator::hero_pose(const Scene& scene, std::size_t species, double time) const {
  const auto found = heroes_.find(species);
  if (found == heroes_.end()) {
    const std::size_t target = resolve_targets(scene, scene.species()[species]).at(0).target;
    return {target_position(scene, target, time)};
  }
  const Hero& hero = found->second;
  const Affine rigid = DecomposedTransform(transform_of(hero.object, hero.target, time)).rigid;
  if (!hero.has_orientation) return {rigid.origin};
  const auto& [x, y, z] = rigid.axes;
  return {rigid.origin, Quaternion::from_axes(cross(y, z), y, z)};
}

bool ObstacleAnimator::target_jumps(const Scene& scene, std::size_t index, double from,
                                    double to) const {
  return targets_[index].jumps(scene.targets()[index], from, to);
}

std::vector<std::shared_ptr<const Mesh>> ObstacleAnimator::meshes() const {
  std::vector<std::shared_ptr<const Mesh>> meshes;
  for (const KinematicBody& body : bodies_) {
    if (body.shape.mesh) meshes.push_back(body.shape.mesh);
  }
  return meshes;
}

std::vector<ObstacleInstance> ObstacleAnimator::interpolated_obstacles(double lag,
                                                                       double dt) const {
  std::vector<ObstacleInstance> all;
  for (const KinematicBody& body : bodies_) {
    const bool is_between = lag > 0 && body.before != body.after;
    const Affine transform =
        DecomposedTransform(is_between ? interpolate_transform(body.before, body.after, 1 - lag)
                                       : body.after)
            .composed();
    const Aabb aabb = body.shape.bounds().transformed(transform);
    const auto is_in_world = [&](const Vec3d& shift) {
      return Aabb{aabb.low + shift, aabb.high + shift}.overlaps({world_.low, world_.high});
    };
    std::vector<Vec3d> shifts = periodic_images(body.shape, aabb, domain_of(world_));
    std::erase_if(shifts, std::not_fn(is_in_world));
    ObstacleInstance instance{body.shape, transform, body.tag};
    if (body.before != body.after) set_velocities(instance, body, dt);
    if (shifts.empty() || is_in_world({})) all.push_back(instance);
    for (const Vec3d& shift : shifts) {
      all.push_back(instance);
      all.back().transform = Affine{.origin = shift} * transform;
    }
  }
  return all;
}

std::vector<ObstacleInstance> ObstacleAnimator::obstacles_at(const Scene& scene,
                                                             double time) const {
  ObstacleAnimator copy = *this;
  copy.teleport_to(scene, time);
  return copy.interpolated_obstacles(0);
}

Affine ObstacleAnimator::transform_of(const AnimatedObject& object, const Table& evaluated,
                                      double time) const {
  Affine transform = placement_of(evaluated, world_);
  if (object.motion) {
    transform =
        transform * object.motion_import * object.motion->at(time) * object.motion_import.inverse();
  }
  transform = transform * object.mesh_import;
  transform.origin = transform.origin - world_.origin;
  if (world_.dimensions == 2) {
    // A torus lies in the plane, as a ring.
    if (is_a<TorusKeys>(evaluated))
      transform = transform * Affine{{Vec3d(1, 0, 0), Vec3d(0, 0, 1), Vec3d(0, -1, 0)}};
    transform.origin.z = 0;
  }
  return transform;
}

void ObstacleAnimator::evaluate_body(const Scene& scene, std::size_t index, double time) {
  const AnimatedObject& object = obstacles_[index];
  KinematicBody& body = bodies_[index];
  const Table& table = scene.obstacles()[body.tag];
  const auto evaluate = [&](const Table& evaluated) {
    body.shape = shape_of(evaluated, world_.dimensions);
    if (object.mesh) body.shape.mesh = {object.mesh, &object.mesh->mesh};
    body.after = transform_of(object, evaluated, time);
  };
  if (object.is_keyframed) {
    evaluate(table.at(time));
  } else {
    evaluate(table);
  }
}

std::vector<std::string> ObstacleAnimator::describe_meshes() const {
  std::vector<std::string> lines;
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    const KinematicBody& body = bodies_[index];
    if (!body.shape.mesh) continue;
    lines.push_back(fmt::format("obstacle {} has {}, within {}", quote(obstacles_[index].name),
                                pluralize(body.shape.mesh->triangles().size(), "triangle"),
                                format_bounds(bounds_of(body), world_)));
  }
  return lines;
}

std::vector<std::string> ObstacleAnimator::warnings(const Scene& scene, TimeSpan run) const {
  std::vector<std::string> lines;
  for (std::size_t index = 0; index < targets_.size(); ++index) {
    warn_of_unplayed_motion(scene.targets()[index], targets_[index].motion.get(), run, lines);
  }
  for (const auto& [species, hero] : heroes_)
    warn_of_unplayed_motion(hero.target, hero.object.motion.get(), run, lines);
  for (const KinematicBody& body : bodies_) warn_of_obstacle(scene, body.tag, run, lines);
  return lines;
}

void ObstacleAnimator::warn_of_obstacle(const Scene& scene, std::size_t obstacle, TimeSpan run,
                                        std::vector<std::string>& lines) const {
  const std::optional<std::size_t> index = body_of(obstacle);
  if (!index) return;
  const Table& table = scene.obstacles()[obstacle];
  const AnimatedObject& object = obstacles_[*index];
  warn_of_unplayed_motion(table, object.motion.get(), run, lines);
  if (is_cut_by_wrap(bodies_[*index], world_)) {
    lines.push_back(table.message(keys_of<ObstacleKeys>().shape,
                                  "is as wide as the wrapping world, so agents can come in on "
                                  "either side of it at an edge; make it smaller, or use walls"));
  }
  if (!is_a<MeshKeys>(table) || object.is_keyframed || object.motion) return;
  const Aabb box{world_.low, world_.high};
  const Aabb bounds = bounds_of(bodies_[*index]);
  const double ratio = max_component(bounds.size()) / max_component(box.size());
  const bool is_out_of_reach = world_.boundary == Boundary::kOpen
                                   ? world_.dimensions == 2 && bounds.low.z * bounds.high.z > 0
                                   : !bounds.overlaps(box);
  if (!is_out_of_reach && ratio < 20 && ratio > 1e-3) return;
  lines.push_back(table.message(
      keys_of<MeshKeys>().file,
      fmt::format(
          "lies within {}, which is {} the world; check \"units\", \"scale\" and \"position\"",
          format_bounds(bounds, world_),
          is_out_of_reach ? "outside" : (ratio > 1 ? "far larger than" : "far smaller than"))));
}

}  // namespace shoal::core
