#pragma once

#include <vector>

#include "core/model/model.hpp"
#include "core/scene/scene.hpp"

/// Who a table concerns, where, and when. These refuse a name that the scene does not have.
namespace shoal::core {

/// The species that a list of names means. A table with `kinds` stands for all of them.
std::vector<SpeciesId> find_species(const Scene& scene, const Model& model, const Table& table,
                                    Key key);

/// The keys that name a target. One that may also name a species is left alone if it does not.
std::vector<Aim> find_aims(const Scene& scene, const Table& table);

Window window_of(const Table& table, Key start, Key end, double fade = 0);

}  // namespace shoal::core
