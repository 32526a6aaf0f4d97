#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "visual/mesh/figure.hpp"

namespace shoal::core {

/// What is left out is worked out from the file.
struct FigureSource {
  std::filesystem::path file;
  std::optional<std::string> clip;  ///< "" leaves it at rest
  std::optional<Point> forward;     ///< these two lie along different axes of the file
  std::optional<Point> up;
  std::optional<double> wiggle;
};

/// Reads glTF, OBJ, PLY, STL or FBX, and bakes its clip. Refuses a file that is missing or damaged.
Figure read_figure_file(const FigureSource& source);

}  // namespace shoal::core
