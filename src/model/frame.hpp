#pragma once

#include <cstdint>
#include <vector>

#include "model/motion.hpp"
#include "model/state.hpp"
#include "shoal/vec3.hpp"

namespace shoal::core {

/// The agents at one moment, in id order. This is what outputs and measurements read.
struct Frame {
  std::int64_t number = 0;
  double time = 0;
  std::vector<std::uint32_t> id;
  std::vector<SpeciesId> species;
  std::vector<Vec3> position;
  std::vector<Vec3> velocity;
  std::vector<Vec3> heading;  ///< empty if the state has none

  [[nodiscard]] std::size_t size() const { return id.size(); }
};

inline constexpr std::size_t kFrameBytesPerAgent = 42;

inline Point to_point(Vec3 v) { return {v.x, v.y, v.z}; }
inline Vec3 to_vec3(const Point& p) {
  return {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)};
}

/// Copies the agents of a state into `frame`, whose memory it reuses.
void capture(const State& state, const Workers& workers, Frame& frame);

/// Takes `frame` back by the fraction `lag` of a step, along the straight line to `earlier`,
/// which goes the short way across a wrap.
void interpolate(Frame& frame, const Frame& earlier, double lag, const Model& model,
                 const Workers& workers);

}  // namespace shoal::core
