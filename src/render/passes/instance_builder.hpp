#pragma once

#include "core/model/state/frame.hpp"
#include "gpu/backend/radix_sorter.hpp"
#include "render/passes/animated_mesh_pass.hpp"

namespace shoal::render {

/// The widths in pixels above which a dot is shaded as a sphere, and is drawn as a quad.
struct DotThresholds {
  float sphere;
  float quad;
};

/// The index, in draw order, of the first dot that exceeds each of the `DotThresholds`.
struct DotRanges {
  std::size_t first_sphere = SIZE_MAX;
  std::size_t first_quad = SIZE_MAX;
};

/// Interpolates and sorts a device-resident frame into batches, without reading the agents back.
class InstanceBuilder {
 public:
  explicit InstanceBuilder(const RenderContext& context)
      : context_(context), dispatcher_(context.device) {}

  /// Whether the frame is on this device. One that cannot draw may have simulated it.
  static bool can_read(const DeviceFrame& frame, const gpu::Device& device);
  /// The batches must not be in use by recorded commands.
  DotRanges build(const DeviceFrame& frame, double time, const ViewUniforms& view,
                  DotThresholds thresholds, std::vector<AgentBatch>& batches);

 private:
  const RenderContext& context_;
  gpu::backend::Dispatcher dispatcher_;
  gpu::backend::RadixSorter sorter_;
  gpu::Buffer range_starts_;
};

}  // namespace shoal::render
