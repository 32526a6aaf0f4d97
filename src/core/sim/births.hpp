#pragma once

#include <vector>

#include "core/model/state/frame.hpp"
#include "core/model/step/step_input.hpp"

/// Agents are born at any time within a step, and not only at its end.
namespace shoal::core {

/// An agent of the last step's emitters, at the instant of its birth.
struct Birth {
  std::uint32_t id;
  float lag;  ///< how long before the end of the step, in steps
  Vec3 position;
  Vec3 velocity;
};

/// Takes newborn agents through the rest of the step, under the behaviors of `input` that need no
/// neighbors. `births` are in the order of `born`, and the obstacles must be at rest.
void finish_birth_step(State& born, const std::vector<Birth>& births, const Model& model,
                       StepInput input, const ThreadPool& workers);

/// Takes the newborn agents of a frame back by `lag` of a step, and removes those that are not born
/// by then. `births` must be in id order.
void rewind_births(Frame& frame, const std::vector<Birth>& births, double lag, const Model& model);

}  // namespace shoal::core
