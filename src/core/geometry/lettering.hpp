#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry/transform.hpp"

namespace shoal::core {

inline constexpr std::size_t kMaxLetteringBytes = 2000;

/// Why Shoal's font cannot write this text, worded to follow a key's name. Empty if it can.
std::string check_lettering(std::string_view text);

/// The center lines of the strokes of a text, in the xy plane. A capital is 1 tall. Each line is
/// centered on x = 0, and the whole on y = 0. `thickness` widens the gaps between letters.
std::vector<std::array<Vec3d, 2>> letter_strokes(std::string_view text, double thickness);

}  // namespace shoal::core
