#include "core/sim/events/event_log.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/geometry/surface_queries.hpp"
#include "core/sim/events/catches.hpp"

namespace shoal::core {
namespace {

constexpr const char* kContactsChunk = "contacts";

/// The indices of the agents that pass `test`, in id order.
template <class Test>
std::vector<std::uint32_t> select_agents(const State& state, const Test& test) {
  std::vector<std::uint32_t> indices;
  for (std::uint32_t i = 0; i < state.size(); ++i) {
    if (test(i)) indices.push_back(i);
  }
  std::ranges::sort(indices, {}, [&](std::uint32_t i) { return state.id[i]; });
  return indices;
}

std::vector<std::uint32_t> missing_agents(const State& agents, const State& others) {
  const ThreadPool one_thread(1);
  const Column<std::uint32_t> other_order = id_order(others, one_thread);
  std::vector<std::uint32_t> missing;
  const std::uint32_t* other = other_order.begin();
  for (const std::uint32_t i : id_order(agents, one_thread)) {
    while (other != other_order.end() && others.id[*other] < agents.id[i]) ++other;
    if (other == other_order.end() || others.id[*other] != agents.id[i]) missing.push_back(i);
  }
  return missing;
}

bool is_grounded(const State& state, std::size_t i) {
  return !state.state.empty() && state.state[i] >= MotionData::Law().STATE_PERCHED;
}

/// The obstacles that an agent touches or, if it `has_hit` any in the step, has rebounded from.
std::vector<int> obstacles_touched(const State& state, std::size_t i, bool has_hit,
                                   const World& world, const MotionData& motion,
                                   const StepInput& input) {
  const Vec3d position = state.position.get(i);
  const Vec3d travel = (has_hit ? motion.dt : 0) * state.velocity.get(i);
  const double radius = motion.agent_params(state.species[i], state.id[i]).radius;
  const double contact = 1.001 * radius + 1e-4 * std::max(length(position), world.shortest_side());
  std::vector<int> obstacles;
  for (const NearestSurface& surface :
       surfaces_within(input.collision_world, position, contact + length(travel))) {
    if (surface.distance <= contact + std::max(dot(travel, surface.normal), 0.0))
      obstacles.push_back(surface.obstacle);
  }
  std::ranges::sort(obstacles);
  return obstacles;
}

std::uint64_t contact_of(std::uint32_t id, std::size_t obstacle) {
  return std::uint64_t{id} << 32U | obstacle;
}
std::uint32_t id_in(std::uint64_t contact) { return contact >> 32U; }

}  // namespace

void EventLog::record(int kinds) {
  if ((kinds & ~kAllEvents) != 0)
    refuse("record_events", "{} is not a valid set of event flags; use 0 to 31", kinds);
  kinds_ = kinds;
  if (!records(kTouched)) contacts_.clear();
}

void EventLog::add(EventKind kind, const State& state, std::size_t i, const Model& model,
                   std::int64_t step, std::uint32_t other) {
  if (!records(kind)) return;
  events.push_back({model.timing.time_of_step(step), kind, state.id[i], state.species[i], other,
                    to_vec3(model.world.origin + state.position.get(i))});
}

void EventLog::add_missing(EventKind kind, const State& agents, const State& others,
                           const Model& model, std::int64_t step) {
  if (!records(kind) || agents.size() == 0) return;
  for (const std::uint32_t i : missing_agents(agents, others)) add(kind, agents, i, model, step);
}

void EventLog::add_listed(EventKind kind, const State& agents, std::span<const std::uint32_t> ids,
                          const Model& model, std::int64_t step) {
  const auto is_listed = [&](std::size_t i) {
    return std::ranges::binary_search(ids, agents.id[i]);
  };
  for (const std::uint32_t i : select_agents(agents, is_listed)) add(kind, agents, i, model, step);
}

bool EventLog::watches(const Model& model, const StepInput& input) const {
  return (records(kDied | kCaught) && model.has_births_or_deaths()) ||
         (records(kLanded) && model.has_states()) || input.reports_touches || !contacts_.empty();
}

void EventLog::begin_step(const State& before, const Model& model) {
  before_ = records(kDied | kCaught) && model.has_births_or_deaths() ? before : State();
  grounded_.clear();
  if (!records(kLanded)) return;
  for (const std::uint32_t i :
       select_agents(before, std::bind_front(is_grounded, std::cref(before))))
    grounded_.push_back(before.id[i]);
}

void EventLog::end_step(const State& after, std::vector<std::uint32_t> touched, const Model& model,
                        const StepInput& input, const ThreadPool& workers) {
  if (records(kTouched)) add_touches(after, std::move(touched), model, input);
  if (records(kLanded)) add_landings(after, model, input);
  if (before_.size() > after.size()) add_deaths(after, model, input, workers);
}

void EventLog::add_deaths(const State& after, const Model& model, const StepInput& input,
                          const ThreadPool& workers) {
  const std::vector<std::uint32_t> dead = missing_agents(before_, after);
  std::vector<std::optional<std::uint32_t>> catchers(dead.size());
  if (records(kCaught)) catchers = find_catchers(before_, dead, model, input, workers);
  for (std::size_t k = 0; k < dead.size(); ++k) {
    if (const auto& catcher = catchers[k])
      add(kCaught, before_, dead[k], model, after.step, *catcher);
    add(kDied, before_, dead[k], model, after.step);
  }
}

void EventLog::add_touches(const State& after, std::vector<std::uint32_t> touched,
                           const Model& model, const StepInput& input) {
  const std::vector<std::uint64_t> earlier = std::exchange(contacts_, {});
  if (touched.empty() && earlier.empty()) return;
  std::ranges::sort(touched);
  const MotionData motion = input.species ? input.species->motion : MotionData(model);
  const auto has_hit = [&](std::size_t i) {
    return std::ranges::binary_search(touched, after.id[i]);
  };
  const auto may_touch = [&](std::size_t i) {
    return has_hit(i) || std::ranges::binary_search(earlier, after.id[i], {}, id_in);
  };
  for (const std::uint32_t i : select_agents(after, may_touch)) {
    for (const int obstacle : obstacles_touched(after, i, has_hit(i), model.world, motion, input)) {
      contacts_.push_back(contact_of(after.id[i], obstacle));
      if (!std::ranges::binary_search(earlier, contacts_.back()))
        add(kTouched, after, i, model, after.step, obstacle);
    }
  }
}

void EventLog::add_landings(const State& after, const Model& model, const StepInput& input) {
  const auto has_landed = [&](std::size_t i) {
    return is_grounded(after, i) && !std::ranges::binary_search(grounded_, after.id[i]);
  };
  for (const std::uint32_t i : select_agents(after, has_landed)) {
    const auto surface = nearest_surface(input.collision_world, after.position.get(i), FAR);
    add(kLanded, after, i, model, after.step, surface ? surface->obstacle : Event::kNoOther);
  }
}

void EventLog::renumber_obstacles(const std::vector<std::string>& before,
                                  const std::vector<std::string>& after) {
  if (before == after) return;
  for (const std::uint64_t contact : std::exchange(contacts_, {})) {
    const std::size_t obstacle = contact & UINT32_MAX;
    const auto found =
        obstacle < before.size() ? std::ranges::find(after, before[obstacle]) : after.end();
    if (found != after.end())
      contacts_.push_back(contact_of(id_in(contact), found - after.begin()));
  }
  std::ranges::sort(contacts_);
}

void EventLog::save(Chunks& chunks) const {
  if (contacts_.empty()) return;
  BinaryWriter out;
  out(contacts_);
  chunks[kContactsChunk] = std::move(out.bytes);
}

void EventLog::restore(const Chunks& chunks) {
  std::vector<std::uint64_t> contacts;
  if (const auto chunk = chunks.find(kContactsChunk); chunk != chunks.end())
    BinaryReader{chunk->second}(contacts);
  contacts_ = std::move(contacts);
  events.clear();
}

}  // namespace shoal::core
