#pragma once

#include <span>
#include <string>
#include <vector>

#include "visual/camera.hpp"
#include "visual/isosurface/skin.hpp"

namespace shoal::core {

/// All that a scene file keeps of one frame. Such a file is laid out by attribute and not by frame,
/// so its moments are put by on the disk until the take ends.
struct Moment {
  /// An obstacle, or a further image of it over a wrap.
  struct Piece {
    std::string name;
    std::uint32_t image = 0;
    Affine transform;
    Shape shape;  ///< whose size may be keyframed. It has no mesh
  };

  Frame frame;  ///< its number, its time and its agents, with no headings
  Shot shot;
  std::vector<Piece> pieces;
  std::vector<Skin> skins;  ///< one for each plan, to which they do not point
};

std::string pack_moment(const Scene& scene, const Frame& frame, const Shot& shot,
                        std::span<const Skin> skins);
/// Reuses the memory of `moment`.
void unpack_moment(std::string_view bytes, Moment& moment);

}  // namespace shoal::core
