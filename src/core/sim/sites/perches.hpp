#pragma once

#include "core/sim/sites/site_context.hpp"

namespace shoal::core {

/// Gives a spot to each of a `perch`'s agents that has none, clear of all those that are taken. If
/// too few fit, the rest get none, and it returns the message that says so. Throws InputError if no
/// face is level enough.
std::optional<std::string> assign_perches(const SiteContext& context, const Behavior& behavior,
                                          State& state);

/// Puts each of its agents that has a spot on that spot, at rest.
void seat_on_perches(const SiteContext& context, const Behavior& behavior, State& state);

}  // namespace shoal::core
