#pragma once

#include <atomic>
#include <memory>

#include "viewer/session/inspection.hpp"
#include "visual/camera.hpp"

namespace shoal::core::live {

/// A number that no take or revision has had yet.
inline std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

/// A frame, with all that it takes to draw it on another thread.
struct Showing {
  std::shared_ptr<const Scene> scene;
  std::shared_ptr<const Model> model;
  Frame frame;
  std::uint64_t take = 0;             ///< changes whenever the time starts again
  std::uint64_t revision = 0;         ///< and this with each edit
  std::optional<Shot> chase;          ///< the submarine's
  std::size_t first_prop = SIZE_MAX;  ///< among the obstacles
  std::optional<Inspection> inspection;
  bool is_filmed = false;  ///< it is the next frame of a recording
};

}  // namespace shoal::core::live
