#pragma once

#include <map>
#include <string>
#include <string_view>

#include "cli/explore/explore.hpp"
#include "core/scene/overrides.hpp"
#include "run/run_request.hpp"
#include "viewer/viewer.hpp"

/// One function for each subcommand. main.cpp parses the command line and calls them.
namespace shoal::cli {

enum ExitStatus { kSuccess = 0, kFailure = 1, kBadInput = 2, kInterrupted = 130 };

/// The options of `shoal spiral`.
struct SpiralRequest {
  std::map<std::string, std::string> keys;  ///< as typed; empty for the default
  std::vector<std::filesystem::path> out;
  std::optional<std::string> size;
  std::optional<double> from_turn;
  std::optional<double> seconds;
};

/// Prints a line to standard error.
void print_message(std::string_view message) noexcept;

ExitStatus run(const run::RunRequest& request);
ExitStatus explore(const ExploreRequest& request);
ExitStatus view(viewer::ViewRequest request, const std::optional<std::string>& size);
ExitStatus draw_spiral(const SpiralRequest& request);
ExitStatus list_scenes();
ExitStatus list_devices();
ExitStatus print_scene(const std::string& name);
ExitStatus check(const std::string& name, const Overrides& overrides);
ExitStatus print_imported(const std::string& file);

}  // namespace shoal::cli
