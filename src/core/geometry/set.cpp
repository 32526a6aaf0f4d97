#include "core/geometry/set.hpp"

#include <algorithm>

namespace shoal::core {
namespace {

struct Entry {
  Solid solid;
  Extent extent;
  std::size_t tag;
};

Axes to_axes(const Affine& transform) {
  return {to_vec3(transform.axes[0]), to_vec3(transform.axes[1]), to_vec3(transform.axes[2]),
          to_vec3(transform.origin)};
}

/// The collider for a body translated by `shift`, and its bounds over the whole step.
Entry make_entry(const Body& body, const Point& shift) {
  const Shape& shape = body.shape;
  Placement placement(body.after);
  placement.rigid.origin = placement.rigid.origin + shift;
  const Affine after = placement.whole();
  const Extent own = shape.extent();
  Entry entry{.extent = own.transformed(after), .tag = body.tag};
  const Extent scaled = own.transformed(Affine::scaling(placement.scale));

  Affine drift{.axes = {}};
  double furthest = 0;
  const bool moves = body.before != body.after;
  if (moves) {
    const Affine before = Affine{.origin = shift} * Placement(body.before).whole();
    drift = after * before.inverse();
    for (int axis = 0; axis < 3; ++axis) drift.axes[axis][axis] -= 1;
    for (unsigned k = 0; k < 8; ++k) {
      furthest = std::max(furthest, length(after(own.corner(k)) - before(own.corner(k))));
    }
  }
  const double span = greatest_part(abs(placement.rigid.origin)) +
                      greatest_part(max(abs(scaled.low), abs(scaled.high))) + furthest;
  entry.extent = entry.extent.padded(furthest + 4 * SKIN * span);

  // A box folds its scale into its size, which keeps its distances exact.
  const Point scale = shape.kind == SHAPE_BOX ? Point(1) : placement.scale;
  entry.solid = {.mesh = shape.mesh ? shape.mesh->view() : MeshView(),
                 .shape = shape.kind,
                 .contains = shape.contains ? 1 : 0,
                 .moves = moves ? 1 : 0,
                 .is_one_sided = moves && shape.is_filled && shape.mesh->is_closed() ? 1 : 0,
                 .skin = static_cast<float>(SKIN * span),
                 .frame = to_axes(placement.rigid),
                 .drift = to_axes(drift),
                 .most_drift = shape.kind == SHAPE_PLANE ? FAR : static_cast<float>(2 * furthest),
                 .scale = to_vec3(scale),
                 .inverse_scale = to_vec3({1 / scale.x, 1 / scale.y, 1 / scale.z}),
                 .half_size = to_vec3(scaled.high),
                 .radius = static_cast<float>(shape.radius),
                 .core = static_cast<float>(shape.core)};
  return entry;
}

}  // namespace

std::vector<Point> further_images(const Shape& shape, const Extent& extent,
                                  const Surroundings& surroundings) {
  const Extent& box = surroundings.box;
  if (surroundings.edges != EDGES_WRAP || shape.is_endless() || !extent.overlaps(box)) return {};
  std::vector<Point> shifts = {Point()};
  for (int axis = 0; axis < surroundings.dimensions; ++axis) {
    const double side = box.size()[axis];
    const double margin = side / 20;  // for agents across the boundary
    const std::size_t count = extent.size()[axis] < side ? shifts.size() : 0;
    for (std::size_t k = 0; k < count; ++k) {
      const Point period = side * Affine().axes[axis];
      if (extent.low[axis] < box.low[axis] + margin) shifts.push_back(shifts[k] + period);
      if (extent.high[axis] > box.high[axis] - margin) shifts.push_back(shifts[k] - period);
    }
  }
  shifts.erase(shifts.begin());
  return shifts;
}

Extent Shape::extent() const {
  if (mesh) return mesh->extent();
  Point half = 0.5 * size + Point(radius);
  if (kind == SHAPE_CAPSULE) half.y += core;
  if (kind == SHAPE_TORUS) half = half + Point(core, 0, core);
  return {-1.0 * half, half};
}

Set::Set(std::span<const Body> bodies, const Surroundings& surroundings)
    : surroundings_(surroundings) {
  const auto add = [&](const Entry& entry) {
    solids_.push_back(entry.solid);
    tags_.push_back(entry.tag);
  };

  // Unbounded colliders come first, each as a BVH of one leaf.
  std::vector<Entry> bounded;
  bounded.reserve(bodies.size());
  for (const Body& body : bodies) {
    const Entry entry = make_entry(body, {});
    if (body.shape.is_endless()) {
      const auto place = static_cast<int>(nodes_.size());
      nodes_.push_back({{-FAR, -FAR, -FAR}, place + 1, {FAR, FAR, FAR}, place});
      add(entry);
      continue;
    }
    bounded.push_back(entry);
    for (const Point& shift : further_images(body.shape, entry.extent, surroundings)) {
      bounded.push_back(make_entry(body, shift));
    }
  }

  std::vector<Extent> extents(bounded.size());
  std::ranges::transform(bounded, extents.begin(), &Entry::extent);
  const Tree tree = build_tree(extents, 1);
  const auto endless = static_cast<int>(nodes_.size());
  for (const Node& node : tree.nodes) {
    nodes_.push_back({node.low, node.skip + endless, node.high, node.first + endless});
  }
  for (const std::uint32_t place : tree.order) add(bounded[place]);
}

SetView Set::view() const {
  return {.nodes = {nodes_.data()},
          .solids = {solids_.data()},
          .node_count = nodes_.empty() ? 0 : static_cast<int>(nodes_.size()) - 1,
          .edges = surroundings_.edges,
          .dimensions = surroundings_.dimensions,
          .low = to_vec3(surroundings_.box.low),
          .high = to_vec3(surroundings_.box.high)};
}

}  // namespace shoal::core
