#pragma once

#include <span>
#include <string>
#include <vector>

#include "visual/camera.hpp"
#include "visual/isosurface/skin.hpp"

namespace shoal::core {

/// Everything that a SceneFormat stores of one frame. Those files are laid out by attribute rather
/// than by frame, so these are serialized to disk until the run ends.
struct Moment {
  /// The placement of an obstacle, or of one of its periodic images in a wrapping world.
  struct Piece {
    std::string name;
    std::uint32_t image = 0;
    Affine transform;
    Shape shape;  ///< its size may be keyframed; `mesh` is not stored
  };

  Frame frame;  ///< number, time and agents; headings are not stored
  Shot shot;
  std::vector<Piece> pieces;
  std::vector<Skin> skins;  ///< one per SurfaceConfig, without the pointer to it
};

std::string pack_moment(const Scene& scene, const Frame& frame, const Shot& shot,
                        std::span<const Skin> skins);
/// Reuses the memory of `snapshot`.
void unpack_moment(std::string_view bytes, Moment& moment);

}  // namespace shoal::core
