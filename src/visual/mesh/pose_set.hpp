#pragma once

#include "layers.hpp"
#include "visual/mesh/clip_table.hpp"

namespace shoal::visual {

/// A mesh's poses as one numbered list, for exports and for other renderers: those of each clip,
/// one clip after another.
class PoseSet {
 public:
  using ClipState = ClipBlend::ClipState;
  using ClipTable = ClipBlend::ClipTable;

  /// A format that shows one pose at a time also needs some that are part of the way through a
  /// cross-fade.
  enum class Blending { kMorphs, kOnePose };

  /// A clip that moves gets `per_clip` poses. The mesh must outlive it.
  PoseSet(const AnimatedMesh& mesh, std::size_t per_clip, Blending blending);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::vector<AnimatedMesh::Vertex> vertices(std::size_t pose) const;

  /// For `kMorphs`: the weight of each pose, out of 255. They sum to that.
  [[nodiscard]] std::vector<std::uint8_t> weights(const ClipTable& table, const ClipState& state,
                                                  double time) const;
  /// For `kOnePose`.
  [[nodiscard]] std::size_t nearest(const ClipTable& table, const ClipState& state,
                                    double time) const;

 private:
  /// A cross-fade has this many steps between its ends, each from this many phases of a wingbeat.
  static constexpr std::size_t kFadeSteps = 3;
  static constexpr std::size_t kFadePhases = 4;

  struct Span {
    std::size_t first = 0;
    std::size_t count = 0;
    std::size_t first_fade = 0;  ///< 0 if it has none
  };

  const AnimatedMesh* mesh_;
  std::array<Span, kClipKinds> spans_;  ///< a clip that the mesh lacks has that of `kFlyClip`
  std::size_t size_ = 0;
};

}  // namespace shoal::visual
