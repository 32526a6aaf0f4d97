#pragma once

#include <climits>

#include "core/base/color.hpp"
#include "core/base/image.hpp"
#include "support/support.hpp"

namespace shoal::core::test {

/// The pixels of a picture that pass a test.
struct Patch {
  int count = 0;
  double x = 0;  ///< their center, from the left edge of the picture
  double y = 0;  ///< from its top edge
  int left = INT_MAX;
  int right = -1;  ///< one past the last
  int top = INT_MAX;
  int bottom = -1;
};

struct Picture {
  [[nodiscard]] Color color(int x, int y) const;
  [[nodiscard]] int alpha(int x, int y) const { return image.rgba[4 * (y * image.width + x) + 3]; }
  [[nodiscard]] Patch where(const std::function<bool(int x, int y)>& passes) const;
  /// For a transparent picture: the pixels that are half covered or more.
  [[nodiscard]] Patch covered() const;

  Image image;
};

/// With this camera, a meter in the plane z = 0 is 10 pixels of a picture of 200 by 100, and the
/// origin is in the middle.
inline constexpr const char* kFacingCamera =
    "[camera]\nposition = [0, 0, 100]\nlook_at = [0, 0, 0]\nfield_of_view = 5.7248105\n";

/// Draws the frame at `seconds`, after `edit` has changed it.
Picture picture_of(Simulation& simulation, double seconds = 0, ImageSize size = {200, 100},
                   const std::function<void(Frame&)>& edit = {});
Picture picture_of(const Scene& scene, const std::vector<Agent>& agents,
                   const std::function<void(Frame&)>& edit = {});

/// Calls `visit` on each frame of a take, up to `seconds`.
void play(Simulation& simulation, double seconds, const std::function<void(Frame&)>& visit);

/// Whether a channel is well above the other two.
bool is_mostly(Color color, std::size_t channel);

}  // namespace shoal::core::test
