#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace shoal {

/// The options that shape a run's outputs, named and written as the program's.
struct ExportOptions {
  std::optional<std::string> units;
  std::optional<std::string> up;
  std::optional<std::int64_t> first_frame;  ///< by default, the scene's
  std::optional<std::string> frames;        ///< "A-B", in output frame numbers
  std::int64_t every = 1;
  std::vector<std::string> species;
  std::vector<std::string> hide;  ///< each a list of ids and ranges
  std::int64_t poses = 16;
};

}  // namespace shoal
