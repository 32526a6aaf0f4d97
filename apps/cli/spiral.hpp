#pragma once

#include <filesystem>
#include <numbers>

#include "core/base/image.hpp"
#include "core/model/state/frame.hpp"
#include "core/scene/scene.hpp"
#include "layers.hpp"

/// `shoal spiral`: a diagram of the Fibonacci spiral that places spawned agents and avoidance rays.
namespace shoal::cli {

/// The parameters of the diagram.
struct SpiralKeys : Schema {
  Key shape = add({.name = "shape",
                   .kinds = kChoice,
                   .choices = {"disc", "sphere"},
                   .default_value = "disc",
                   .help = "What the points cover."});
  Key count = add({.name = "count",
                   .kinds = kInteger,
                   .default_value = 1500,
                   .bounds = {1, 10'000'000},
                   .help = "How many points there are."});
  Key turn =
      add({.name = "turn",
           .default_value = std::numbers::phi - 1,
           .bounds = {-1e3, 1e3},
           .unit = "turns",
           .help = "From one point to the next. The golden ratio's 0.618 spreads them best."});
  Key power = add({.name = "power",
                   .default_value = 0.5,
                   .bounds = {-2, 4},
                   .help = "A point's distance from the center is (index / count) to this "
                           "power. 0.5 is even, and a negative one turns the disc inside out."});
  Key every = add({.name = "every",
                   .kinds = kInteger,
                   .default_value = 0,
                   .bounds = kNotNegative,
                   .help = "Highlights every n-th point. Try 13, 21 or 34. 0 is none."});
  Key offset = add({.name = "offset",
                    .kinds = kInteger,
                    .default_value = 0,
                    .bounds = kNotNegative,
                    .help = "The first point that is highlighted, counted from 0."});
};

/// The spiral for a table of `SpiralKeys`, as a scene and one frame to draw. Highlighted points are
/// the second species.
struct SpiralDiagram {
  explicit SpiralDiagram(const Table& keys);

  Scene scene{"spiral"};
  Frame frame;
};

/// A film in which the turn eases to that of the keys, and then holds.
struct SpiralFilm {
  std::optional<double> first_turn;  ///< by default, 0.02 less
  double seconds = 10;
};

/// Writes CSV, PNG or a film, according to the extension.
void write_spiral(const Table& keys, const std::filesystem::path& path, ImageSize size,
                  const SpiralFilm& film);

}  // namespace shoal::cli
