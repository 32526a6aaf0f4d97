#include "core/sim/births.hpp"

#include <algorithm>

#include "core/reference/reference_backend.hpp"

namespace shoal::core {
namespace {

/// Absorbs rounding, for an agent that is born at the very instant of a frame or a step.
constexpr double kSameInstant = 1e-6;

}  // namespace

void finish_birth_step(State& born, const std::vector<Birth>& births, const Model& model,
                       StepInput input, const ThreadPool& workers) {
  std::erase_if(input.behaviors, [](const ActiveBehavior& active) {
    return !active.behavior->neighbors.empty() || active.behavior->type->kind == LawKind::kRaycast;
  });
  input.forces.reset();
  input.locomotion.reset();
  const MotionData motion = input.species ? input.species->motion : MotionData(model);
  const State at_birth = born;
  workers.for_each(born.size(), 256, [&](std::size_t i) {
    if (births[i].lag < kSameInstant) return;
    reference::advance({model, motion, at_birth, input, births[i].lag}, i, born);
  });
}

void rewind_births(Frame& frame, const std::vector<Birth>& births, double lag, const Model& model) {
  const MotionData motion(model);
  std::vector<bool> is_unborn(frame.size());
  for (const Birth& birth : births) {
    const std::size_t k = std::ranges::lower_bound(frame.id, birth.id) - frame.id.begin();
    if (k == frame.size() || frame.id[k] != birth.id) continue;
    is_unborn[k] = birth.lag + kSameInstant < lag;
    const double back = lag < birth.lag ? lag / birth.lag : 1;
    const Vec3d position = to_vec3d(frame.position[k]);
    const Vec3d moved =
        position + back * model.world.minimum_image(to_vec3d(birth.position) - position);
    move_in_frame(frame, k, moved, motion);
    frame.velocity[k] =
        to_vec3((1 - back) * to_vec3d(frame.velocity[k]) + back * to_vec3d(birth.velocity));
  }
  for_each_column(
      [&](const ColumnInfo&, auto& column) {
        std::size_t kept = 0;
        for (std::size_t k = 0; k < column.size(); ++k) {
          if (!is_unborn[k]) column[kept++] = column[k];
        }
        column.resize(kept);
      },
      frame);
}

}  // namespace shoal::core
