#pragma once

#include "core/model/state/state.hpp"

namespace shoal::core {

/// Whether a state that was read from bytes is safe to step: it has the columns that every state
/// needs, each whole, with distinct ids, known species and finite numbers. A checksum rules out
/// damage, but not crafted bytes.
bool is_valid_state(const State& state, std::size_t agents, const Model& model);

}  // namespace shoal::core
