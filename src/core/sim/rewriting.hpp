#pragma once

#include <span>

#include "core/sim/simulation.hpp"

/// Changes to the agents from outside the rules. Each list is in id order. These refuse a number
/// that is not finite or a list of the wrong length, and then change nothing.
namespace shoal::core {

/// Also refuses a place outside the walls or within a solid.
void set_positions(Simulation& simulation, std::span<const Vec3> positions);
/// An agent whose velocity changes also heads that way.
void set_velocities(Simulation& simulation, std::span<const Vec3> velocities);
/// Adds a step's worth of these accelerations to the velocities of the agents with these ids, as
/// far as they are still alive.
void accelerate(Simulation& simulation, std::span<const std::uint32_t> ids,
                std::span<const Vec3> accelerations);

/// A vector from a program. Refuses one that is not finite, or is absurd.
Point checked(Vec3 vector, std::string_view where);

}  // namespace shoal::core
