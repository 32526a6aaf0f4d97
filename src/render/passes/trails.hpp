#pragma once

#include <deque>

#include "core/base/packing.hpp"
#include "core/model/state/frame.hpp"
#include "render/studio.hpp"

namespace shoal::core::render {

/// Records the agents' recent positions, and draws their paths as fading lines.
class Trails {
 public:
  Trails(const Studio& studio, float line_width);

  /// One agent in every `stride` leaves a trail. The first call fixes the stride.
  std::uint32_t choose_stride(std::size_t agents);
  /// Call with every frame in order.
  void watch(const Frame& frame);
  void save(Packer& out) const;
  void restore(Unpacker& in);
  void prepare(gpu::Commands& commands);
  void paint(gpu::Commands& commands) const;

 private:
  /// The trailed agents at one time.
  struct Footprints {
    double time = 0;
    std::vector<std::uint32_t> ids;  ///< ascending
    std::vector<LineVertex> places;
  };

  const Studio& studio_;
  double seconds_;
  std::uint32_t stride_ = 0;
  std::deque<Footprints> past_;  ///< newest first
  gpu::Pipeline pipeline_;
  gpu::Buffer vertices_;
  gpu::Buffer indices_;
  std::uint32_t index_count_ = 0;
};

}  // namespace shoal::core::render
