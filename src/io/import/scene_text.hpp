#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/math/matrix.hpp"
#include "layers.hpp"

/// TOML fragments for the scenes that `import` prints, formatted for people to read and edit.
namespace shoal::io::scene_text {

/// The comment at the top of a scene (its origin, then each note), followed by the `version` key.
std::string header_comment(std::string_view what, const std::string& source,
                           const std::vector<std::string>& notes);

/// `key = value`, and a comment in the column that the built-in scenes use.
std::string line(std::string_view key, std::string_view value, std::string_view comment = {});

/// `key = [...]` with a line for each row, and the columns lined up.
std::string matrix(std::string_view key, const Matrix& matrix);

/// Formats a computed number to float precision.
std::string rounded(double number);

/// The drag equivalent to multiplying the speed by `retention`, `rate` times per second.
std::string drag_from_retention(double retention, double rate);

/// The `strength` at which a step adds `step`·`acceleration` to the velocity after the drag, as
/// programs do that apply the two in turn. `drag` is as `drag_from_retention` gives it.
std::string strength_after_drag(double acceleration, std::string_view drag, double step);

/// The table `[look]`.
inline constexpr std::string_view kLook = "[look]\nglow = 1.2\n";

}  // namespace shoal::io::scene_text
