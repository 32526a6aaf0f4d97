#include "visual/mesh/weld.hpp"
#include "visual/mesh/smoothing_groups.hpp"

#include <bit>
#include <numeric>

namespace shoal::visual {
namespace {

/// Faces that meet at more than 35° have a crease between them.
constexpr double kCreaseCosine = 0.82;
constexpr std::uint32_t kNone = UINT32_MAX;

template <class Item>
void append_bytes(std::string& key, std::span<const Item> items) {
  key.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
}

}  // namespace

void compute_normals(Rig::Part& part) {
  std::vector<Rig::Vertex> corners;
  std::vector<Vec3> positions;
  corners.reserve(part.triangles.size());
  for (const std::uint32_t index : part.triangles) {
    positions.push_back(corners.emplace_back(part.vertices[index]).rest.position);
  }
  // The creases are those of the rest pose, whichever morph target is applied.
  const SmoothingGroups groups(positions, kCreaseCosine);
  const std::vector<Vec3d> rest = groups.normals(positions);
  for (std::size_t k = 0; k < corners.size(); ++k)
    corners[k].rest.normal = to_vec3(rest[groups.group_of[k]]);
  for (std::size_t morph = 0; morph < part.morph_weights.size(); ++morph) {
    for (std::size_t k = 0; k < corners.size(); ++k) {
      positions[k] =
          to_vec3(to_vec3d(corners[k].rest.position) + to_vec3d(corners[k].morphs[morph].position));
    }
    const std::vector<Vec3d> morphed = groups.normals(positions);
    for (std::size_t k = 0; k < corners.size(); ++k) {
      corners[k].morphs[morph].normal =
          to_vec3(morphed[groups.group_of[k]] - rest[groups.group_of[k]]);
    }
  }
  part.vertices = std::move(corners);
  std::iota(part.triangles.begin(), part.triangles.end(), 0);
}

void weld(Rig::Part& part) {
  const auto firsts =
      first_occurrences(part.vertices.size(), [&](std::size_t index, std::string& key) {
        const Rig::Vertex& vertex = part.vertices[index];
        key.clear();
        append_bytes<AnimatedMesh::Vertex>(key, {&vertex.rest, 1});
        append_bytes<AnimatedMesh::VertexAttributes>(key, {&vertex.attributes, 1});
        append_bytes<Rig::Influence>(key, vertex.influences);
        append_bytes<AnimatedMesh::Vertex>(key, vertex.morphs);
      });
  std::vector<std::uint32_t> positions(firsts.size(), kNone);
  std::vector<Rig::Vertex> kept;
  kept.reserve(firsts.size());
  for (std::uint32_t& index : part.triangles) {
    const std::uint32_t first = firsts[index];
    if (positions[first] == kNone) {
      positions[first] = kept.size();
      kept.push_back(std::move(part.vertices[first]));
    }
    index = positions[first];
  }
  kept.shrink_to_fit();
  part.vertices = std::move(kept);
}

// An open-addressing hash table, as a node-based one is several times slower for a million
// vertices.
std::vector<std::uint32_t> first_occurrences(
    std::size_t count, const std::function<void(std::size_t item, std::string& key)>& make_key) {
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t item = kNone;
  };
  std::vector<Slot> slots(std::bit_ceil(2 * count));
  std::vector<std::uint32_t> firsts(count);
  std::string key;
  std::string other;
  for (std::uint32_t item = 0; item < count; ++item) {
    make_key(item, key);
    const auto hash = static_cast<std::uint32_t>(std::hash<std::string>()(key));
    for (std::size_t position = hash;; ++position) {
      Slot& slot = slots[position & (slots.size() - 1)];
      if (slot.item == kNone) slot = {hash, item};
      if (slot.hash != hash) continue;
      if (slot.item != item) make_key(slot.item, other);
      if (slot.item != item && other != key) continue;
      firsts[item] = slot.item;
      break;
    }
  }
  return firsts;
}

}  // namespace shoal::visual
