#pragma once

#include <span>

#include "core/sim/simulation.hpp"

/// Direct changes to agent state from the host program. Lists are in id order. A non-finite number
/// or a list of the wrong length throws `InputError` and changes nothing.
namespace shoal::core {

/// These are relative to the world's origin. Also refuses a position outside the walls or inside a
/// solid.
void set_positions(Simulation& simulation, std::span<const Vec3> positions);
/// An agent whose velocity changes gets a matching heading.
void set_velocities(Simulation& simulation, std::span<const Vec3> velocities);
/// A value is wrapped into the attribute's period, if it has one.
void set_attribute(Simulation& simulation, std::size_t attribute, std::span<const float> values);

/// Adds these accelerations to those of the behaviors, for the next step. Skips dead ids.
void accelerate(Simulation& simulation, std::span<const std::uint32_t> ids,
                std::span<const Vec3> accelerations);

void require_one_per_agent(std::size_t rows, std::size_t agents, std::string_view where);

/// Validates a vector from the caller: it must be finite and shorter than 1e9.
Vec3d checked_vector(Vec3 vector, std::string_view where);

}  // namespace shoal::core
