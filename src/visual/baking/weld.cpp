#include "visual/baking/weld.hpp"

#include <bit>
#include <numeric>

namespace shoal::visual {
namespace {

/// Faces that meet at more than 35° have a crease between them.
constexpr double kCreaseCosine = 0.82;
/// Where more faces than this meet they are flat-shaded, as smoothing them takes quadratic time.
constexpr std::size_t kMaxFacesToSmooth = 500;
constexpr std::uint32_t kNone = UINT32_MAX;

/// For each face, its normal times twice its area. `morph` is the target to apply, or -1.
std::vector<Vec3d> areas_of(const std::vector<Rig::Vertex>& corners, int morph) {
  const auto position = [&](std::size_t k) {
    const Vec3d rest = to_vec3d(corners[k].rest.position);
    return morph < 0 ? rest : rest + to_vec3d(corners[k].morphs[morph].position);
  };
  std::vector<Vec3d> areas;
  for (std::size_t k = 0; k < corners.size(); k += 3) {
    areas.push_back(cross(position(k + 1) - position(k), position(k + 2) - position(k)));
  }
  return areas;
}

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
    positions.push_back(canonical_position(corners.emplace_back(part.vertices[index]).rest));
  }
  const std::vector<std::uint32_t> firsts = first_occurrences(positions);
  std::vector<std::vector<std::uint32_t>> faces_at(corners.size());
  for (std::uint32_t k = 0; k < corners.size(); ++k) faces_at[firsts[k]].push_back(k / 3);

  // The creases are those of the rest pose, whichever target is applied.
  const std::vector<Vec3d> rest = areas_of(corners, -1);
  const auto normal_at = [&](std::size_t corner, const std::vector<Vec3d>& areas) {
    const std::vector<std::uint32_t>& faces = faces_at[firsts[corner]];
    const Vec3d base = rest[corner / 3];
    Vec3d sum = faces.size() > kMaxFacesToSmooth ? areas[corner / 3] : Vec3d();
    for (std::size_t k = 0; k < faces.size() && faces.size() <= kMaxFacesToSmooth; ++k) {
      const Vec3d other = rest[faces[k]];
      if (dot(base, other) >= kCreaseCosine * length(base) * length(other))
        sum = sum + areas[faces[k]];
    }
    return length(sum) > 0 ? (1 / length(sum)) * sum : sum;
  };
  for (std::size_t k = 0; k < corners.size(); ++k) {
    corners[k].rest.normal = to_vec3(normal_at(k, rest));
  }
  for (int morph = 0; morph < std::ssize(part.morph_weights); ++morph) {
    const std::vector<Vec3d> areas = areas_of(corners, morph);
    for (std::size_t k = 0; k < corners.size(); ++k) {
      corners[k].morphs[morph].normal =
          to_vec3(normal_at(k, areas) - to_vec3d(corners[k].rest.normal));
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
