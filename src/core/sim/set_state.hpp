#pragma once

#include <span>

#include "core/sim/simulation.hpp"

/// Direct changes to some agents, from the host program. A non-finite number, a list of the wrong
/// length or an id that is not alive throws `InputError` and changes nothing.
namespace shoal::core {

using Ids = std::span<const std::uint32_t>;

/// These are relative to the world's origin. Also refuses a position outside the walls or inside a
/// solid.
void set_positions(Simulation& simulation, Ids ids, std::span<const Vec3> positions);
/// An agent whose velocity changes gets a matching heading.
void set_velocities(Simulation& simulation, Ids ids, std::span<const Vec3> velocities);
/// A value is wrapped into the attribute's period, if it has one.
void set_attribute(Simulation& simulation, std::size_t attribute, Ids ids,
                   std::span<const float> values);

/// Adds these accelerations to those of the behaviors, for one step or as many as `seconds` takes.
/// It replaces those of an earlier call, and skips dead ids.
void accelerate(Simulation& simulation, Ids ids, std::span<const Vec3> accelerations,
                double seconds = 0);

void require_one_per_agent(std::size_t rows, std::size_t agents, std::string_view where);
/// Refuses an id that was never given out.
void require_issued(std::uint32_t id, std::uint64_t next_id, std::string_view where);
/// Refuses an id that was not found, and says whether it ever was an agent's.
[[noreturn]] void refuse_missing(std::uint32_t id, std::uint64_t next_id, std::string_view where);

/// Validates a vector from the caller: it must be finite and shorter than 1e9.
Vec3d checked_vector(Vec3 vector, std::string_view where);

}  // namespace shoal::core
