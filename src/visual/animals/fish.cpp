#include <algorithm>
#include <cmath>

#include "visual/animals/animals.hpp"
#include "visual/animals/body_builder.hpp"

namespace shoal::core {
namespace {

/// The shape and coloring of a fish or a shark.
struct Swimmer {
  std::array<Rib, 9> ribs;
  std::vector<Fin> fins;                           ///< the most prominent first
  std::array<std::size_t, Figure::kLevels> shown;  ///< for each LOD
  double fin_shade;
  Point eye;
  double eye_radius;
  BodyBuilder::Painter paint;
  double gloss;
};

/// A tent function: 1 at `middle`, falling to 0 at `half_width` on either side.
double band(double x, double middle, double reach) {
  return std::max(1 - std::abs(x - middle) / reach, 0.0);
}

Figure build(const Swimmer& swimmer) {
  const std::array<std::vector<double>, Figure::kLevels> rows = {
      std::vector<double>{0, 0.6, 1.1, 1.6, 2, 2.35, 2.6, 2.8, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8},
      {0, 1.4, 2.8, 4.2, 6, 8},
      {0, 3.3, 8}};
  constexpr std::array kSides = {12, 6, 4};
  BodyBuilder builder(1);
  for (std::size_t level = 0; level < Figure::kLevels; ++level) {
    builder.start_level(level);
    builder.add_body(swimmer.ribs, rows[level], kSides[level], swimmer.paint);
    for (const Fin& fin : std::span(swimmer.fins).first(swimmer.shown[level])) {
      builder.add_fin(fin, swimmer.fin_shade);
    }
    if (level < 2) builder.add_eyes(swimmer.eye, swimmer.eye_radius, {225, 215, 170});
  }
  Figure figure = builder.finish();
  figure.gloss = swimmer.gloss;
  add_wiggle(figure, kUsualWiggle);
  return figure;
}

}  // namespace

Figure make_fish() {
  const auto paint = [](double z, double height) {
    const double gill = band(z + 0.04 * (1 - height * height), 0.32, 0.03);
    const double stripe = z < 0.28 ? band(height, 0.38, 0.3) : 0;
    return shaded((height > 0 ? -0.6 * height * height : 0.35 * height * height) - 0.45 * gill -
                  0.3 * stripe);
  };
  return build({.ribs = {{{0.5, 0, 0, 0},
                          {0.475, 0.002, 0.02, 0.032},
                          {0.39, 0.006, 0.044, 0.084},
                          {0.25, 0.008, 0.06, 0.124},
                          {0.06, 0.006, 0.058, 0.13},
                          {-0.12, 0.004, 0.04, 0.092},
                          {-0.24, 0, 0.02, 0.046},
                          {-0.32, 0, 0.008, 0.03},
                          {-0.36, 0, 0, 0}}},
                // The tail, the dorsal and anal fins, and the pectoral and pelvic pairs.
                .fins = {{{{{0, 0.03, -0.28}, {0, -0.03, -0.28}}},
                          {{{0, 0.16, -0.5}, {0, 0, -0.41}, {0, -0.16, -0.5}}}},
                         {{{{0, 0.11, 0.22}, {0, 0.06, -0.16}}},
                          {{{0, 0.215, 0.1}, {0, 0.17, -0.05}, {0, 0.1, -0.21}}}},
                         {{{{0, -0.09, -0.04}, {0, -0.05, -0.19}}},
                          {{{0, -0.17, -0.14}, {0, -0.12, -0.18}, {0, -0.07, -0.23}}}},
                         {{{{0.054, -0.02, 0.26}, {0.05, -0.055, 0.25}}},
                          {{{0.125, -0.025, 0.09}, {0.115, -0.07, 0.11}, {0.085, -0.09, 0.17}}}},
                         {{{{0.02, -0.105, 0.2}, {0.015, -0.11, 0.14}}},
                          {{{0.045, -0.185, 0.1}, {0.035, -0.155, 0.1}, {0.02, -0.13, 0.09}}}}},
                .shown = {5, 3, 1},
                .fin_shade = -0.1,
                .eye = {0.037, 0.028, 0.395},
                .eye_radius = 0.023,
                .paint = paint,
                .gloss = 0.8});
}

Figure make_shark() {
  const auto paint = [](double z, double height) {
    if (height < -0.3) return shaded(0.85);
    const double gills = 0.6 * band(z, 0.285, 0.03) * band(height, 0.1, 0.7);
    return shaded(-0.25 * std::max(height, 0.0) - gills);
  };
  return build({.ribs = {{{0.5, 0.008, 0, 0},
                          {0.47, 0.006, 0.022, 0.015},
                          {0.38, 0, 0.052, 0.044},
                          {0.26, 0, 0.068, 0.07},
                          {0.1, 0, 0.07, 0.08},
                          {-0.08, 0.002, 0.048, 0.056},
                          {-0.22, 0.006, 0.024, 0.028},
                          {-0.32, 0.012, 0.012, 0.017},
                          {-0.38, 0.035, 0, 0}}},
                // The tail, the first dorsal fin, the pectorals, the second dorsal and the pelvics.
                .fins = {{{{{0, 0.026, -0.3}, {0, -0.004, -0.3}}},
                          {{{0, 0.185, -0.5}, {0, 0.01, -0.39}, {0, -0.1, -0.43}}}},
                         {{{{0, 0.07, 0.16}, {0, 0.06, 0.01}}},
                          {{{0, 0.165, 0.075}, {0, 0.195, 0.015}, {0, 0.1, 0.025}}}},
                         {{{{0.055, -0.035, 0.25}, {0.055, -0.04, 0.14}}},
                          {{{0.17, -0.08, 0.165}, {0.235, -0.115, 0.06}, {0.1, -0.055, 0.13}}}},
                         {{{{0, 0.035, -0.16}, {0, 0.025, -0.22}}},
                          {{{0, 0.06, -0.195}, {0, 0.07, -0.22}, {0, 0.04, -0.22}}}},
                         {{{{0.03, -0.04, -0.05}, {0.022, -0.032, -0.12}}},
                          {{{0.06, -0.07, -0.1}, {0.07, -0.08, -0.135}, {0.035, -0.045, -0.13}}}}},
                .shown = {5, 3, 3},
                .fin_shade = -0.15,
                .eye = {0.039, 0.012, 0.415},
                .eye_radius = 0.007,
                .paint = paint,
                .gloss = 0.3});
}

}  // namespace shoal::core
