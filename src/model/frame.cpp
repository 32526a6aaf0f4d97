#include "model/frame.hpp"

namespace shoal::core {

void capture(const State& state, const Workers& workers, Frame& frame) {
  const Column<std::uint32_t> order = id_order(state, workers);
  frame.id.resize(state.size());
  frame.species.resize(state.size());
  frame.position.resize(state.size());
  frame.velocity.resize(state.size());
  frame.heading.resize(state.heading.empty() ? 0 : state.size());
  workers.for_each(state.size(), kLightGrain, [&](std::size_t k) {
    const std::uint32_t i = order[k];
    frame.id[k] = state.id[i];
    frame.species[k] = state.species[i];
    frame.position[k] = to_vec3(state.position.get(i));
    frame.velocity[k] = to_vec3(state.velocity.get(i));
    if (!frame.heading.empty()) frame.heading[k] = to_vec3(state.heading.get(i));
  });
}

void interpolate(Frame& frame, const Frame& earlier, double lag, const Model& model,
                 const Workers& workers) {
  const MotionData motion(model);
  workers.for_each(frame.size(), kLightGrain, [&](std::size_t k) {
    MotionData::Law law;
    const auto back = [&](const std::vector<Vec3> Frame::*column) {
      return to_point((earlier.*column)[k]) - to_point((frame.*column)[k]);
    };
    Point position =
        to_point(frame.position[k]) + lag * model.world.nearest_image(back(&Frame::position));
    if (model.world.boundary == Boundary::kWrap) position = law.wrap(position, motion.box);
    frame.position[k] = to_vec3(position);
    frame.velocity[k] = to_vec3(to_point(frame.velocity[k]) + lag * back(&Frame::velocity));
    if (!frame.heading.empty()) {
      frame.heading[k] =
          to_vec3(law.next_heading(to_point(frame.heading[k]), to_point(frame.velocity[k])));
    }
  });
}

}  // namespace shoal::core
