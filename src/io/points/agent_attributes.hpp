#pragma once

#include <string>
#include <vector>

#include "core/model/state/state.hpp"
#include "io/points/agent_rows.hpp"

/// Reads back what Shoal writes besides ids, species, positions and velocities.
namespace shoal::io {

/// The names of those that the model uses: "qx" to "qw", and each column that reaches tables.
std::vector<std::string> readable_attributes(const Model& model);

/// Gives the state, whose agents are in the order of the table's rows, the attributes that the
/// table has. `rotation` takes the file's axes to the world's.
void apply_attributes(const AgentRows& table, const Affine& rotation, const Model& model,
                      State& state);

}  // namespace shoal::io
