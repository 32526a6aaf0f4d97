#include "backends/reference/reference.hpp"

#include <algorithm>
#include <array>

#include "backends/reference/law.hpp"

namespace shoal::core::reference {

#define SHOAL_BEHAVIOR(name) LawFunction name##_law(int options);
#include "behaviors/list.inl"
#undef SHOAL_BEHAVIOR

namespace {

constexpr std::array kLaws = {
#define SHOAL_BEHAVIOR(name) name##_law,
#include "behaviors/list.inl"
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

  std::optional<std::uint32_t> step() override {
    const MotionData motion(*model_);
    State next = state_;
    Column<bool> sound(state_.size());
    workers_.for_each(state_.size(), 64, [&](std::size_t i) {
      sound[i] = advance({*model_, motion, state_}, i, next);
    });
    for (std::size_t i = 0; i < sound.size(); ++i) {
      if (!sound[i]) return state_.id[i];
    }
    for (const Behavior& behavior : model_->behaviors) count_pairs(behavior);
    ++next.step;
    state_ = std::move(next);
    return std::nullopt;
  }

  [[nodiscard]] const State& state() const override { return state_; }
  [[nodiscard]] std::string_view hardware() const override { return "scalar"; }
  [[nodiscard]] std::uint64_t pairs_examined() const override { return pairs_; }
  [[nodiscard]] std::size_t memory_per_agent(const Model& model) const override {
    return 2 * bytes_per_agent(model) + sizeof(std::uint32_t);
  }

 private:
  void count_pairs(const Behavior& behavior) {
    if (behavior.type->kind != LawKind::kPairs) return;
    const std::vector<std::size_t> counts = census(state_, model_->species.size());
    for (const SpeciesId actor : behavior.actors) pairs_ += counts[actor] * state_.size();
  }

  const Workers& workers_;
  std::shared_ptr<const Model> model_;
  State state_;
  std::uint64_t pairs_ = 0;
};

}  // namespace

Effect evaluate(const View& view, const Behavior& behavior, std::size_t i) {
  const auto row = std::ranges::find(behavior.actors, view.state.species[i]);
  if (row == behavior.actors.end()) return {};
  const LawFunction law = kLaws[index_of(*behavior.type)](behavior.law.options);
  return law(view, behavior, row - behavior.actors.begin(), i);
}

bool advance(const View& view, std::size_t i, State& next) {
  Effect total;
  for (const Behavior& behavior : view.model.behaviors) {
    const Effect effect = evaluate(view, behavior, i);
    total = {total.acceleration + effect.acceleration, total.coincides || effect.coincides};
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
  self.velocity = law.next_velocity(self, total.acceleration, motion.dt);
  self.position = add_scaled(self.position, motion.dt, self.velocity);
  if (!law.is_sound(self)) return false;

  if (motion.boundary == Boundary::kWrap) self.position = law.wrap(self.position, motion.box);
  if (motion.boundary == Boundary::kWalls) self = law.stop_at_walls(self, motion.box);
  next.position.set(i, self.position);
  next.velocity.set(i, self.velocity);
  if (!next.heading.empty()) next.heading.set(i, law.next_heading(self.heading, self.velocity));
  return true;
}

std::unique_ptr<Backend> make_backend(const Workers& workers) {
  return std::make_unique<ReferenceBackend>(workers);
}

}  // namespace shoal::core::reference
