#include "core/reference/reference.hpp"

#include <algorithm>
#include <array>

#include "core/reference/law.hpp"
#include "core/geometry/queries.hpp"
#include "core/model/pose.hpp"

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
  explicit ReferenceBackend(const Workers& workers) : workers_(workers) {}

  void load(std::shared_ptr<const Model> model, State state) override {
    model_ = std::move(model);
    state_ = std::move(state);
    // In id order, a sum does not depend on how the state was stored.
    const Column<std::uint32_t> order = id_order(state_, workers_);
    for_each_column(
        [&](std::string_view, auto& column) {
          const auto unsorted = column;
          for (std::size_t k = 0; k < column.size(); ++k) column[k] = unsorted[order[k]];
        },
        state_);
  }

  std::optional<std::uint32_t> step(const Cue& cue) override {
    const MotionData motion(*model_);
    State next = state_;
    Column<Fate> fates(state_.size());
    workers_.for_each(state_.size(), 64, [&](std::size_t i) {
      fates[i] = advance({*model_, motion, state_, cue}, i, next);
    });
    std::vector<std::uint32_t> dead;
    for (std::size_t i = 0; i < fates.size(); ++i) {
      if (fates[i] == Fate::kDiverges) return state_.id[i];
      if (fates[i] == Fate::kDies) dead.push_back(state_.id[i]);
    }
    for (const Act& act : cue.acts) count_pairs(*act.behavior);
    pose({*model_, motion, next, cue}, next);
    ++next.step;
    agent_steps_ += state_.size();
    state_ = std::move(next);
    if (!dead.empty()) exchange(dead, {});
    return std::nullopt;
  }

  void exchange(std::span<const std::uint32_t> removed, const State& born) override {
    erase(state_, removed);
    append(state_, born);
    load(model_, std::move(state_));
  }

  [[nodiscard]] const State& state() const override { return state_; }
  [[nodiscard]] std::string_view hardware() const override { return "scalar"; }
  [[nodiscard]] std::uint64_t pairs_examined() const override { return pairs_; }
  [[nodiscard]] std::uint64_t agent_steps() const override { return agent_steps_; }
  [[nodiscard]] std::size_t memory_per_agent(const Model& model) const override {
    return 2 * bytes_per_agent(model) + sizeof(std::uint32_t);
  }

 private:
  /// `context` refers to the state after the step.
  void pose(const View& view, State& next) const {
    const PoseData poses(*model_);
    for (std::size_t i = 0; i < next.pose[0].size(); ++i) {
      set_pose(next, i,
               PoseData::Law().next_pose(pose_at(state_, i), agent_at<PoseData::Law>(view, i),
                                         state_.velocity.get(i), poses.gaits[state_.species[i]],
                                         poses.rule));
    }
  }

  void count_pairs(const Behavior& behavior) {
    if (behavior.neighbors.empty()) return;
    const std::vector<std::size_t> counts = census(state_, model_->species.size());
    for (const SpeciesId actor : behavior.actors) pairs_ += counts[actor] * state_.size();
  }

  const Workers& workers_;
  std::shared_ptr<const Model> model_;
  State state_;
  std::uint64_t pairs_ = 0;
  std::uint64_t agent_steps_ = 0;
};

}  // namespace

Neighborhood find_neighbors(const View& view, const Act& act, std::size_t row, std::size_t i) {
  const Behavior& behavior = *act.behavior;
  const State& state = view.state;
  const auto most = static_cast<std::size_t>(act.law->neighbors);
  constexpr double kNotWith = -1;
  std::vector<double> radii(view.model.species.size(), kNotWith);
  const double longest = most > 0 ? act.law->longest_radius() : 0;
  for (std::size_t column = 0; column < behavior.neighbors.size(); ++column) {
    radii[behavior.neighbors[column]] = std::max(act.law->radii(row, column), longest);
  }

  MotionData::Law law;
  const Point heading = state.heading.empty() ? Point() : state.heading.get(i);
  Neighborhood found;
  for (std::size_t j = 0; j < state.size() && !behavior.neighbors.empty(); ++j) {
    const double radius = radii[state.species[j]];
    if (j == i || radius == kNotWith) continue;
    const Point offset =
        view.model.world.nearest_image(state.position.get(j) - state.position.get(i));
    const double squared = dot(offset, offset);
    if (squared == 0) found.coincides = true;
    if (squared >= radius * radius) continue;
    if (law.in_view(heading, {offset, squared + law.LEAST_DISTANCE_SQUARED},
                    act.law->view_threshold)) {
      found.neighbors.push_back({offset, j});
    }
  }
  if (most > 0) {
    std::ranges::sort(found.neighbors, {}, [&](const Neighborhood::Neighbor& one) {
      return std::pair(dot(one.offset, one.offset), state.id[one.place]);
    });
    found.neighbors.resize(std::min(found.neighbors.size(), most));
  }
  return found;
}

std::vector<Glimpse> look_round(const View& view, const LawData& law, std::size_t i) {
  const State& state = view.state;
  scalar::Queries queries{view.cue.set};
  const auto eye =
      queries.eye_of(state.position.get(i), state.heading.get(i),
                     view.motion.traits(state.species[i], state.id[i]).radius, law.range);
  // Every ray goes through the BVH, so that this also checks the other back ends' quick tests.
  const auto look = [&](const Point& way) {
    const auto hit = queries.sweep(queries.line_of_sight(eye, way), true, SWEEP_FROZEN);
    return Glimpse{way, hit.time, !hit.found};
  };
  std::vector<Glimpse> tried = {look(eye.ahead)};
  for (std::size_t k = 0; k < law.points.size() && !tried.back().is_clear; ++k) {
    tried.push_back(look(queries.way_of(eye, to_point(law.points[k]))));
  }
  return tried;
}

Effect evaluate(const View& view, const Act& act, std::size_t i) {
  const Behavior& behavior = *act.behavior;
  const auto row = std::ranges::find(behavior.actors, view.state.species[i]);
  if (row == behavior.actors.end()) return {};
  const LawFunction law = kLaws[index_of(*behavior.type)](act.law->options);
  Effect effect = law(view, act, row - behavior.actors.begin(), i);
  effect.acceleration = act.fade * effect.acceleration;
  effect.bank *= act.fade;
  return effect;
}

Fate advance(const View& view, std::size_t i, State& next) {
  Effect total;
  Point unsmoothed;
  for (const Act& act : view.cue.acts) {
    const Effect effect = evaluate(view, act, i);
    Point& sum = act.behavior->type->is_heading_rule ? unsmoothed : total.acceleration;
    sum = sum + effect.acceleration;
    total.coincides = total.coincides || effect.coincides;
    total.bank += effect.bank;
    total.kills = total.kills || effect.kills;
  }

  MotionData::Law law;
  const MotionData& motion = view.motion;
  MotionData::Law::Agent self = agent_at<MotionData::Law>(view, i);
  if (!next.smoothed.empty()) {
    total.acceleration =
        law.smooth_acceleration(view.state.smoothed.get(i), total.acceleration, self.traits);
    next.smoothed.set(i, total.acceleration);
  }
  if (total.coincides) {
    self.position = self.position +
                    law.parting_move(self, {motion.parting_key.first, motion.parting_key.second},
                                     view.state.id[i], static_cast<std::uint32_t>(view.state.step));
  }
  self.velocity = law.next_velocity(self, total.acceleration + unsmoothed, motion.dt);
  self.position = add_scaled(self.position, motion.dt, self.velocity);
  if (!law.is_sound(self)) return Fate::kDiverges;

  if (motion.boundary == Boundary::kWalls) self = law.stop_at_walls(self, motion.box);
  if (view.cue.set.node_count > 0) {
    const auto end = scalar::Queries{view.cue.set}.slide(
        view.state.position.get(i), {self.position, self.velocity}, self.traits.radius,
        self.traits.bounce, motion.dt, true);
    self.position = end.position;
    self.velocity = end.velocity;
  }
  if (motion.boundary == Boundary::kWrap) self.position = law.wrap(self.position, motion.box);
  next.position.set(i, self.position);
  next.velocity.set(i, self.velocity);
  if (!next.heading.empty()) next.heading.set(i, law.next_heading(self.heading, self.velocity));
  if (!next.bank.empty()) next.bank[i] = static_cast<float>(total.bank);
  return total.kills || law.dies(self, motion.dt) ? Fate::kDies : Fate::kLives;
}

std::unique_ptr<Backend> make_backend(const Workers& workers) {
  return std::make_unique<ReferenceBackend>(workers);
}

}  // namespace shoal::core::reference
