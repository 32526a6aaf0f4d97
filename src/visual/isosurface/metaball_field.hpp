#pragma once

#include <functional>
#include <vector>

#include "visual/isosurface/block_set.hpp"
#include "visual/isosurface/metaball.hpp"

namespace shoal::visual::isosurface {

/// Metaballs (Blinn 1982) that end at their reach. At distance d, a ball of radius r and reach R
/// weighs ((R² − d²) / (R² − r²))⁴, and the surface is where the weights add up to 1. So a lone
/// ball has exactly its radius, and as no weight is negative, others can only add to it.
class MetaballField {
 public:
  /// The field and its attributes at one point.
  struct Probe {
    float level = kFarOutside;  ///< as in the samples
    Vec3d slope;                ///< minus the gradient of the level, so it points outward
    Vec3 velocity;
    Color color{};
  };

  /// Lists the blocks that the balls reach. As the list grows, `check_memory` is told the bytes
  /// that meshing them will take, and may throw.
  MetaballField(std::vector<Metaball> balls, const Aabb& box,
                const std::function<void(double)>& check_memory);

  [[nodiscard]] const BlockSet& blocks() const { return blocks_; }
  /// Samples outside the box are outside the surface.
  void sample(std::size_t block, BlockSamples& samples) const;
  /// `position` lies in one of the cubes of `block`.
  [[nodiscard]] Probe probe(std::size_t block, Vec3 position) const;
  /// The inward move of a point of the surface that takes the excess off the balls there.
  [[nodiscard]] Vec3d shrink_offset(Vec3 position) const;

 private:
  void clip_to_box(const GridPoint& block, BlockSamples& samples) const;
  /// Calls `visit(ball, offset from it, fourth root of its weight)` for each that reaches there.
  template <class Visit>
  void for_each_in_reach(std::size_t block, Vec3 position, const Visit& visit) const;

  std::vector<Metaball> balls_;
  bool has_excess_ = false;
  Aabb box_;
  BlockSet blocks_;
  /// The balls that reach each block. They are in order, so no sum depends on the threads.
  std::vector<std::vector<std::uint32_t>> block_balls_;
};

}  // namespace shoal::visual::isosurface
