#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/base/image.hpp"
#include "shoal/options.hpp"
#include "core/scene/overrides.hpp"

namespace shoal::viewer {

/// The options of `shoal view`.
struct Request {
  std::string scene;  ///< a file, a checkpoint or a built-in name; empty to start at the list
  core::Overrides overrides;
  Options options{.backend = ""};
  core::ImageSize size;
  std::optional<core::Table> spiral;  ///< if set, the viewer opens on this spiral
};

/// Runs until the window closes or `should_stop` returns true. Throws InputError if there is no
/// display.
void view(const Request& request, const std::function<bool()>& is_to_stop);

}  // namespace shoal::viewer
