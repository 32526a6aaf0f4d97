#include "core/geometry/collision_world.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/queries.hpp"

namespace shoal::core {
namespace {

struct ColliderEntry {
  Collider collider;
  Aabb bounds;
  std::size_t tag;
  const Mesh* mesh;
};

/// The collider for a body translated by `shift`, and its bounds over the whole step.
ColliderEntry make_entry(const KinematicBody& body, const Vec3d& shift, const Domain& domain) {
  const Shape& shape = body.shape;
  DecomposedTransform decomposed(body.after);
  decomposed.rigid.origin = decomposed.rigid.origin + shift;
  const Affine after = decomposed.composed();
  const Aabb local_bounds = shape.bounds();
  ColliderEntry entry{
      .bounds = local_bounds.transformed(after), .tag = body.tag, .mesh = shape.mesh.get()};
  const Aabb scaled = local_bounds.transformed(Affine::scaling(decomposed.scale));

  Affine displacement{.axes = {}};
  double max_distance = 0;
  const bool moves = body.before != body.after;
  if (moves) {
    const Affine before = Affine{.origin = shift} * DecomposedTransform(body.before).composed();
    displacement = displacement_between(before, after);
    for (unsigned k = 0; k < 8; ++k) {
      max_distance = std::max(
          max_distance, length(after(local_bounds.corner(k)) - before(local_bounds.corner(k))));
    }
  }
  const double magnitude = max_component(abs(decomposed.rigid.origin)) +
                           max_component(max(abs(scaled.low), abs(scaled.high))) + max_distance;
  entry.bounds = entry.bounds.padded(max_distance + 4 * RELATIVE_MARGIN * magnitude);

  // Near the agents, a far larger obstacle has no larger rounding errors, but for those that come
  // from its origin. A plane can take any of its points as that.
  const double world_magnitude = 4 * max_component(abs(domain.box.low) + abs(domain.box.high));
  if (shape.kind == SHAPE_PLANE && magnitude > world_magnitude) {
    const Vec3d& normal = decomposed.rigid.axes[1];
    decomposed.rigid.origin = dot(decomposed.rigid.origin, normal) * normal;
  }
  const double margin =
      std::max(RELATIVE_MARGIN * std::min(magnitude, world_magnitude),
               TIGHT_MARGIN * (max_component(abs(decomposed.rigid.origin)) + max_distance));

  // A box folds its scale into its size, which keeps its distances exact.
  const Vec3d scale = shape.kind == SHAPE_BOX ? Vec3d(1) : decomposed.scale;
  entry.collider = {
      .mesh = shape.mesh ? shape.mesh->view() : MeshView(),
      .shape = shape.kind,
      .obstacle = static_cast<int>(body.tag),
      .is_container = shape.is_container ? 1 : 0,
      .moves = moves ? 1 : 0,
      .margin = static_cast<float>(margin),
      .speed_scale = static_cast<float>(body.speed_scale),
      .frame = to_axes(decomposed.rigid),
      .displacement = to_axes(displacement),
      .max_displacement = shape.kind == SHAPE_PLANE ? FAR : static_cast<float>(2 * max_distance),
      .scale = to_vec3(scale),
      .inverse_scale = to_vec3({1 / scale.x, 1 / scale.y, 1 / scale.z}),
      .half_size = to_vec3(scaled.high),
      .radius = static_cast<float>(shape.radius),
      .core = static_cast<float>(shape.core)};
  return entry;
}

}  // namespace

Axes to_axes(const Affine& transform) {
  return {to_vec3(transform.axes[0]), to_vec3(transform.axes[1]), to_vec3(transform.axes[2]),
          to_vec3(transform.origin)};
}

std::vector<Vec3d> periodic_images(const Shape& shape, const Aabb& bounds, const Domain& domain) {
  const Aabb& box = domain.box;
  if (domain.boundary != BOUNDARY_WRAP || shape.is_unbounded()) return {};
  std::vector<Vec3d> shifts = {Vec3d()};
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const double side = box.size()[axis];
    if (!(bounds.size()[axis] < side)) continue;
    const double nearest = side * std::round((box.center()[axis] - bounds.center()[axis]) / side);
    const double margin = side / 20;  // for agents across the boundary
    const Vec3d period = side * Affine().axes[axis];
    for (std::size_t k = 0, count = shifts.size(); k < count; ++k) {
      shifts[k][axis] = nearest;
      if (bounds.low[axis] + nearest < box.low[axis] + margin) shifts.push_back(shifts[k] + period);
      if (bounds.high[axis] + nearest > box.high[axis] - margin)
        shifts.push_back(shifts[k] - period);
    }
  }
  std::erase_if(shifts, [](const Vec3d& shift) { return length(shift) == 0; });
  return shifts;
}

Aabb Shape::bounds() const {
  if (mesh) return mesh->bounds();
  Vec3d half = 0.5 * size + Vec3d(radius);
  if (kind == SHAPE_CAPSULE) half.y += core;
  if (kind == SHAPE_TORUS) half = half + Vec3d(core, 0, core);
  return {-1.0 * half, half};
}

CollisionWorld::CollisionWorld(std::span<const KinematicBody> bodies, const Domain& domain)
    : domain_(domain) {
  const auto add = [&](const ColliderEntry& entry) {
    colliders_.push_back(entry.collider);
    tags_.push_back(entry.tag);
    meshes_.push_back(entry.mesh);
  };

  // Unbounded colliders come first, each as a BVH of one leaf.
  std::vector<ColliderEntry> bounded;
  bounded.reserve(bodies.size());
  for (const KinematicBody& body : bodies) {
    const ColliderEntry entry = make_entry(body, {}, domain);
    if (body.shape.is_unbounded()) {
      const auto index = static_cast<int>(nodes_.size());
      nodes_.push_back({{-FAR, -FAR, -FAR}, index + 1, {FAR, FAR, FAR}, index});
      add(entry);
      continue;
    }
    bounded.push_back(entry);
    for (const Vec3d& shift : periodic_images(body.shape, entry.bounds, domain)) {
      bounded.push_back(make_entry(body, shift, domain));
    }
  }

  std::vector<Aabb> boxes(bounded.size());
  std::ranges::transform(bounded, boxes.begin(), &ColliderEntry::bounds);
  const Bvh bvh = build_bvh(boxes, 1);
  const auto unbounded_count = static_cast<int>(nodes_.size());
  for (const BvhNode& node : bvh.nodes) {
    nodes_.push_back(
        {node.low, node.skip + unbounded_count, node.high, node.first + unbounded_count});
  }
  for (const std::uint32_t index : bvh.order) add(bounded[index]);
}

bool CollisionWorld::is_in_sight(const CollisionWorldView& view, const Vec3d& from,
                                 const Vec3d& offset) {
  return view.node_count == 0 || scalar::Queries{view}.is_in_sight(from, offset, true);
}

CollisionWorldView CollisionWorld::view() const {
  return {.nodes = {nodes_.data()},
          .colliders = {colliders_.data()},
          .node_count = nodes_.empty() ? 0 : static_cast<int>(nodes_.size()) - 1,
          .boundary = domain_.boundary,
          .dimensions = domain_.dimensions,
          .low = to_vec3(domain_.box.low),
          .high = to_vec3(domain_.box.high)};
}

}  // namespace shoal::core
