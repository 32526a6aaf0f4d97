#pragma once

#include <cstdint>

#include "shoal/vec3.hpp"

namespace shoal {

/// Bit flags, so that a sum of them selects the events to record.
enum EventKind : std::int32_t {
  kBorn = 1,     ///< from an emitter, a parent, an edit or `spawn`
  kDied = 2,     ///< of any cause, a catch and `remove` included
  kCaught = 4,   ///< `other` is the id of the agent that caught it. Its `kDied` follows
  kTouched = 8,  ///< it came into contact with the obstacle whose index is `other`
  kLanded = 16,  ///< it began to perch or to walk, on the obstacle whose index is `other`
  kAllEvents = 31,
};

/// Something that happened to one agent.
struct Event {
  static constexpr std::uint32_t kNoOther = UINT32_MAX;

  /// At the end of its step. After `advance` that may lie ahead of the simulation's time, and a
  /// newborn agent is then alive only once that time reaches its birth.
  double time = 0;
  EventKind kind = kBorn;
  std::uint32_t id = 0;
  std::uint32_t species = 0;
  std::uint32_t other = kNoOther;
  Vec3 position;  ///< for a death, where it began its last step

  friend bool operator==(const Event&, const Event&) = default;
};

}  // namespace shoal
