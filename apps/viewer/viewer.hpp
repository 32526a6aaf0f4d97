#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/base/image.hpp"
#include "core/scene/overrides.hpp"
#include "layers.hpp"
#include "shoal/options.hpp"

namespace shoal::viewer {

/// The options of `shoal view`.
struct ViewRequest {
  std::string scene;  ///< a file, a checkpoint or a built-in name; empty to start at the list
  Overrides overrides;
  Options options{.backend = ""};
  ImageSize size;
  std::optional<Table> spiral;  ///< if set, the viewer opens on this spiral
};

/// Runs until the window closes or `should_stop` returns true. Throws InputError if there is no
/// display.
void view(const ViewRequest& request, const std::function<bool()>& should_stop);

}  // namespace shoal::viewer
