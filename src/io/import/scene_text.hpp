#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/math/matrix.hpp"

/// Parts of the scenes that `import` prints. They are laid out for people to read and edit.
namespace shoal::core::scene_text {

/// The comment at the top: a line that says where the scene is from, and then each note. The
/// `version` follows it.
std::string opening(std::string_view what, const std::string& source,
                    const std::vector<std::string>& notes);

/// `key = value`, and a comment in the column that the built-in scenes use.
std::string line(std::string_view key, std::string_view value, std::string_view comment = {});

/// `key = [...]` with a line for each row, and the columns lined up.
std::string matrix(std::string_view key, const Matrix& matrix);

/// A number that was worked out, to the digits that a float keeps.
std::string rounded(double number);

/// The drag that keeps this share of the speed, this many times a second.
std::string drag_that_keeps(double share, double times_a_second);

/// The table `[look]`.
inline constexpr std::string_view kLook = "[look]\nglow = 1.2\n";

}  // namespace shoal::core::scene_text
