#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "shoal/options.hpp"
#include "run/selection.hpp"
#include "core/scene/overrides.hpp"

namespace shoal::core {

/// All that `shoal run` can be asked for. An empty path is a file that is not wanted.
struct TakeRequest {
  std::string scene;  ///< a file or a built-in name; if empty, the scene in `resume`
  Overrides overrides;
  Options options;
  std::optional<double> seconds;
  std::optional<std::int64_t> steps;

  std::vector<std::filesystem::path> out;
  std::optional<std::string> size;  ///< of the pictures among them, as "WxH"
  ExportOptions exports;
  std::filesystem::path final;
  std::filesystem::path measure;
  std::filesystem::path report;
  std::filesystem::path checkpoint;
  std::filesystem::path resume;
  double checkpoint_interval = 60;  ///< seconds on the clock
};

/// Refuses outputs that would replace an input or each other, or that cannot be written.
void check_files(const TakeRequest& request, Scene scene, bool has_surfaces);

}  // namespace shoal::core
