#pragma once

#include <deque>

#include "core/base/serialization.hpp"
#include "core/model/state/frame.hpp"
#include "render/render_context.hpp"

namespace shoal::render {

/// Records the agents' recent positions, and draws their paths as fading lines.
class TrailPass {
 public:
  TrailPass(const RenderContext& context, float line_width);

  /// One agent in every `stride` leaves a trail. The first call fixes the stride.
  std::uint32_t choose_stride(std::size_t agents);
  /// Call with every frame in order.
  void update(const Frame& frame);
  void save(BinaryWriter& out) const;
  void restore(BinaryReader& in);
  void prepare(gpu::CommandList& commands);
  void draw(gpu::CommandList& commands) const;

 private:
  /// The trailed agents at one time.
  struct TrailSample {
    double time = 0;
    std::vector<std::uint32_t> ids;  ///< ascending
    std::vector<LineVertex> vertices;
  };

  const RenderContext& context_;
  double seconds_;
  std::uint32_t stride_ = 0;
  std::deque<TrailSample> history_;  ///< newest first
  gpu::Pipeline pipeline_;
  gpu::Buffer vertices_;
  gpu::Buffer indices_;
  std::uint32_t index_count_ = 0;
};

}  // namespace shoal::render
