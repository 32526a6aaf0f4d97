#include "visual/mesh/welding.hpp"

#include <bit>
#include <numeric>

namespace shoal::core {
namespace {

/// Faces that meet at more than 35° have a crease between them.
constexpr double kCreaseCosine = 0.82;
/// Where more faces than this meet they are flat-shaded, as smoothing them takes quadratic time.
constexpr std::size_t kMostFacesToSmooth = 500;
constexpr std::uint32_t kNone = UINT32_MAX;

/// For each face, its normal times twice its area. `morph` is the target to apply, or -1.
std::vector<Point> areas_of(const std::vector<Rig::Vertex>& corners, int morph) {
  const auto place = [&](std::size_t k) {
    const Point rest = to_point(corners[k].rest.position);
    return morph < 0 ? rest : rest + to_point(corners[k].morphs[morph].position);
  };
  std::vector<Point> areas;
  for (std::size_t k = 0; k < corners.size(); k += 3) {
    areas.push_back(cross(place(k + 1) - place(k), place(k + 2) - place(k)));
  }
  return areas;
}

template <class Item>
void append_bytes(std::string& key, std::span<const Item> items) {
  key.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
}

}  // namespace

void shade(Rig::Part& part) {
  std::vector<Rig::Vertex> corners;
  std::vector<Vec3> places;
  corners.reserve(part.triangles.size());
  for (const std::uint32_t index : part.triangles) {
    places.push_back(place_of(corners.emplace_back(part.vertices[index]).rest));
  }
  const std::vector<std::uint32_t> firsts = first_alike(places);
  std::vector<std::vector<std::uint32_t>> faces_at(corners.size());
  for (std::uint32_t k = 0; k < corners.size(); ++k) faces_at[firsts[k]].push_back(k / 3);

  // The creases are those of the rest pose, whichever target is applied.
  const std::vector<Point> rest = areas_of(corners, -1);
  const auto normal_at = [&](std::size_t corner, const std::vector<Point>& areas) {
    const std::vector<std::uint32_t>& faces = faces_at[firsts[corner]];
    const Point own = rest[corner / 3];
    Point sum = faces.size() > kMostFacesToSmooth ? areas[corner / 3] : Point();
    for (std::size_t k = 0; k < faces.size() && faces.size() <= kMostFacesToSmooth; ++k) {
      const Point other = rest[faces[k]];
      if (dot(own, other) >= kCreaseCosine * length(own) * length(other))
        sum = sum + areas[faces[k]];
    }
    return length(sum) > 0 ? (1 / length(sum)) * sum : sum;
  };
  for (std::size_t k = 0; k < corners.size(); ++k) {
    corners[k].rest.normal = to_vec3(normal_at(k, rest));
  }
  for (int morph = 0; morph < std::ssize(part.morph_weights); ++morph) {
    const std::vector<Point> areas = areas_of(corners, morph);
    for (std::size_t k = 0; k < corners.size(); ++k) {
      corners[k].morphs[morph].normal =
          to_vec3(normal_at(k, areas) - to_point(corners[k].rest.normal));
    }
  }
  part.vertices = std::move(corners);
  std::iota(part.triangles.begin(), part.triangles.end(), 0);
}

void weld(Rig::Part& part) {
  const auto firsts = first_alike(part.vertices.size(), [&](std::size_t index, std::string& key) {
    const Rig::Vertex& vertex = part.vertices[index];
    key.clear();
    append_bytes<Figure::Vertex>(key, {&vertex.rest, 1});
    append_bytes<Figure::Paint>(key, {&vertex.paint, 1});
    append_bytes<Rig::Influence>(key, vertex.influences);
    append_bytes<Figure::Vertex>(key, vertex.morphs);
  });
  std::vector<std::uint32_t> places(firsts.size(), kNone);
  std::vector<Rig::Vertex> kept;
  kept.reserve(firsts.size());
  for (std::uint32_t& index : part.triangles) {
    const std::uint32_t first = firsts[index];
    if (places[first] == kNone) {
      places[first] = kept.size();
      kept.push_back(std::move(part.vertices[first]));
    }
    index = places[first];
  }
  kept.shrink_to_fit();
  part.vertices = std::move(kept);
}

// An open-addressing hash table, as a node-based one is several times slower for a million
// vertices.
std::vector<std::uint32_t> first_alike(
    std::size_t count, const std::function<void(std::size_t item, std::string& key)>& spell) {
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t item = kNone;
  };
  std::vector<Slot> slots(std::bit_ceil(2 * count));
  std::vector<std::uint32_t> firsts(count);
  std::string key;
  std::string other;
  for (std::uint32_t item = 0; item < count; ++item) {
    spell(item, key);
    const auto hash = static_cast<std::uint32_t>(std::hash<std::string>()(key));
    for (std::size_t place = hash;; ++place) {
      Slot& slot = slots[place & (slots.size() - 1)];
      if (slot.item == kNone) slot = {hash, item};
      if (slot.hash != hash) continue;
      if (slot.item != item) spell(slot.item, other);
      if (slot.item != item && other != key) continue;
      firsts[item] = slot.item;
      break;
    }
  }
  return firsts;
}

}  // namespace shoal::core
