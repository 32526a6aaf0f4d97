#pragma once

#include <climits>

#include "core/base/color.hpp"
#include "core/base/image.hpp"
#include "support/support.hpp"

namespace shoal::core::test {

/// The count, centroid and bounds of the pixels that satisfy a predicate.
struct PixelRegion {
  int count = 0;
  double x = 0;  ///< from the image's left edge
  double y = 0;  ///< from its top edge
  int left = INT_MAX;
  int right = -1;  ///< one past the last
  int top = INT_MAX;
  int bottom = -1;
};

/// A rendered image, with queries for tests.
struct Picture {
  [[nodiscard]] Color color(int x, int y) const;
  [[nodiscard]] int alpha(int x, int y) const { return image.rgba[4 * (y * image.width + x) + 3]; }
  [[nodiscard]] PixelRegion where(const std::function<bool(int x, int y)>& passes) const;
  /// For a transparent image: the pixels that are at least half covered.
  [[nodiscard]] PixelRegion covered() const;

  Image image;
};

/// With this camera, a meter in the plane z = 0 spans 10 pixels of a 200 by 100 image, and the
/// origin is at its center.
inline constexpr const char* kFacingCamera =
    "[camera]\nposition = [0, 0, 100]\nlook_at = [0, 0, 0]\nfield_of_view = 5.7248105\n";

/// Draws the frame at `seconds`, after `edit` has changed it.
Picture render_picture(Simulation& simulation, double seconds = 0, ImageSize size = {200, 100},
                       const std::function<void(Frame&)>& edit = {});
Picture render_picture(const Scene& scene, const std::vector<Agent>& agents,
                       const std::function<void(Frame&)>& edit = {});

/// Runs the simulation up to `seconds`, calling `visit` on each frame.
void for_each_frame(Simulation& simulation, double seconds,
                    const std::function<void(Frame&)>& visit);

/// Whether a channel is well above the other two.
bool is_mostly(Color color, std::size_t channel);

}  // namespace shoal::core::test
