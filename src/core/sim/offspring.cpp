#include "core/sim/offspring.hpp"

#include "core/geometry/queries.hpp"
#include "core/model/spawning/spawn.hpp"
#include "core/model/step/motion_data.hpp"

namespace shoal::core {

State make_offspring(const State& parents, const Model& model, const CollisionWorldView& obstacles,
                     std::uint64_t first_id, const ThreadPool& workers) {
  State born = subset_of(parents, id_order(parents, workers));
  const MotionData motion(model);
  const RandomKey key(model.world.seed, "offspring");
  workers.for_each(born.size(), 256, [&](std::size_t i) {
    const double parent_radius = motion.agent_params(born.species[i], born.id[i]).radius;
    born.id[i] = static_cast<std::uint32_t>(first_id + i);
    MotionData::Law::Agent child{.params = motion.agent_params(born.species[i], born.id[i])};
    child.params.bounce = 0;
    const Vec3d from = born.position.get(i);
    const double gap = std::max(parent_radius + child.params.radius, 1e-6 * (length(from) + 1));
    child.position = from + gap * Random(key, born.id[i]).direction(born.dimensions);
    if (motion.boundary == Boundary::kWalls)
      child = MotionData::Law().collide_with_walls(child, motion.box);
    if (obstacles.node_count > 0) {
      child.position =
          scalar::Queries{obstacles}
              .slide(from, {child.position, Vec3d()}, child.params.radius, 0, motion.dt, true)
              .position;
    }
    born.position.set(i, child.position);
  });
  // It has its parent's place, and none of its claims to a perch or a point.
  born.birth = {};
  for (Column<float>* column : {&born.state, &born.support, &born.timer})
    std::ranges::fill(*column, 0.0F);
  for (const Behavior& behavior : model.behaviors) {
    if (behavior.type->needs == HostData::kFormation)
      std::ranges::fill(born.progress[behavior.progress_slot], 0.0F);
  }
  fit_columns(born, model);
  return born;
}

}  // namespace shoal::core
