#pragma once

#include <string_view>

namespace shoal {

/// Within one version, a scene and a seed give the same take. The build reads it from here.
inline constexpr std::string_view kVersion = "0.1.0";

}  // namespace shoal
