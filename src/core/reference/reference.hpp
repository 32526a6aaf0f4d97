#pragma once

#include <memory>

#include "core/model/state/backend.hpp"
#include "core/model/motion.hpp"

/// The back end that the others are judged by: all pairs, in double precision, with no tricks.
namespace shoal::core::reference {

/// All that an agent may read during a step.
struct View {
  const Model& model;
  const MotionData& motion;
  const State& state;
  const Cue& cue;
};

/// What a behavior does to an agent.
struct Effect {
  Point acceleration;
  double bank = 0;
  bool coincides = false;  ///< with a neighbor
  bool kills = false;
};

struct Neighborhood {
  struct Neighbor {
    Point offset;
    std::size_t place;
  };

  std::vector<Neighbor> neighbors;
  bool coincides = false;  ///< with one, seen or not
};

/// Those whom a law of pairs is given for the agent at place `i`, whose species is at `row` among
/// the behavior's actors.
Neighborhood find_neighbors(const View& view, const Act& act, std::size_t row, std::size_t i);

/// A direction that a law of sight tries.
struct Glimpse {
  Point way;
  double share = 1;  ///< of its range that is free
  bool is_clear = true;

  [[nodiscard]] double rank() const { return is_clear ? 2 : share; }
};

/// The way ahead, and then the others in turn, until one is clear.
std::vector<Glimpse> look_round(const View& view, const LawData& law, std::size_t i);

/// The effect of one behavior on the agent at place `i` of the state.
Effect evaluate(const View& view, const Act& act, std::size_t i);

enum class Fate { kLives, kDies, kDiverges };

/// Takes the agent at place `i` through one step, into the same place of `next`. Its pose is left
/// alone.
Fate advance(const View& view, std::size_t i, State& next);

std::unique_ptr<Backend> make_backend(const Workers& workers);

}  // namespace shoal::core::reference
