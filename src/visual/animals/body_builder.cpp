#include "visual/animals/body_builder.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/math/portable_math.hpp"

namespace shoal::visual {
namespace {

using portable::cos_turns;
using portable::sin_turns;

/// A Catmull-Rom spline through one member of the cross-sections.
double spline_at(std::span<const CrossSection> sections, double CrossSection::*member, double row) {
  const int k = static_cast<int>(row);
  const double t = row - k;
  const auto at = [&](int step) {
    return sections[std::clamp(k + step, 0, static_cast<int>(sections.size()) - 1)].*member;
  };
  return at(0) + 0.5 * t *
                     (at(1) - at(-1) +
                      t * (2 * at(-1) - 5 * at(0) + 4 * at(1) - at(2) +
                           t * (3 * (at(0) - at(1)) + at(2) - at(-1))));
}

Vec3d interpolate_linear(const Vec3d& a, const Vec3d& b, double fraction) {
  return a + fraction * (b - a);
}

}  // namespace

AnimatedMesh::VertexAttributes shaded_tint(double shade) {
  const std::uint8_t gray = shade > 0 ? 240 : 0;
  return {{gray, gray, gray},
          static_cast<std::uint8_t>(std::lround(255 * std::max(1 - std::abs(shade), 0.0)))};
}

std::vector<double> evenly_spaced(int steps, double last) {
  std::vector<double> numbers;
  for (int k = 0; k <= steps; ++k) numbers.push_back(last * k / steps);
  return numbers;
}

double eased(double x, double from, double to) {
  return scalar::Algebra().cubic_ease(std::clamp((x - from) / (to - from), 0.0, 1.0));
}

Vec3d footstep(double phase, double lift) {
  const double swing = 2 * (phase - std::floor(phase)) - 1;
  if (swing < 0) return {0, 0, -0.3 * (swing + 0.5)};
  return {0, lift * sin_turns(swing / 2), 0.3 * (eased(swing, 0, 1) - 0.5)};
}

void BodyBuilder::add_vertex(const PositionFn& position, double row, double column) {
  const auto add_to = [&](ClipKind clip, AnimatedMesh::Poses& poses) {
    for (std::size_t k = 0; k < poses.size(); ++k) {
      const Moment moment{clip, static_cast<double>(k) / static_cast<double>(poses.size())};
      const Vec3d point = position(row, column, moment);
      poses[k].push_back({to_vec3(deformation_ ? deformation_(point, moment) : point)});
    }
  };
  add_to(kFlyClip, mesh_.poses);
  for (auto& [kind, clip] : mesh_.other_clips) add_to(kind, clip.poses);
}

void BodyBuilder::add_patch(std::span<const double> rows, std::span<const double> columns,
                            const PositionFn& position, const AttributesFn& attributes,
                            bool is_tube) {
  const std::size_t width = columns.size();
  std::vector<std::uint32_t> grid;
  for (const double row : rows) {
    for (std::size_t c = 0; c < width; ++c) {
      if (is_tube && c + 1 == width) {
        grid.push_back(grid[grid.size() - c]);
      } else if (c > 0 &&
                 length(position(row, columns[c], {}) - position(row, columns[c - 1], {})) < 1e-9) {
        grid.push_back(grid.back());
      } else {
        grid.push_back(mesh_.attributes.size());
        mesh_.attributes.push_back(attributes(row, columns[c]));
        add_vertex(position, row, columns[c]);
      }
    }
  }

  const auto add_triangle = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    std::vector<std::uint32_t>& lod = mesh_.lods[lod_];
    if (a == b || b == c || c == a) return;
    lod.insert(lod.end(), {a, b, c});
    if (!is_tube) back_faces_[lod_].insert(back_faces_[lod_].end(), {a, c, b});
  };
  for (std::size_t row = 1; row < rows.size(); ++row) {
    for (std::size_t k = (row - 1) * width; k + 1 < row * width; ++k) {
      add_triangle(grid[k], grid[k + 1], grid[k + width + 1]);
      add_triangle(grid[k], grid[k + width + 1], grid[k + width]);
    }
  }
}

void BodyBuilder::add_body(std::span<const CrossSection> sections, std::span<const double> rows,
                           int sides, const AttributesFn& attributes) {
  const auto position = [&](double row, double turns, Moment /*moment*/) {
    return Vec3d(spline_at(sections, &CrossSection::half_width, row) * sin_turns(turns),
                 spline_at(sections, &CrossSection::y, row) +
                     spline_at(sections, &CrossSection::half_height, row) * cos_turns(turns),
                 spline_at(sections, &CrossSection::z, row));
  };
  const auto attributes_at = [&](double row, double turns) {
    const bool is_end = spline_at(sections, &CrossSection::half_height, row) == 0;
    return attributes(spline_at(sections, &CrossSection::z, row), is_end ? 0 : cos_turns(turns));
  };
  add_patch(rows, evenly_spaced(sides), position, attributes_at, true);
}

void BodyBuilder::add_fin(const Fin& fin, double shade) {
  const int rays = lod_ == 0 ? 10 : 2;
  const auto attributes = [&](double out, double across) {
    const bool is_ray = lod_ == 0 && std::lround(across * rays) % 2 == 1;
    return shaded_tint(shade - (is_ray ? 0.35 * out : 0));
  };
  for (const double side : {1.0, -1.0}) {
    if (side < 0 && fin.edge[1].x == 0) break;
    const auto position = [&](double out, double across, Moment /*moment*/) {
      const Vec3d edge = across < 0.5
                             ? interpolate_linear(fin.edge[0], fin.edge[1], 2 * across)
                             : interpolate_linear(fin.edge[1], fin.edge[2], 2 * across - 1);
      const double root = lod_ + 1 == AnimatedMesh::kLodCount ? 0.5 : across;
      return Vec3d(side, 1, 1) *
             interpolate_linear(interpolate_linear(fin.root[0], fin.root[1], root), edge, out);
    };
    add_patch(evenly_spaced(1), evenly_spaced(rays), position, attributes);
  }
}

void BodyBuilder::add_limbs(const std::function<std::vector<Vec3d>(Moment, double)>& joints,
                            std::span<const double> radii, const Vec3d& across, int sides,
                            AnimatedMesh::VertexAttributes attributes) {
  const int last = static_cast<int>(radii.size()) - 1;
  for (const double side : {1.0, -1.0}) {
    const auto position = [&](double row, double turns, Moment moment) {
      const std::vector<Vec3d> points = joints(moment, side);
      const int k = static_cast<int>(row);
      const Vec3d along =
          scalar::Algebra().unit(points[std::min(k + 1, last)] - points[std::max(k - 1, 0)]);
      const Vec3d up = scalar::Algebra().unit(cross(along, across));
      const Vec3d rim = side * sin_turns(turns) * cross(along, up) + cos_turns(turns) * up;
      return Vec3d(side, 1, 1) * (points[k] + radii[k] * rim);
    };
    add_patch(
        evenly_spaced(last, last), evenly_spaced(sides), position,
        [&](double, double) { return attributes; }, true);
  }
}

void BodyBuilder::add_eyes(const Vec3d& center, double radius, Color iris) {
  const std::vector<double> rings =
      lod_ == 0 ? std::vector{0.0, 0.62, 0.68, 1.0} : std::vector{0.0, 1.0};
  const auto attributes = [&](double out, double /*turns*/) {
    return AnimatedMesh::VertexAttributes{out < 0.65 || lod_ > 0 ? Color{8, 8, 10} : iris};
  };
  for (const double side : {1.0, -1.0}) {
    const auto position = [&](double out, double turns, Moment /*moment*/) {
      const Vec3d dome(0.5 * (1 - out * out), out * cos_turns(turns),
                       out * sin_turns(-side * turns));
      return Vec3d(side, 1, 1) * (center + radius * dome);
    };
    add_patch(rings, evenly_spaced(lod_ == 0 ? 8 : 4), position, attributes, true);
  }
}

AnimatedMesh BodyBuilder::finish() {
  for (std::vector<AnimatedMesh::Vertex>& pose : all_poses(mesh_)) {
    for (const std::vector<std::uint32_t>& lod : mesh_.lods) smooth_normals(pose, lod);
  }
  for (std::size_t k = 0; k < AnimatedMesh::kLodCount; ++k) {
    mesh_.lods[k].insert(mesh_.lods[k].end(), back_faces_[k].begin(), back_faces_[k].end());
  }
  mesh_.is_two_sided = false;
  return std::move(mesh_);
}

}  // namespace shoal::visual
