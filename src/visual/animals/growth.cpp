#include "visual/animals/growth.hpp"

#include <cmath>

#include "core/base/math/noise.hpp"
#include "core/base/math/portable_math.hpp"
#include "visual/animals/body_builder.hpp"

namespace shoal::visual {
namespace {

constexpr double kGoldenTurn = 0.381966;
constexpr std::size_t kSwayPoses = 12;

/// The horizontal unit vector at this angle. A tube that goes upward faces out with it.
Vec3d around(double turns) { return {portable::sin_turns(turns), 0, portable::cos_turns(turns)}; }

/// One for each LOD.
int by_lod(std::size_t lod, std::array<int, AnimatedMesh::kLodCount> counts) { return counts[lod]; }

/// A cone that curves upward from `root` to `tip`, and is palest there.
void add_branch(BodyBuilder& builder, const Vec3d& root, const Vec3d& tip, double radius, int rows,
                int sides) {
  scalar::Algebra algebra;
  const Vec3d along = algebra.unit(tip - root);
  const Vec3d first = algebra.side_axis(along, {0.01, 1, 0});
  const auto position = [&](double t, double turns, Moment /*moment*/) {
    const Vec3d rim = around(turns).z * first + around(turns).x * cross(along, first);
    const Vec3d sag(0, -0.5 * t * (1 - t) * length(tip - root) * (1 - along.y), 0);
    return root + t * (tip - root) + sag + radius * (1 - t * t * t * t) * (1 - 0.3 * t) * rim;
  };
  const auto attributes = [&](double t, double /*turns*/) {
    const double out = length(root + t * (tip - root));
    return shaded_tint(t == 1 ? 0.3 : std::min(1.7 * out - 0.9, 0.0));
  };
  std::vector<double> steps = evenly_spaced(rows);
  for (double& t : steps) t = 1 - (1 - t) * (1 - t);
  builder.add_patch(steps, evenly_spaced(sides), position, attributes, true);
}

void add_staghorn(BodyBuilder& builder, std::size_t lod) {
  Random random(RandomKey(1, "staghorn"), 0);
  for (int k = 0; k < 13; ++k) {
    const double out = std::sqrt((k + 0.3) / 13);
    const Vec3d tip = (0.8 + 0.3 * random.uniform()) *
                      (0.55 * out * around(kGoldenTurn * k) + Vec3d(0, 0.68 - 0.4 * out * out, 0));
    const Vec3d root = 0.06 * out * around(kGoldenTurn * k) - Vec3d(0, 0.06, 0);
    add_branch(builder, root, tip, lod == 2 ? 0.075 : 0.048, by_lod(lod, {4, 2, 1}),
               by_lod(lod, {5, 3, 3}));
    for (int twig = 0; twig < 3; ++twig) {
      const Vec3d fork = root + (0.62 - 0.11 * twig) * (tip - root) - Vec3d(0, 0.03 * out, 0);
      const Vec3d reach = 0.17 * random.direction(3) + Vec3d(0, 0.13, 0) + 0.15 * tip;
      if (twig < by_lod(lod, {3, 1, 0}))
        add_branch(builder, fork, fork + reach, 0.034, by_lod(lod, {2, 1, 1}),
                   by_lod(lod, {4, 3, 3}));
    }
  }
}

void add_brain_coral(BodyBuilder& builder, std::size_t lod) {
  const RandomKey key(1, "brain coral");
  const auto direction = [](double t, double turns) {
    const double latitude = 0.3 * t - 0.05;
    return (t < 1 ? portable::cos_turns(latitude) : 0) * around(turns) +
           Vec3d(0, portable::sin_turns(latitude), 0);
  };
  const auto groove = [&](const Vec3d& toward) {
    return lod > 0 ? 0.3 : 0.5 + 0.5 * portable::cos_turns(3.2 * gradient_noise(key, 1.6 * toward));
  };
  const auto position = [&](double t, double turns, Moment /*moment*/) {
    const Vec3d toward = direction(t, turns);
    return (1 + 0.3 * gradient_noise(key, 1.7 * toward + Vec3d(9)) - 0.045 * groove(toward)) *
           (Vec3d(0.45, 0.38, 0.45) * toward);
  };
  const auto attributes = [&](double t, double turns) {
    return shaded_tint(-0.8 * (1 - eased(t, 0, 0.5)) - 0.45 * groove(direction(t, turns)) * t);
  };
  builder.add_patch(evenly_spaced(by_lod(lod, {15, 4, 2})), evenly_spaced(by_lod(lod, {40, 10, 6})),
                    position, attributes, true);
}

/// A surface of revolution through a `profile` of radius, height and shade, with a wavy rim.
void add_lathe(BodyBuilder& builder, const Affine& placement, std::span<const Vec3d> profile,
               int sides, double waves) {
  const auto position = [&](double row, double turns, Moment /*moment*/) {
    const Vec3d& point = profile[static_cast<std::size_t>(row)];
    const double wave =
        waves * point.x *
        (portable::sin_turns(3 * turns) + 0.6 * portable::sin_turns(7 * turns + 0.2));
    return placement(point.x * (1 + wave) * around(turns) +
                     Vec3d(0, point.y + 0.4 * wave * point.x, 0));
  };
  const auto attributes = [&](double row, double /*turns*/) {
    return shaded_tint(profile[static_cast<std::size_t>(row)].z);
  };
  const int last = static_cast<int>(profile.size()) - 1;
  builder.add_patch(evenly_spaced(last, last), evenly_spaced(sides), position, attributes, true);
}

void add_plate_coral(BodyBuilder& builder, std::size_t lod) {
  const std::vector<Vec3d> profile =
      lod == 0 ? std::vector<Vec3d>{{0.12, -0.5, -0.9}, {0.25, -0.12, -0.8}, {0.98, 0.04, -0.4},
                                    {1, 0.09, 0.4},     {0.9, 0.1, 0},       {0.6, 0.04, -0.3},
                                    {0.45, 0.05, -0.1}, {0, 0, -0.5}}
               : std::vector<Vec3d>{{0, -0.32, -0.9}, {1, 0.08, 0.12}, {0, 0.02, -0.45}};
  for (int k = 0; k < by_lod(lod, {4, 4, 2}); ++k) {
    const Vec3d out = around(kGoldenTurn * k);
    const Quaternion tilt = Quaternion::from_degrees({8, 360 * kGoldenTurn * k, 0});
    const Vec3d center = (0.26 - 0.06 * k) * out + Vec3d(0, 0.1 + 0.09 * k, 0);
    add_lathe(builder, Affine::from(center, tilt, Vec3d(0.42 - 0.055 * k)), profile,
              by_lod(lod, {24, 9, 6}), 0.08);
  }
}

void add_sponge(BodyBuilder& builder, std::size_t lod) {
  const std::vector<Vec3d> profile =
      lod == 0 ? std::vector<Vec3d>{{0.06, -0.1, -0.85}, {0.11, 0.3, -0.35}, {0.125, 0.7, 0},
                                    {0.105, 0.97, 0.15}, {0.085, 1, 0.25},   {0.07, 0.96, -0.5},
                                    {0, 0.6, -1}}
               : std::vector<Vec3d>{{0.07, -0.1, -0.75}, {0.13, 1, 0.12}, {0, 0.85, -1}};
  for (int k = 0; k < by_lod(lod, {6, 5, 3}); ++k) {
    const Quaternion tilt = Quaternion::from_degrees({4.0 + 5 * k, 360 * kGoldenTurn * k, 0});
    const double size = 0.95 - 0.11 * k;
    const Vec3d foot = 0.05 * std::sqrt(k) * around(kGoldenTurn * k);
    add_lathe(builder, Affine::from(foot, tilt, {0.4 + 0.5 * size, size, 0.4 + 0.5 * size}),
              profile, by_lod(lod, {10, 5, 4}), 0.5);
  }
}

/// Ribs that fork in one plane, ever thinner.
void add_sea_fan(BodyBuilder& builder, std::size_t lod) {
  struct Rib {
    Vec3d root;
    double turns;
    int level;
  };
  Random random(RandomKey(1, "sea fan"), 0);
  const int levels = by_lod(lod, {5, 4, 2});
  std::vector<Rib> ribs;
  for (const double turns : {-0.12, 0.0, 0.12}) ribs.push_back({{0, -0.04, 0}, turns, 0});
  for (std::size_t k = 0; k < ribs.size(); ++k) {
    const Rib rib = ribs[k];
    const bool is_last = rib.level + 1 == levels;
    const Vec3d along(portable::sin_turns(rib.turns), portable::cos_turns(rib.turns), 0);
    const double size = (0.8 + 0.4 * random.uniform()) * (0.27 - 0.03 * rib.level) *
                        (is_last ? 1 + 0.7 * (5 - levels) : 1);
    const double width = (0.016 - 0.002 * rib.level) * by_lod(lod, {2, 3, 9}) / 2;
    const auto position = [&](double t, double side, Moment /*moment*/) {
      const Vec3d point =
          rib.root + t * size * along +
          (2 * side - 1) * width * (is_last ? 1 - t : 1) * Vec3d(along.y, -along.x, 0);
      return point + Vec3d(0, 0, 0.35 * point.x * point.x);
    };
    builder.add_patch(evenly_spaced(1), evenly_spaced(1), position, [&](double t, double) {
      return shaded_tint(0.75 * length(rib.root + t * size * along) - 0.55);
    });
    for (const double side : {-1.0, 1.0}) {
      const double turn = side * (0.03 + 0.035 * random.uniform());
      if (!is_last)
        ribs.push_back({rib.root + size * along, 0.92 * rib.turns + turn, rib.level + 1});
    }
  }
}

void add_kelp(BodyBuilder& builder, std::size_t lod) {
  const auto stipe = [](double t, double side, Moment /*moment*/) {
    return 0.008 * (side - 0.5) * around(t) + Vec3d(0, t - 0.02, 0);
  };
  builder.add_patch(evenly_spaced(by_lod(lod, {12, 6, 3})), evenly_spaced(1), stipe,
                    [](double, double) { return shaded_tint(-0.6); });
  const int blades = by_lod(lod, {26, 16, 7});
  for (int k = 0; k < blades; ++k) {
    const double height = 0.08 + 0.9 * k / blades;
    const Vec3d out = around(kGoldenTurn * k);
    const double width =
        (0.024 + 0.008 * portable::sin_turns(0.27 * k)) * by_lod(lod, {4, 5, 9}) / 4;
    const auto position = [&](double t, double side, Moment moment) {
      const double flutter = 0.012 * t * portable::sin_turns(2 * moment.phase - 1.2 * t + 0.37 * k);
      const Vec3d across = around(kGoldenTurn * k + 0.25) + Vec3d(0, 0.7 * (t - 0.3), 0);
      const double taper =
          t > 0 && t < 1 ? std::pow(portable::sin_turns(0.5 * std::pow(t, 0.7)), 0.7) : 0;
      return Vec3d(0.05 * t * t, height + 0.19 * t - 0.06 * t * t + flutter, 0) + 0.1 * t * out +
             (2 * side - 1) * width * taper * across;
    };
    builder.add_patch(
        evenly_spaced(by_lod(lod, {4, 2, 2})), evenly_spaced(1), position,
        [&](double t, double) { return shaded_tint(0.5 * height + 0.25 * t - 0.75); });
  }
}

/// A wave that runs up from the foot.
Vec3d swayed(const Vec3d& point, double amplitude, double phase) {
  const Vec3d bend(0.5 + portable::sin_turns(phase - 0.55 * point.y), 0,
                   0.7 * portable::cos_turns(phase - 0.35 * point.y));
  return point + amplitude * point.y * std::sqrt(std::abs(point.y)) * bend;
}

}  // namespace

AnimatedMesh make_growth(GrowthKind kind) {
  constexpr std::array kShapes = {add_staghorn, add_brain_coral, add_plate_coral,
                                  add_sea_fan,  add_sponge,      add_kelp};
  const bool sways = kind == kSeaFan || kind == kKelp;
  BodyBuilder builder(sways ? kSwayPoses : 1);
  if (sways)
    builder.set_deformation(
        [](const Vec3d& point, Moment moment) { return swayed(point, 0.08, moment.phase); });
  for (std::size_t lod = 0; lod < AnimatedMesh::kLodCount; ++lod) {
    builder.start_lod(lod);
    kShapes[kind](builder, lod);
  }
  AnimatedMesh mesh = builder.finish();
  mesh.gloss = 0;
  return mesh;
}

}  // namespace shoal::visual
