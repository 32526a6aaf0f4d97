#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"

namespace shoal::core {

/// Compiles the [[species]] tables, each of their kinds to a species of its own.
std::vector<Species> compile_species(const std::vector<Table>& tables, const World& world,
                                     std::vector<std::string>& warnings);

}  // namespace shoal::core
