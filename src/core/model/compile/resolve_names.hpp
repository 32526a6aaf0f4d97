#pragma once

#include <vector>

#include "core/model/model.hpp"
#include "core/scene/scene.hpp"

/// Resolves the species and target names in a scene table. Throws InputError for an unknown name.
namespace shoal::core {

/// The species that `key` lists. The name of a table with `kinds` stands for all its kinds.
std::vector<SpeciesId> resolve_species(const Scene& scene, const Model& model, const Table& table,
                                       Key key);

/// The obstacles that `key` lists, enabled or not.
std::vector<std::string> resolve_obstacles(const Scene& scene, const Table& table, Key key);

/// The keys that name a target. A key that also accepts species is skipped if no target matches.
std::vector<TargetRef> resolve_targets(const Scene& scene, const Table& table);

/// `Model::has_states`, for use before the behaviors are compiled.
bool has_states(const Scene& scene);

TimeRange read_time_range(const Table& table, Key start, Key end, double fade = 0);

}  // namespace shoal::core
