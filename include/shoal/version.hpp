#pragma once

#include <string_view>

namespace shoal {

/// Within one version, a scene and a seed give bit-identical runs. The build reads this value.
inline constexpr std::string_view kVersion = "0.2.0";

}  // namespace shoal
