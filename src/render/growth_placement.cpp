#include "render/growth_placement.hpp"

#include <algorithm>
#include <glm/gtc/packing.hpp>

#include "core/base/math/noise.hpp"
#include "core/geometry/surface_sampler.hpp"

namespace shoal::render {
namespace {

using enum visual::GrowthKind;

constexpr double kMaxCandidates = 12'000;

struct GrowthHabit {
  double share;
  double size;
  double lean;  ///< from upright, at 0, to square on the rock, at 1
  std::array<const char*, 3> colors;
};

constexpr std::array<GrowthHabit, visual::kGrowthKinds> kHabits = {{
    {0.3, 1.15, 0.5, {"#f0907f", "#e9c784", "#b98ae0"}},
    {0.2, 0.85, 0.8, {"#d8b65c", "#93b565", "#d98a62"}},
    {0.22, 1.35, 0.25, {"#c9a36a", "#6fb8a0", "#e0826a"}},
    {0.14, 1.5, 0.3, {"#e8434f", "#b04ac8", "#f58a34"}},
    {0.14, 0.8, 0.3, {"#f5b52e", "#8f62dd", "#f0672f"}},
    {0, 4.2, 0, {"#a8a232", "#86a034", "#b99a30"}},
}};

/// `place` is from 0 to 1.
visual::GrowthKind coral_at(double place) {
  std::size_t kind = 0;
  while (kind < kSponge && (place -= kHabits[kind].share) > 0) ++kind;
  return static_cast<visual::GrowthKind>(kind);
}

/// `point` is in the world, in units of `size`. Coral keeps off the sand, and kelp has groves on
/// low ground.
std::optional<visual::GrowthKind> kind_at(const Vec3d& point, double up, double relative_height,
                                          Random& random) {
  const RandomKey key(0, "growth");
  const double grove = gradient_noise(key, 0.11 * point + Vec3d(70.5));
  if (grove > 0.27 && up > 0.6 && relative_height < 0.5 && random.uniform() < 0.45) return kKelp;
  const double sand = std::clamp(14 * up - 12 * relative_height - 7, 0.0, 1.0);
  const double patch = 0.5 + 2.2 * gradient_noise(key, 0.3 * point);
  if (up < 0.15 || random.uniform() > std::min(patch, 1.0) * (1 - 0.9 * sand)) return std::nullopt;
  // Neighbors are often of one kind.
  const double place = random.uniform() < 0.5 ? random.uniform()
                                              : 2 * gradient_noise(key, 0.2 * point + Vec3d(31.5));
  return coral_at(place - std::floor(place));
}

}  // namespace

std::vector<Growth> place_growth(const ObstacleMesh& rock, const Affine& transform, double size,
                                 double density) {
  const auto corner = [&](std::size_t k) { return Vec3d(rock.vertices[rock.indices[k]].position); };
  std::vector<double> areas;
  for (std::size_t k = 0; k < rock.indices.size(); k += 3) {
    const Vec3d across = cross(transform.transform_vector(corner(k + 1) - corner(k)),
                               transform.transform_vector(corner(k + 2) - corner(k)));
    areas.push_back((areas.empty() ? 0 : areas.back()) + length(across) / 2);
  }
  if (areas.empty()) return {};

  const Affine to_local = transform.inverse();
  const Vec3d local_up = scalar::Algebra().unit(to_local.transform_vector({0, 1, 0}));
  std::vector<Growth> growth;
  const auto candidates =
      static_cast<std::uint32_t>(density * std::min(areas.back() / (size * size), kMaxCandidates));
  for (std::uint32_t number = 0; number < candidates; ++number) {
    Random random(RandomKey(1, "growth"), number);
    const std::size_t k =
        3 * (std::upper_bound(areas.begin(), areas.end() - 1, random.uniform() * areas.back()) -
             areas.begin());
    const Vec3d point = sample_triangle(
        {to_vec3(corner(k)), to_vec3(corner(k + 1)), to_vec3(corner(k + 2))}, random);
    const Vec3d face =
        scalar::Algebra().unit(cross(corner(k + 1) - corner(k), corner(k + 2) - corner(k)));
    const ObstacleMesh::Vertex& vertex = rock.vertices[rock.indices[k]];
    const double visibility = glm::unpackSnorm2x16(vertex.normal.y).y;
    const auto kind = kind_at((1 / size) * transform(point), dot(face, local_up),
                              glm::unpackUnorm4x8(vertex.masks).w, random);
    if (!kind || visibility < 0.3) continue;

    const GrowthHabit& habit = kHabits[*kind];
    const auto shade = static_cast<std::size_t>(3 * random.uniform());
    const double age = random.uniform();
    growth.push_back({*kind, point, local_up + habit.lean * (face - local_up),
                      360 * random.uniform(),
                      size * habit.size * (0.5 + (*kind == kKelp ? 0.7 : 0.85 * age) * age),
                      (0.8 + 0.2 * random.uniform()) * (0.4 + 0.6 * visibility) *
                          to_linear(parse_color(habit.colors[shade]))});
  }
  return growth;
}

}  // namespace shoal::render
