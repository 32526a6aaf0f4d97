#pragma once

#include <string>
#include <vector>

#include "io/assets/figure_file.hpp"
#include "core/model/model.hpp"

namespace shoal::core {

/// Compiles the [[species]] tables, each of their kinds to a species of its own.
std::vector<Species> compile_species(const std::vector<Table>& tables, const World& world,
                                     std::vector<std::string>& warnings);

/// For a species whose model is a file.
FigureSource figure_source_of(const Table& species, const std::filesystem::path& folder);

}  // namespace shoal::core
