#include <algorithm>
#include <cmath>

#include "visual/animals/animals.hpp"
#include "visual/animals/body_builder.hpp"

namespace shoal::visual {
namespace {

/// The shape and coloring of a fish or a shark.
struct FishShape {
  std::array<CrossSection, 9> sections;
  std::vector<Fin> fins;                                        ///< the most prominent first
  std::array<std::size_t, AnimatedMesh::kLodCount> fin_counts;  ///< for each LOD
  double fin_shade;
  Vec3d eye;
  double eye_radius;
  BodyBuilder::AttributesFn attributes;
  double gloss;
};

/// A tent function: 1 at `middle`, falling to 0 at `half_width` on either side.
double band(double x, double middle, double half_width) {
  return std::max(1 - std::abs(x - middle) / half_width, 0.0);
}

AnimatedMesh build(const FishShape& shape) {
  const std::array<std::vector<double>, AnimatedMesh::kLodCount> rows = {
      std::vector<double>{0, 0.6, 1.1, 1.6, 2, 2.35, 2.6, 2.8, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8},
      {0, 1.4, 2.8, 4.2, 6, 8},
      {0, 3.3, 8}};
  constexpr std::array kSides = {12, 6, 4};
  BodyBuilder builder(1);
  for (std::size_t lod = 0; lod < AnimatedMesh::kLodCount; ++lod) {
    builder.start_lod(lod);
    builder.add_body(shape.sections, rows[lod], kSides[lod], shape.attributes);
    for (const Fin& fin : std::span(shape.fins).first(shape.fin_counts[lod])) {
      builder.add_fin(fin, shape.fin_shade);
    }
    if (lod < 2) builder.add_eyes(shape.eye, shape.eye_radius, {225, 215, 170});
  }
  AnimatedMesh mesh = builder.finish();
  mesh.gloss = shape.gloss;
  add_wiggle(mesh, kDefaultWiggle);
  return mesh;
}

}  // namespace

AnimatedMesh make_fish() {
  const auto attributes = [](double z, double height) {
    const double gill = band(z + 0.04 * (1 - height * height), 0.32, 0.03);
    const double stripe = z < 0.28 ? band(height, 0.38, 0.3) : 0;
    return shaded_tint((height > 0 ? -0.6 * height * height : 0.35 * height * height) -
                       0.45 * gill - 0.3 * stripe);
  };
  return build({.sections = {{{0.5, 0, 0, 0},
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
                .fin_counts = {5, 3, 1},
                .fin_shade = -0.1,
                .eye = {0.037, 0.028, 0.395},
                .eye_radius = 0.023,
                .attributes = attributes,
                .gloss = 0.8});
}

AnimatedMesh make_shark() {
  const auto attributes = [](double z, double height) {
    if (height < -0.3) return shaded_tint(0.85);
    const double gills = 0.6 * band(z, 0.285, 0.03) * band(height, 0.1, 0.7);
    return shaded_tint(-0.25 * std::max(height, 0.0) - gills);
  };
  return build({.sections = {{{0.5, 0.008, 0, 0},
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
                .fin_counts = {5, 3, 3},
                .fin_shade = -0.15,
                .eye = {0.039, 0.012, 0.415},
                .eye_radius = 0.007,
                .attributes = attributes,
                .gloss = 0.3});
}

}  // namespace shoal::visual
