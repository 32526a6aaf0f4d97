#include "core/reference/reference_backend.hpp"

#include <algorithm>
#include <array>

#include "core/geometry/queries.hpp"
#include "core/geometry/surface_queries.hpp"
#include "core/model/step/locomotion.hpp"
#include "core/model/step/pose_data.hpp"
#include "core/reference/code_runner.hpp"
#include "core/reference/law_runner.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME Animating
#define SHOAL_LAW_FILE "core/behaviors/law/clips.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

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
    state_ = subset_of(state_, id_order(state_, workers_));
  }

  std::optional<StepFailure> step(const StepInput& input) override {
    const SpeciesData species = input.species ? *input.species : SpeciesData(*model_);
    const MotionData& motion = species.motion;
    State next = state_;
    std::vector<StepOutcome> outcomes(state_.size());
    workers_.for_each(state_.size(), 64, [&](std::size_t i) {
      outcomes[i] = advance({*model_, motion, state_, input}, i, next);
    });
    std::optional<StepFailure> failure;
    std::vector<std::uint32_t> dead;
    std::vector<std::uint32_t> parents;
    contacts_ = {};
    for (std::uint32_t i = 0; i < outcomes.size(); ++i) {
      const StepOutcome& outcome = outcomes[i];
      if (outcome.failure && (!failure || outcome.failure->check.value_or(UINT32_MAX) <
                                              failure->check.value_or(UINT32_MAX)))
        failure = outcome.failure;
      if (outcome.dies) dead.push_back(state_.id[i]);
      if (outcome.reproduces) parents.push_back(i);
      if (outcome.is_pinched && !outcome.dies) contacts_.pinched.push_back(state_.id[i]);
      if (outcome.has_hit) contacts_.touched.push_back(state_.id[i]);
    }
    if (failure) return failure;
    for (const ActiveBehavior& active : input.behaviors) count_pairs(*active.behavior);
    update_poses({*model_, motion, next, input}, species.poses, next);
    ++next.step;
    agent_steps_ += state_.size();
    state_ = std::move(next);
    parents_ = subset_of(state_, parents);
    if (!dead.empty()) apply_changes(dead, {});
    return std::nullopt;
  }

  void apply_changes(std::span<const std::uint32_t> removed, const State& born) override {
    erase(state_, removed);
    append(state_, born);
    load(model_, std::move(state_));
  }

  [[nodiscard]] Contacts contacts() override { return contacts_; }
  [[nodiscard]] State parents() override { return parents_; }
  [[nodiscard]] const State& state() const override { return state_; }
  [[nodiscard]] std::string_view hardware() const override { return "scalar"; }
  [[nodiscard]] std::uint64_t pairs_examined() const override { return pairs_; }
  [[nodiscard]] std::uint64_t agent_steps() const override { return agent_steps_; }
  [[nodiscard]] std::size_t memory_per_agent(const Model& model) const override {
    return 2 * bytes_per_agent(model) + sizeof(std::uint32_t);
  }

 private:
  /// `context` refers to the state after the step.
  void update_poses(const StepContext& context, const PoseData& poses, State& next) const {
    using Law = scalar::Animating<3>;
    const auto rule = std::bit_cast<Law::PoseConstants>(poses.rule);
    const auto clips = clip_arrays(next);
    for (std::size_t i = 0; i < next.phase.size(); ++i) {
      const Law::Agent self = agent_at<Law>(context, i);
      const auto gait = std::bit_cast<Law::Gait>(poses.gaits[next.species[i]]);
      auto pose = std::bit_cast<Law::Pose>(pose_at(state_, i));
      if (next.effort.empty()) {
        pose = Law().next_pose(pose, self, state_.velocity.get(i), gait, rule);
      } else {
        std::vector<double> fields;
        for (const float* column : clips) fields.push_back(column[i]);
        const bool has_states = !next.state.empty();
        const Law::Animation animation = Law().next_animation(
            {pose, from_fields<Law::Clips>(fields)}, self, state_.velocity.get(i),
            has_states ? next.state[i] : 0, has_states ? next.normal.get(i) : rule.up, gait, rule);
        fields = flatten_fields(animation.clips);
        for (std::size_t k = 0; k < clips.size(); ++k) clips[k][i] = static_cast<float>(fields[k]);
        pose = animation.pose;
      }
      set_pose(next, i, std::bit_cast<PoseData::Law::Pose>(pose));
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
  Contacts contacts_;
  State parents_;
  std::uint64_t pairs_ = 0;
  std::uint64_t agent_steps_ = 0;
};

/// The effect of one behavior, given the attributes that the earlier ones have left.
Effect effect_of(const StepContext& context, const ActiveBehavior& active, std::size_t i,
                 Attributes& attributes) {
  const Behavior& behavior = *active.behavior;
  const std::size_t row =
      std::ranges::find(behavior.actors, context.state.species[i]) - behavior.actors.begin();
  if (row == behavior.actors.size()) return {};
  const Effect of_code =
      behavior.program ? run_code(context, active, row, i, attributes) : Effect();
  if (behavior.type->kind == LawKind::kCode) return of_code;
  Effect effect = kLaws[index_of(*behavior.type)](active.law->options)(context, active, row, i);
  const double weight = active.fade * of_code.weight;
  effect.acceleration = weight > 0 ? weight * effect.acceleration : Vec3d();
  effect.bank *= weight;
  for (std::size_t k = 0; k < kGuidanceFields; ++k) {
    const bool is_given = weight > 0 && (active.law->guides >> k & 1U) != 0;
    effect.guidance[k] = is_given ? (k == kAlarmField ? 1 : weight) * effect.guidance[k] : 0;
  }
  effect.weight = of_code.weight;
  effect.replaces_heading = of_code.replaces_heading;
  effect.failed_check = of_code.failed_check;
  return effect;
}

/// The attributes that the behaviors before this one leave agent `i` with.
Attributes attributes_before(const StepContext& context, const ActiveBehavior& active,
                             std::size_t i) {
  Attributes attributes = stored_attributes(context.state, i);
  for (const ActiveBehavior& earlier : context.input.behaviors) {
    if (earlier.behavior == active.behavior) break;
    if (earlier.behavior->writes(language::Target::kAttribute))
      effect_of(context, earlier, i, attributes);
  }
  return attributes;
}

/// All that the behaviors of a step do to an agent.
struct Totals : Effect {
  Vec3d heading_rule;
  std::array<double, kProgressSlots> path_progress{};
  Attributes attributes;
};

Totals sum_effects(const StepContext& context, std::size_t i) {
  Totals total{.attributes = stored_attributes(context.state, i)};
  for (const ActiveBehavior& active : context.input.behaviors) {
    const Effect effect = effect_of(context, active, i, total.attributes);
    if (effect.replaces_heading) {
      total.heading_rule = Vec3d();
      total.bank = 0;
      total.velocity = effect.velocity;
    }
    Vec3d& sum = active.behavior->type->is_heading_rule ? total.heading_rule : total.acceleration;
    sum = sum + effect.acceleration;
    total.coincident = total.coincident || effect.coincident;
    total.bank += effect.bank;
    for (std::size_t k = 0; k < kGuidanceFields; ++k) {
      double& field = total.guidance[k];
      field = k == kAlarmField ? std::max(field, effect.guidance[k]) : field + effect.guidance[k];
    }
    total.kills = total.kills || effect.kills;
    total.reproduces = total.reproduces || effect.reproduces;
    if (effect.species) total.species = effect.species;
    if (!total.failed_check) total.failed_check = effect.failed_check;
    if (active.behavior->progress_slot >= 0)
      total.path_progress[active.behavior->progress_slot] += effect.progress;
  }
  return total;
}

/// Walls and obstacles. The result tells of the contacts only.
StepOutcome collide(const StepContext& context, const Vec3d& from, double dt,
                    MotionData::Law::Agent& self) {
  MotionData::Law law;
  const MotionData::Law::Agent free = self;
  StepOutcome outcome;
  if (context.motion.boundary == Boundary::kWalls)
    self = law.collide_with_walls(self, context.motion.box);
  if (context.input.collision_world.node_count > 0) {
    const auto end = scalar::Queries{context.input.collision_world}.slide(
        from, {self.position, self.velocity}, self.params.radius, self.params.bounce, dt, true);
    self.position = end.position;
    self.velocity = end.velocity;
    outcome = {.is_pinched = end.is_pinched, .has_hit = end.has_hit};
  }
  self.velocity = law.keep_moving(self, free, from, dt);
  return outcome;
}

/// An agent that is born during a step only moves in the rest of it.
void store_results(const Totals& total, bool is_whole_step, std::size_t i, State& next) {
  if (!next.bank.empty()) next.bank[i] = static_cast<float>(total.bank);
  for (int slot = 0; slot < kProgressSlots && !next.progress[0].empty(); ++slot)
    next.progress[slot][i] = static_cast<float>(total.path_progress[slot]);
  if (!is_whole_step) return;
  if (!next.alarm.empty()) next.alarm[i] = static_cast<float>(total.guidance[kAlarmField]);
  next.species[i] = total.species.value_or(next.species[i]);
  for (std::size_t k = 0; k < kMaxAttributes && !next.attributes[k].empty(); ++k)
    next.attributes[k][i] = total.attributes[k];
}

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

std::optional<SurfaceNeighbor> find_surface(const StepContext& context, const LawData& law,
                                            std::size_t i) {
  if (!law.searches_surfaces()) return std::nullopt;
  const std::optional<NearestSurface> surface = nearest_surface(
      context.input.collision_world, context.state.position.get(i), law.range, law.obstacles);
  if (!surface) return std::nullopt;
  const Vec3d in_world(1, 1, context.state.dimensions - 2);
  return SurfaceNeighbor{-surface->distance * (in_world * surface->normal),
                         (1 / context.motion.dt) * (in_world * surface->move)};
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
  Attributes attributes =
      active.behavior->program ? attributes_before(context, active, i) : Attributes();
  return effect_of(context, active, i, attributes);
}

StepOutcome advance(const StepContext& context, std::size_t i, State& next) {
  const State& state = context.state;
  Totals total = sum_effects(context, i);
  if (total.failed_check) return {StepFailure{state.id[i], total.failed_check}};
  const Vec3d unsmoothed =
      total.heading_rule +
      (context.input.forces ? to_vec3d(context.input.forces->of(state.id[i])) : Vec3d());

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
  const auto guidance = std::bit_cast<MotionData::Law::Guidance>(total.guidance);
  if (!next.stopping.empty()) {
    next.stopping[i] = static_cast<float>(law.next_stopping(state.stopping[i], guidance, dt));
    self.params.min_speed *= 1 - next.stopping[i];
  }
  self.velocity = total.velocity.value_or(self.velocity);
  self.velocity = law.next_velocity(
      self, total.acceleration + unsmoothed,
      law.drag_unless(total.velocity.has_value(), law.drag_factors(self.params.drag, dt), dt));
  self = law.move_guided(self, guidance, dt);
  if (!law.is_bounded(self)) return {StepFailure{state.id[i]}};

  Locomotion steered{self.position, self.velocity};
  if (context.input.locomotion) {
    const auto support = static_cast<float>(guidance.support);
    Locomotor(context.input, motion, state).apply(i, {&steered, 1}, &support, next);
    self.position = steered.position;
    self.velocity = steered.velocity;
    if (steered.is_steered) self.params.min_speed = 0;
  }
  StepOutcome outcome =
      steered.is_placed ? StepOutcome() : collide(context, state.position.get(i), dt, self);
  const Vec3d unwrapped = self.position;
  if (motion.boundary == Boundary::kWrap) self.position = law.wrap(self.position, motion.box);
  if (!next.image.empty())
    next.image.set(i,
                   state.image.get(i) + law.images_between(unwrapped, self.position, motion.box));

  next.position.set(i, self.position);
  next.velocity.set(i, self.velocity);
  if (!next.heading.empty())
    next.heading.set(
        i, steered.is_steered ? steered.heading : law.next_heading(self.heading, self.velocity));
  store_results(total, context.fraction == 1, i, next);
  outcome.dies = total.kills || law.dies(self, dt);
  outcome.reproduces = total.reproduces;
  return outcome;
}

std::unique_ptr<Backend> make_backend(const ThreadPool& workers) {
  return std::make_unique<ReferenceBackend>(workers);
}

}  // namespace shoal::core::reference
