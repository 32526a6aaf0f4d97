#pragma once

#include <bit>
#include <span>

#include "shoal/looks.hpp"
#include "visual/agent_looks.hpp"
#include "visual/mesh/pose_set.hpp"

namespace shoal::visual {

/// Writes each agent's transform, color and pose into the buffers of another renderer.
class InstanceWriter {
 public:
  /// `poses` is by mesh. All three must outlive it.
  InstanceWriter(const RenderAssets& assets, const Model& model, std::span<const PoseSet> poses)
      : assets_(assets), model_(model), poses_(poses), looks_(assets, model) {}

  /// Writes the agents in these rows of the frame, or all if `rows` is null.
  void write(const Frame& frame, const std::vector<std::uint32_t>* rows, const Instances& out,
             const ThreadPool& workers);

 private:
  /// What follows from an agent's id and species, and takes random numbers to find.
  struct CachedAppearance {
    std::uint32_t id = 0;
    std::uint32_t species = UINT32_MAX;
    float length = 0;
    float timing = 0;
    std::optional<Rgb> color;
  };

  CachedAppearance& appearance_of(const Frame& frame, std::size_t i);
  Rgb own_color(const Frame& frame, std::size_t i);
  [[nodiscard]] Transform transform_of(const Frame& frame, std::size_t i, float length) const;
  [[nodiscard]] std::uint32_t pose_of(const Frame& frame, std::size_t i, float timing) const;

  const RenderAssets& assets_;
  const Model& model_;
  std::span<const PoseSet> poses_;
  AgentLooks looks_;
  std::vector<CachedAppearance> cache_;  ///< by row, as of the last frame
};

inline Rgb to_rgb(const Vec3d& color) { return std::bit_cast<Rgb>(to_vec3(color)); }

}  // namespace shoal::visual
