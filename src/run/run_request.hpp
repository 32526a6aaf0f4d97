#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/scene/overrides.hpp"
#include "run/output_selection.hpp"
#include "shoal/options.hpp"

namespace shoal::run {

/// The options of `shoal run`. An empty path means that the file is not wanted.
struct RunRequest {
  std::string scene;  ///< a file or a built-in name; if empty, the scene in `resume`
  Overrides overrides;
  Options options;
  std::optional<double> seconds;
  std::optional<std::int64_t> steps;

  std::vector<std::filesystem::path> out;
  std::optional<std::string> size;  ///< of image outputs, as "WxH"
  ExportOptions exports;
  std::filesystem::path final;
  std::filesystem::path measure;
  std::filesystem::path report;
  std::filesystem::path checkpoint;
  std::filesystem::path resume;
  double checkpoint_interval = 60;  ///< wall-clock seconds
};

/// Refuses outputs that would replace an input or each other, or that cannot be written. The
/// inputs are the files that the scene names, and all that have been read so far.
void check_files(const RunRequest& request, Scene scene, bool has_surfaces);

}  // namespace shoal::run
