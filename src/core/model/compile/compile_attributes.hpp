#pragma once

#include "core/model/model.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// What the measurement that counts one species has before the species' name.
inline constexpr std::string_view kSpeciesCountPrefix = "agents_";

std::vector<AttributeConfig> compile_attributes(const Scene& scene);

}  // namespace shoal::core
