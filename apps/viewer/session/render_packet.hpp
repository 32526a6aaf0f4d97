#pragma once

#include <atomic>
#include <memory>

#include "core/sim/agent_inspection.hpp"
#include "visual/projection.hpp"

namespace shoal::viewer {

using visual::Pixel;
using visual::Projection;

/// Returns a process-wide unique id for a run or a revision.
inline std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

/// A frame and everything that the render thread needs to draw it.
struct RenderPacket {
  std::shared_ptr<const Scene> scene;
  std::shared_ptr<const Model> model;
  Frame frame;
  std::uint64_t run_id = 0;                        ///< changes when the simulation restarts
  std::uint64_t revision = 0;                      ///< changes with each edit
  std::optional<visual::CameraPose> chase_camera;  ///< follows the submarine
  std::size_t first_tool_object = SIZE_MAX;        ///< index into the scene's obstacles
  std::optional<AgentInspection> inspection;
  bool is_recorded = false;  ///< this is the next frame of the video being recorded
};

}  // namespace shoal::viewer
