#pragma once

#include <atomic>
#include <memory>

#include "viewer/session/inspection.hpp"
#include "visual/camera.hpp"

namespace shoal::core::live {

/// Returns a process-wide unique id for a run or a revision.
inline std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

/// A frame and everything that the render thread needs to draw it.
struct Showing {
  std::shared_ptr<const Scene> scene;
  std::shared_ptr<const Model> model;
  Frame frame;
  std::uint64_t take = 0;             ///< changes when the simulation restarts
  std::uint64_t revision = 0;         ///< changes with each edit
  std::optional<Shot> chase;          ///< follows the submarine
  std::size_t first_prop = SIZE_MAX;  ///< index into the scene's obstacles
  std::optional<Inspection> inspection;
  bool is_filmed = false;  ///< this is the next frame of the video being recorded
};

}  // namespace shoal::core::live
