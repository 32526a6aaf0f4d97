#pragma once

#include <vector>

#include "core/model/state/frame.hpp"
#include "visual/isosurface/skin.hpp"

namespace shoal::core {

/// Makes the skins that a scene's surfaces ask for. All that it is given must outlive it.
class Mesher {
 public:
  Mesher(const Scene& scene, const Model& model, const Workers& workers);

  [[nodiscard]] bool has_surfaces() const { return !plans_.empty(); }

  /// Refuses, before it is allocated, a grid round these agents that the memory or its own numbers
  /// cannot hold. A build without OpenVDB refuses them all.
  void require_room(const State& state) const;
  /// A skin for each plan, with the same bytes at any number of threads. Refuses as above. The
  /// skins point to its plans.
  [[nodiscard]] std::vector<Skin> mesh(const Frame& frame) const;

 private:
  const Scene& scene_;
  const Model& model_;
  const Workers& workers_;
  std::vector<SkinPlan> plans_;
};

}  // namespace shoal::core
