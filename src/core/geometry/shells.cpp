#include "core/geometry/shells.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/geometry/bvh.hpp"
#include "core/geometry/queries.hpp"

namespace shoal::core {
namespace {

/// Each is slightly off an axis, so that it does not run along a mesh's edges. Ray k + 3 is
/// opposite to ray k.
const std::array<Vec3d, 6> kProbeRays = {{{0.0313, 1, 0.0571},
                                          {1, 0.0419, -0.0277},
                                          {-0.0523, 0.0367, 1},
                                          {-0.0431, -1, -0.0337},
                                          {-1, 0.0293, 0.0461},
                                          {0.0389, 0.0541, -1}}};

/// 1 if the ray leaves by the triangle's front, -1 if it enters by it, and 0 if it misses.
int crossing(const Triangle& triangle, const Vec3d& from, const Vec3d& direction) {
  const Vec3d a = to_vec3d(triangle.a) - from;
  const Vec3d b = to_vec3d(triangle.b) - from;
  const Vec3d c = to_vec3d(triangle.c) - from;
  const Vec3d sides(dot(direction, cross(b, c)), dot(direction, cross(c, a)),
                    dot(direction, cross(a, b)));
  const double volume = dot(a, cross(b, c));
  if (min_component(sides) > 0 && volume > 0) return 1;
  return max_component(sides) < 0 && volume < 0 ? -1 : 0;
}

/// Vertices are identified by position, because files often duplicate them.
std::uint64_t hash_vertex(Vec3 vertex, std::uint64_t mixed = 1) {
  for (const float part : {vertex.x, vertex.y, vertex.z}) {
    mixed = (mixed ^ std::bit_cast<std::uint32_t>(part + 0.0F)) * 0x9E3779B97F4A7C15U;
    mixed ^= mixed >> 29U;
  }
  return mixed;
}

/// Labels each triangle with the number of its connected component, and returns how many there are.
std::size_t label_components(std::span<const Triangle> triangles,
                             std::vector<std::uint32_t>& labels) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> corners;
  corners.reserve(3 * triangles.size());
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    for (const Vec3 vertex : {triangles[i].a, triangles[i].b, triangles[i].c})
      corners.emplace_back(hash_vertex(vertex), i);
  }
  std::ranges::sort(corners);

  // Union-find, in which a parent never comes after its child.
  labels.resize(triangles.size());
  std::iota(labels.begin(), labels.end(), 0);
  const auto root_of = [&](std::uint32_t i) {
    for (; labels[i] != i; i = labels[i]) labels[i] = labels[labels[i]];
    return i;
  };
  for (std::size_t k = 1; k < corners.size(); ++k) {
    if (corners[k].first != corners[k - 1].first) continue;
    const std::uint32_t a = root_of(corners[k - 1].second);
    const std::uint32_t b = root_of(corners[k].second);
    labels[std::max(a, b)] = std::min(a, b);
  }
  std::uint32_t count = 0;
  for (std::uint32_t i = 0; i < labels.size(); ++i)
    labels[i] = labels[i] == i ? count++ : labels[labels[i]];
  return count;
}

/// A shell's winding number along each ray from a point.
struct Windings {
  std::uint32_t shell;
  std::array<int, kProbeRays.size()> along{};

  /// A bit for each of the first `rays` rays that escapes it.
  [[nodiscard]] unsigned escapes(std::size_t rays) const {
    unsigned bits = 0;
    for (std::size_t k = 0; k < rays; ++k) bits |= along[k] == 0 ? 1U << k : 0;
    return bits;
  }
};

/// One hole is allowed, such as an open base, or two opposite ones, as in a pillar without caps.
bool may_enclose(unsigned escapes) {
  return std::popcount(escapes) < 2 ||
         (std::popcount(escapes) == 2 && (escapes & 7U) == escapes >> 3U);
}

}  // namespace

Shells::Shells(const MeshView& mesh, const ThreadPool& workers) : mesh_(mesh) {
  const auto count = static_cast<std::size_t>(mesh.nodes.at[mesh.node_count].first);
  describe(label_components({mesh.triangles.at, count}, shell_of_));
  merge_flat_parts(workers);
  sort_by_size();
  find_hollows(workers);
}

bool Shells::are_all_closed() const { return std::ranges::all_of(shells_, &Shell::is_closed); }

void Shells::describe(std::size_t count) {
  shells_.assign(count, {});
  for (const std::uint32_t shell : shell_of_) ++shells_[shell].triangles;
  std::vector<std::size_t> seen(count);
  // On a closed surface each edge is traversed once in each direction, so an antisymmetric hash of
  // the edges sums to zero.
  std::vector<std::uint64_t> edge_sums(count);
  for (std::size_t i = 0; i < shell_of_.size(); ++i) {
    const auto [a, b, c, normal] = mesh_.triangles.at[i];
    Shell& shell = shells_[shell_of_[i]];
    for (const auto& [from, to] : {std::pair(a, b), {b, c}, {c, a}}) {
      shell.bounds.include(to_vec3d(from));
      edge_sums[shell_of_[i]] +=
          hash_vertex(to, hash_vertex(from)) - hash_vertex(from, hash_vertex(to));
    }
    const std::size_t rank = seen[shell_of_[i]]++;
    for (std::size_t k = rank * kSamples / shell.triangles;
         k < (rank + 1) * kSamples / shell.triangles; ++k)
      shell.samples[k] = (1.0 / 3) * (to_vec3d(a) + to_vec3d(b) + to_vec3d(c));
  }
  for (std::size_t shell = 0; shell < count; ++shell)
    shells_[shell].is_closed = edge_sums[shell] == 0;
}

void Shells::merge_flat_parts(const ThreadPool& workers) {
  const auto encloses = [&](std::size_t shell, const Vec3d& point) {
    Windings windings{};
    for (std::size_t ray = 0; ray < kProbeRays.size() && may_enclose(windings.escapes(ray));
         ++ray) {
      cast(point, kProbeRays[ray], [&](std::uint32_t crossed, int direction) {
        if (crossed == shell) windings.along[ray] += direction;
      });
    }
    return may_enclose(windings.escapes(kProbeRays.size()));
  };
  std::vector<std::uint32_t> numbers(shells_.size());
  workers.for_each(shells_.size(), 64, [&](std::size_t index) {
    const Shell& shell = shells_[index];
    bool is_shell = shell.is_closed;
    if (!is_shell && shell.triangles >= kSamples) {
      is_shell = encloses(index, shell.bounds.center());
      for (std::size_t k = 0; k < kSamples / 2 && !is_shell; ++k)
        is_shell = encloses(index, 0.5 * (shell.samples[k] + shell.samples[k + kSamples / 2]));
    }
    numbers[index] = is_shell ? 1 : 0;
  });

  const auto flat = static_cast<std::uint32_t>(std::ranges::count(numbers, 1));
  if (flat == numbers.size()) return;
  std::uint32_t next = 0;
  for (std::uint32_t& number : numbers) number = number == 1 ? next++ : flat;
  for (std::uint32_t& shell : shell_of_) shell = numbers[shell];
  describe(flat + 1);
}

void Shells::sort_by_size() {
  std::vector<std::uint32_t> order(shells_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](std::uint32_t shell) {
    const Vec3d size = shells_[shell].bounds.size();
    return size.x * size.y * size.z;
  });
  std::vector<Shell> sorted;
  std::vector<std::uint32_t> ranks(order.size());
  for (const std::uint32_t shell : order) {
    ranks[shell] = static_cast<std::uint32_t>(sorted.size());
    sorted.push_back(shells_[shell]);
  }
  shells_ = std::move(sorted);
  for (std::uint32_t& shell : shell_of_) shell = ranks[shell];
}

void Shells::find_hollows(const ThreadPool& workers) {
  std::vector<std::array<int, kSamples>> parents(shells_.size());
  workers.for_each(shells_.size(), 16, [&](std::size_t shell) {
    std::ranges::transform(shells_[shell].samples, parents[shell].begin(),
                           [&](const Vec3d& sample) { return around(sample, shell); });
  });
  for (std::size_t shell = 0; shell < shells_.size(); ++shell) {
    for (const bool is_exterior_solid : {false, true}) {
      shells_[shell].is_hollow[is_exterior_solid ? 1 : 0] = std::ranges::none_of(
          parents[shell], [&](int parent) { return is_hollow(parent, is_exterior_solid); });
    }
  }
}

template <class Visit>
void Shells::cast(const Vec3d& from, const Vec3d& direction, const Visit& visit) const {
  scalar::Queries queries{};
  const auto slabs = queries.slabs_of({.from = from, .to = from + direction}, Vec3d(1));
  for (int node = 0; node < mesh_.node_count;) {
    if (!queries.is_nonempty(queries.intersect_node(mesh_.nodes.at[node], slabs, FAR))) {
      node = mesh_.nodes.at[node].skip;
      continue;
    }
    for (int i = mesh_.nodes.at[node].first; i < mesh_.nodes.at[node + 1].first; ++i) {
      if (const int sense = crossing(mesh_.triangles.at[i], from, direction))
        visit(shell_of_[i], sense);
    }
    ++node;
  }
}

int Shells::around(const Vec3d& point, std::size_t count) const {
  if (count == 0 || !node_bounds(mesh_.nodes.at[0]).overlaps({point, point})) return kExterior;
  std::vector<Windings> candidates;
  unsigned blocked = 0;  // a bit for each ray that meets any part of the mesh
  for (std::size_t ray = 0; ray < kProbeRays.size(); ++ray) {
    cast(point, kProbeRays[ray], [&](std::uint32_t shell, int direction) {
      blocked |= 1U << ray;
      if (shell >= count || !shells_[shell].bounds.overlaps({point, point})) return;
      auto found = std::ranges::find(candidates, shell, &Windings::shell);
      if (found == candidates.end()) found = candidates.insert(found, {shell});
      found->along[ray] += direction;
    });
    if (ray == 0) continue;
    std::erase_if(candidates, [&](const Windings& windings) {
      return !may_enclose(windings.escapes(ray + 1));
    });
    // Two rays that agree are enough for a closed shell.
    const auto is_certain = [&](const Windings& windings) {
      return shells_[windings.shell].is_closed && windings.escapes(ray + 1) == 0;
    };
    if (std::ranges::all_of(candidates, is_certain))
      return candidates.empty()
                 ? kExterior
                 : static_cast<int>(std::ranges::max(candidates, {}, &Windings::shell).shell);
  }
  int smallest = kExterior;
  for (const Windings& windings : candidates) {
    // A tube encloses only if other parts, such as a floor and a ceiling, cap it.
    const unsigned escapes = windings.escapes(kProbeRays.size());
    if (std::popcount(escapes) < 2 || (escapes & ~blocked) == 0)
      smallest = std::max(smallest, static_cast<int>(windings.shell));
  }
  return smallest;
}

}  // namespace shoal::core
