#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "visual/isosurface/balls.hpp"
#include "visual/isosurface/contour.hpp"

namespace shoal::core::skin {

/// Metaballs (Blinn 1982) that end at their reach. At distance d, a ball of radius r and reach R
/// weighs ((R² − d²) / (R² − r²))⁴, and the skin is where the weights add up to 1. So a lone ball
/// has just its radius, and as no weight is negative, others can only add to it.
class Field {
 public:
  /// What the field says of one place.
  struct Probe {
    float level = kFarOutside;  ///< as in the samples
    Point slope;                ///< of the level
    Vec3 velocity;
    Color color{};
  };

  /// Lists the blocks that the balls reach. As the list grows, `require` is told the bytes that
  /// meshing them will take, and may throw.
  Field(std::vector<Ball> balls, const Extent& box, const std::function<void(double)>& require);

  [[nodiscard]] std::span<const Cell> blocks() const { return blocks_; }
  /// All outside the box is outside the skin.
  void sample(std::size_t block, Samples samples) const;
  [[nodiscard]] Probe probe(Vec3 place) const;
  /// The way in from a place on the skin that takes the excess off the balls there.
  [[nodiscard]] Point retreat(Vec3 place) const;

 private:
  struct Hash {
    std::size_t operator()(const Cell& cell) const;
  };

  void cut_off(const Cell& block, Samples samples) const;
  /// Calls `visit(ball, offset from it, fourth root of its weight)` for each that is felt there.
  template <class Visit>
  void for_each_felt(Vec3 place, const Visit& visit) const;

  std::vector<Ball> balls_;
  bool has_excess_ = false;
  Extent box_;
  std::vector<Cell> blocks_;
  /// The balls that reach each block. They are in order, so no sum depends on the threads.
  std::unordered_map<Cell, std::vector<std::uint32_t>, Hash> near_;
};

}  // namespace shoal::core::skin
