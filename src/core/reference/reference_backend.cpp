#include "core/reference/reference_backend.hpp"

#include <algorithm>
#include <array>

#include "core/geometry/queries.hpp"
#include "core/model/step/pose_data.hpp"
#include "core/reference/law_runner.hpp"

namespace shoal::core::reference {

#define SHOAL_BEHAVIOR(name, law) LawFunction law##_law(int options);
#include <behaviors.inl>
#undef SHOAL_BEHAVIOR

namespace {

constexpr std::array kLaws = {
#define SHOAL_BEHAVIOR(name, law) law##_law,
#include <behaviors.inl>
#undef SHOAL_BEHAVIOR
};

class ReferenceBackend final : public Backend {
 public:
  explicit ReferenceBackend(const ThreadPool& workers) : workers_(workers) {}

  void load(std::shared_ptr<const Model> model, State state) override {
    model_ = std::move(model);
    state_ = std::move(state);
    // In id order, a sum does not depend on how the state was stored.
    const Column<std::uint32_t> order = id_order(state_, workers_);
    for_each_array(
        [&](const ArrayInfo&, auto& column) {
          const auto unsorted = column;
          for (std::size_t k = 0; k < column.size(); ++k) column[k] = unsorted[order[k]];
        },
        state_);
  }

  std::optional<std::uint32_t> step(const StepInput& input) override {
    const MotionData motion(*model_);
    State next = state_;
    Column<StepOutcome> outcomes(state_.size());
    workers_.for_each(state_.size(), 64, [&](std::size_t i) {
      outcomes[i] = advance({*model_, motion, state_, input}, i, next);
    });
    std::vector<std::uint32_t> dead;
    pinched_.clear();
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (outcomes[i] == StepOutcome::kDiverges) return state_.id[i];
      if (outcomes[i] == StepOutcome::kDies) dead.push_back(state_.id[i]);
      if (outcomes[i] == StepOutcome::kIsPinched) pinched_.push_back(state_.id[i]);
    }
    for (const ActiveBehavior& active : input.behaviors) count_pairs(*active.behavior);
    update_poses({*model_, motion, next, input}, next);
    ++next.step;
    agent_steps_ += state_.size();
    state_ = std::move(next);
    if (!dead.empty()) apply_changes(dead, {});
    return std::nullopt;
  }

  void apply_changes(std::span<const std::uint32_t> removed, const State& born) override {
    erase(state_, removed);
    append(state_, born);
    load(model_, std::move(state_));
  }

  [[nodiscard]] std::vector<std::uint32_t> pinched() override { return pinched_; }
  [[nodiscard]] const State& state() const override { return state_; }
  [[nodiscard]] std::string_view hardware() const override { return "scalar"; }
  [[nodiscard]] std::uint64_t pairs_examined() const override { return pairs_; }
  [[nodiscard]] std::uint64_t agent_steps() const override { return agent_steps_; }
  [[nodiscard]] std::size_t memory_per_agent(const Model& model) const override {
    return 2 * bytes_per_agent(model) + sizeof(std::uint32_t);
  }

 private:
  /// `context` refers to the state after the step.
  void update_poses(const StepContext& context, State& next) const {
    const PoseData poses(*model_);
    for (std::size_t i = 0; i < next.phase.size(); ++i) {
      set_pose(next, i,
               PoseData::Law().next_pose(pose_at(state_, i), agent_at<PoseData::Law>(context, i),
                                         state_.velocity.get(i), poses.gaits[state_.species[i]],
                                         poses.rule));
    }
  }

  void count_pairs(const Behavior& behavior) {
    if (behavior.neighbors.empty()) return;
    const std::vector<std::size_t> counts = count_by_species(state_, model_->species.size());
    for (const SpeciesId actor : behavior.actors) pairs_ += counts[actor] * state_.size();
  }

  const ThreadPool& workers_;
  std::shared_ptr<const Model> model_;
  State state_;
  std::vector<std::uint32_t> pinched_;
  std::uint64_t pairs_ = 0;
  std::uint64_t agent_steps_ = 0;
};

}  // namespace

Neighborhood find_neighbors(const StepContext& context, const ActiveBehavior& active,
                            std::size_t row, std::size_t i) {
  const Behavior& behavior = *active.behavior;
  const State& state = context.state;
  const auto knn_count = static_cast<std::size_t>(active.law->neighbors);
  constexpr double kExcluded = -1;
  std::vector<double> radii(context.model.species.size(), kExcluded);
  const double longest = knn_count > 0 ? active.law->max_radius() : 0;
  for (std::size_t column = 0; column < behavior.neighbors.size(); ++column) {
    radii[behavior.neighbors[column]] = std::max(active.law->radii(row, column), longest);
  }

  MotionData::Law law;
  const Vec3d heading = state.heading.empty() ? Vec3d() : state.heading.get(i);
  Neighborhood found;
  for (std::size_t j = 0; j < state.size() && !behavior.neighbors.empty(); ++j) {
    const double radius = radii[state.species[j]];
    if (j == i || radius == kExcluded) continue;
    const Vec3d offset =
        context.model.world.minimum_image(state.position.get(j) - state.position.get(i));
    const double squared = dot(offset, offset);
    if (squared == 0) found.coincident = true;
    if (squared >= radius * radius) continue;
    if (law.in_view(heading, {offset, squared + law.MIN_DISTANCE_SQUARED},
                    active.law->view_threshold)) {
      found.neighbors.push_back({offset, j});
    }
  }
  if (knn_count > 0) {
    std::ranges::sort(found.neighbors, {}, [&](const Neighborhood::Neighbor& neighbor) {
      return std::pair(dot(neighbor.offset, neighbor.offset), state.id[neighbor.index]);
    });
    found.neighbors.resize(std::min(found.neighbors.size(), knn_count));
  }
  return found;
}

std::vector<RaySample> cast_rays(const StepContext& context, const LawData& law, std::size_t i) {
  const State& state = context.state;
  scalar::Queries queries{context.input.collision_world};
  const auto frame = queries.make_local_frame(
      state.position.get(i), state.heading.get(i),
      context.motion.agent_params(state.species[i], state.id[i]).radius, law.range);
  // Every ray goes through the BVH, so that this also checks the other back ends' quick tests.
  const auto cast = [&](const Vec3d& direction) {
    const auto hit = queries.sweep(queries.line_of_sight(frame, direction), true, SWEEP_FROZEN);
    return RaySample{direction, hit.time, !hit.found};
  };
  std::vector<RaySample> samples = {cast(frame.forward)};
  for (std::size_t k = 0; k < law.points.size() && !samples.back().is_clear; ++k) {
    samples.push_back(cast(queries.world_direction(frame, to_vec3d(law.points[k]))));
  }
  return samples;
}

Effect evaluate(const StepContext& context, const ActiveBehavior& active, std::size_t i) {
  const Behavior& behavior = *active.behavior;
  const auto row = std::ranges::find(behavior.actors, context.state.species[i]);
  if (row == behavior.actors.end()) return {};
  const LawFunction law = kLaws[index_of(*behavior.type)](active.law->options);
  Effect effect = law(context, active, row - behavior.actors.begin(), i);
  effect.acceleration = active.fade * effect.acceleration;
  effect.bank *= active.fade;
  return effect;
}

StepOutcome advance(const StepContext& context, std::size_t i, State& next) {
  const State& state = context.state;
  Effect total;
  Vec3d unsmoothed =
      context.input.forces ? to_vec3d(context.input.forces->of(state.id[i])) : Vec3d();
  std::array<double, kProgressSlots> progress{};
  for (const ActiveBehavior& active : context.input.behaviors) {
    const Effect effect = evaluate(context, active, i);
    Vec3d& sum = active.behavior->type->is_heading_rule ? unsmoothed : total.acceleration;
    sum = sum + effect.acceleration;
    total.coincident = total.coincident || effect.coincident;
    total.bank += effect.bank;
    total.kills = total.kills || effect.kills;
    if (active.behavior->progress_slot >= 0)
      progress[active.behavior->progress_slot] += effect.progress;
  }

  MotionData::Law law;
  const MotionData& motion = context.motion;
  const double dt = context.fraction * motion.dt;
  MotionData::Law::Agent self = agent_at<MotionData::Law>(context, i);
  if (!next.smoothed.empty()) {
    if (self.params.response < 1) self.params.response *= context.fraction;
    total.acceleration =
        law.smooth_acceleration(state.smoothed.get(i), total.acceleration, self.params);
    next.smoothed.set(i, total.acceleration);
  }
  if (total.coincident) {
    self.position =
        self.position + law.jitter(self, {motion.jitter_key.first, motion.jitter_key.second},
                                   state.id[i], static_cast<std::uint32_t>(state.step));
  }
  self.velocity = law.next_velocity(self, total.acceleration + unsmoothed,
                                    law.drag_factors(self.params.drag, dt));
  self.position = add_scaled(self.position, dt, self.velocity);
  if (!law.is_bounded(self)) return StepOutcome::kDiverges;

  const MotionData::Law::Agent free = self;
  bool is_pinched = false;
  if (motion.boundary == Boundary::kWalls) self = law.collide_with_walls(self, motion.box);
  if (context.input.collision_world.node_count > 0) {
    const auto end = scalar::Queries{context.input.collision_world}.slide(
        state.position.get(i), {self.position, self.velocity}, self.params.radius,
        self.params.bounce, dt, true);
    self.position = end.position;
    self.velocity = end.velocity;
    is_pinched = end.is_pinched;
  }
  self.velocity = law.keep_moving(self, free, state.position.get(i), dt);
  if (motion.boundary == Boundary::kWrap) self.position = law.wrap(self.position, motion.box);

  next.position.set(i, self.position);
  next.velocity.set(i, self.velocity);
  if (!next.heading.empty()) next.heading.set(i, law.next_heading(self.heading, self.velocity));
  if (!next.bank.empty()) next.bank[i] = static_cast<float>(total.bank);
  for (int slot = 0; slot < kProgressSlots && !next.progress[0].empty(); ++slot)
    next.progress[slot][i] = static_cast<float>(progress[slot]);
  if (total.kills || law.dies(self, dt)) return StepOutcome::kDies;
  return is_pinched ? StepOutcome::kIsPinched : StepOutcome::kLives;
}

std::unique_ptr<Backend> make_backend(const ThreadPool& workers) {
  return std::make_unique<ReferenceBackend>(workers);
}

}  // namespace shoal::core::reference
