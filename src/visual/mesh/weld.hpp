#pragma once

#include <functional>
#include <string>

#include "visual/baking/rig.hpp"

namespace shoal::visual {

/// Gives each corner a vertex of its own, with a normal that is smooth except across a crease.
void compute_normals(Rig::Part& part);

/// Merges identical vertices, and drops those that no triangle uses.
void weld(Rig::Part& part);

/// For each of `count` items, the index of the first with the same key. `make_key` sets an item's
/// key.
std::vector<std::uint32_t> first_occurrences(
    std::size_t count, const std::function<void(std::size_t item, std::string& key)>& make_key);

/// Uses each item's bytes as its key.
template <class Item>
std::vector<std::uint32_t> first_occurrences(const std::vector<Item>& items) {
  return first_occurrences(items.size(), [&](std::size_t item, std::string& key) {
    key.assign(reinterpret_cast<const char*>(&items[item]), sizeof(Item));
  });
}

/// Adding zero turns -0 into 0, so that equal positions have equal bytes.
inline Vec3 canonical_position(const AnimatedMesh::Vertex& vertex) {
  return to_vec3(to_vec3d(vertex.position) + Vec3d(0));
}

}  // namespace shoal::visual
