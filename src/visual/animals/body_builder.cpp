#include "visual/animals/body_builder.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/math/math.hpp"

namespace shoal::core {
namespace {

using portable::cos_turns;
using portable::sin_turns;

/// A Catmull-Rom spline through one member of the cross-sections.
double along(std::span<const Rib> ribs, double Rib::*measure, double row) {
  const int k = static_cast<int>(row);
  const double t = row - k;
  const auto at = [&](int step) {
    return ribs[std::clamp(k + step, 0, static_cast<int>(ribs.size()) - 1)].*measure;
  };
  return at(0) + 0.5 * t *
                     (at(1) - at(-1) +
                      t * (2 * at(-1) - 5 * at(0) + 4 * at(1) - at(2) +
                           t * (3 * (at(0) - at(1)) + at(2) - at(-1))));
}

Point between(const Point& a, const Point& b, double share) { return a + share * (b - a); }

}  // namespace

Figure::Paint shaded(double shade) {
  const std::uint8_t own = shade > 0 ? 240 : 0;
  return {{own, own, own},
          static_cast<std::uint8_t>(std::lround(255 * std::max(1 - std::abs(shade), 0.0)))};
}

std::vector<double> evenly(int steps, double last) {
  std::vector<double> numbers;
  for (int k = 0; k <= steps; ++k) numbers.push_back(last * k / steps);
  return numbers;
}

void BodyBuilder::add_sheet(std::span<const double> rows, std::span<const double> columns,
                            const Place& place, const Painter& paint, bool is_tube) {
  const std::size_t width = columns.size();
  std::vector<std::uint32_t> grid;
  for (const double row : rows) {
    for (std::size_t c = 0; c < width; ++c) {
      if (is_tube && c + 1 == width) {
        grid.push_back(grid[grid.size() - c]);
      } else if (c > 0 &&
                 length(place(row, columns[c], 0) - place(row, columns[c - 1], 0)) < 1e-9) {
        grid.push_back(grid.back());
      } else {
        grid.push_back(figure_.paints.size());
        figure_.paints.push_back(paint(row, columns[c]));
        for (std::size_t k = 0; k < figure_.poses.size(); ++k) {
          const double phase = static_cast<double>(k) / static_cast<double>(figure_.poses.size());
          figure_.poses[k].push_back({to_vec3(place(row, columns[c], phase))});
        }
      }
    }
  }
  const auto add_triangle = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    std::vector<std::uint32_t>& level = figure_.levels[level_];
    if (a == b || b == c || c == a) return;
    level.insert(level.end(), {a, b, c});
    if (!is_tube) backs_[level_].insert(backs_[level_].end(), {a, c, b});
  };
  for (std::size_t row = 1; row < rows.size(); ++row) {
    for (std::size_t k = (row - 1) * width; k + 1 < row * width; ++k) {
      add_triangle(grid[k], grid[k + 1], grid[k + width + 1]);
      add_triangle(grid[k], grid[k + width + 1], grid[k + width]);
    }
  }
}

void BodyBuilder::add_body(std::span<const Rib> ribs, std::span<const double> rows, int sides,
                           const Painter& paint) {
  const auto place = [&](double row, double turns, double /*phase*/) {
    return Point(along(ribs, &Rib::half_width, row) * sin_turns(turns),
                 along(ribs, &Rib::y, row) + along(ribs, &Rib::half_height, row) * cos_turns(turns),
                 along(ribs, &Rib::z, row));
  };
  const auto paint_at = [&](double row, double turns) {
    const bool is_end = along(ribs, &Rib::half_height, row) == 0;
    return paint(along(ribs, &Rib::z, row), is_end ? 0 : cos_turns(turns));
  };
  add_sheet(rows, evenly(sides), place, paint_at, true);
}

void BodyBuilder::add_fin(const Fin& fin, double shade) {
  const int rays = level_ == 0 ? 10 : 2;
  const auto paint = [&](double out, double across) {
    const bool is_ray = level_ == 0 && std::lround(across * rays) % 2 == 1;
    return shaded(shade - (is_ray ? 0.35 * out : 0));
  };
  for (const double side : {1.0, -1.0}) {
    if (side < 0 && fin.edge[1].x == 0) break;
    const auto place = [&](double out, double across, double /*phase*/) {
      const Point edge = across < 0.5 ? between(fin.edge[0], fin.edge[1], 2 * across)
                                      : between(fin.edge[1], fin.edge[2], 2 * across - 1);
      const double root = level_ + 1 == Figure::kLevels ? 0.5 : across;
      return Point(side, 1, 1) * between(between(fin.root[0], fin.root[1], root), edge, out);
    };
    add_sheet(evenly(1), evenly(rays), place, paint);
  }
}

void BodyBuilder::add_eyes(const Point& center, double radius, Color iris) {
  const std::vector<double> rings =
      level_ == 0 ? std::vector{0.0, 0.62, 0.68, 1.0} : std::vector{0.0, 1.0};
  const auto paint = [&](double out, double /*turns*/) {
    return Figure::Paint{out < 0.65 || level_ > 0 ? Color{8, 8, 10} : iris};
  };
  for (const double side : {1.0, -1.0}) {
    const auto place = [&](double out, double turns, double /*phase*/) {
      const Point dome(0.5 * (1 - out * out), out * cos_turns(turns),
                       out * sin_turns(-side * turns));
      return Point(side, 1, 1) * (center + radius * dome);
    };
    add_sheet(rings, evenly(level_ == 0 ? 8 : 4), place, paint, true);
  }
}

Figure BodyBuilder::finish() {
  for (std::vector<Figure::Vertex>& pose : figure_.poses) {
    for (const std::vector<std::uint32_t>& level : figure_.levels) smooth_normals(pose, level);
  }
  for (std::size_t k = 0; k < Figure::kLevels; ++k) {
    figure_.levels[k].insert(figure_.levels[k].end(), backs_[k].begin(), backs_[k].end());
  }
  figure_.is_two_sided = false;
  return std::move(figure_);
}

}  // namespace shoal::core
