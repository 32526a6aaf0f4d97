#include "gpu/backend/device_state.hpp"

#include <algorithm>
#include <bit>

namespace shoal::gpu::backend {
namespace {

using Quad = std::array<word, 4>;

/// The HAS_ flags that each column requires, in the order of `Columns`.
constexpr std::array<word, 6> kColumnFlags = {0,         0,        HAS_HEADINGS, HAS_SMOOTHED,
                                              HAS_POSES, HAS_POSES};

/// Calls `visit(host column, device column, component)` for each column that the state has.
template <class AnyState, class Visit>
void for_each_component(AnyState& state, const Visit& visit) {
  const auto visit_present = [&](auto& column, std::size_t quad, std::size_t component) {
    if (!column.empty()) visit(column, quad, component);
  };
  for (int axis = 0; axis < 3; ++axis) {
    visit_present(state.position[axis], 0, axis);
    visit_present(state.velocity[axis], 1, axis);
    visit_present(state.heading[axis], 2, axis);
    visit_present(state.smoothed[axis], 3, axis);
  }
  visit_present(state.species, 0, 3);
  visit_present(state.id, 1, 3);
  visit_present(state.bank, 2, 3);
  visit_present(state.birth, 3, 3);
  for (std::size_t k = 0; k < state.pose.size(); ++k)
    visit_present(state.pose[k], 4 + k / 4, k % 4);
}

word to_word(float value) { return std::bit_cast<word>(value); }
word to_word(std::integral auto value) { return value; }
/// Adding zero turns -0 into 0, as every State requires.
void from_word(word bits, float& value) { value = std::bit_cast<float>(bits) + 0.0F; }
void from_word(word bits, std::integral auto& value) { value = bits; }

/// Fills the quads of each column that is present, in id order.
void pack(const State& state, std::span<const std::span<Quad>> quads, const ThreadPool& workers) {
  const Column<std::uint32_t> order = id_order(state, workers);
  workers.for_ranges(state.size(), kLightGrain, [&](IndexRange range) {
    for (const std::span<Quad> column : quads) {
      if (!column.empty()) std::fill_n(&column[range.begin], range.size(), Quad{});
    }
    for_each_component(state, [&](const auto& column, std::size_t quad, std::size_t component) {
      for (std::size_t k = range.begin; k < range.end; ++k) {
        quads[quad][k][component] = to_word(column[order[k]]);
      }
    });
  });
}

/// Allocates the columns that the model needs, uninitialized.
void resize_for(const Model& model, std::size_t size, State& state) {
  const int dimensions = state.dimensions = model.world.dimensions;
  state.id.resize(size);
  state.species.resize(size);
  state.position.resize(size, dimensions);
  state.velocity.resize(size, dimensions);
  state.heading.resize(size, model.needs_heading() ? dimensions : 0);
  state.smoothed.resize(size, model.needs_smoothing() ? dimensions : 0);
  for (Column<float>& column : state.pose) column.resize(model.needs_pose() ? size : 0);
  state.birth.resize(model.needs_age() ? size : 0);
  state.bank.resize(model.needs_bank() ? size : 0);
}

Columns columns_at(Words count, const std::array<Address, 6>& at, word present) {
  return {count, at[0], at[1], at[2], at[3], at[4], at[5], present};
}

}  // namespace

DeviceState::DeviceState(const Model& model)
    : present_((model.needs_heading() || model.needs_bank() ? HAS_HEADINGS : 0) |
               (model.needs_smoothing() || model.needs_age() ? HAS_SMOOTHED : 0) |
               (model.needs_pose() ? HAS_POSES : 0)) {}

bool DeviceState::has(std::size_t column) const {
  return (present_ & kColumnFlags[column]) == kColumnFlags[column];
}

std::size_t DeviceState::bytes_per_agent() const {
  std::size_t bytes = 0;
  for (std::size_t k = 0; k < kColumns; ++k) bytes += has(k) ? kQuadBytes : 0;
  return bytes;
}

Columns DeviceState::columns(std::int64_t step) const {
  std::array<Address, kColumns> addresses{};
  std::ranges::transform(columns_, addresses.begin(), &Buffer::address);
  Columns columns = columns_at(count_.address(), addresses, present_);
  columns.step = static_cast<word>(step);
  return columns;
}

void DeviceState::set_max_count(Dispatcher& dispatcher, std::size_t max_count) {
  max_count_ = max_count;
  dispatcher.reserve(count_, sizeof(word));
  for (std::size_t k = 0; k < kColumns; ++k) {
    if (has(k)) dispatcher.grow(columns_[k], max_count * kQuadBytes);
  }
}

void DeviceState::upload(Dispatcher& dispatcher, const State& state, const ThreadPool& workers) {
  set_max_count(dispatcher, state.size());
  dispatcher.commands().upload(count_, std::array{static_cast<word>(state.size())});
  std::array<std::span<Quad>, kColumns> quads;
  for (std::size_t k = 0; k < kColumns; ++k) {
    if (has(k)) quads[k] = dispatcher.commands().stage<Quad>(columns_[k], state.size());
  }
  pack(state, quads, workers);
}

void DeviceState::append(Dispatcher& dispatcher, const State& born, const ThreadPool& workers) {
  set_max_count(dispatcher, max_count_ + born.size());
  std::array<std::vector<Quad>, kColumns> quads;
  for (std::size_t k = 0; k < kColumns; ++k) quads[k].resize(has(k) ? born.size() : 0);
  pack(born, std::vector<std::span<Quad>>(quads.begin(), quads.end()), workers);
  std::array<Address, kColumns> addresses{};
  for (std::size_t k = 0; k < kColumns; ++k) addresses[k] = dispatcher.put(quads[k]);

  const Words count = dispatcher.put(std::array{static_cast<word>(born.size())});
  const CopyJob job{columns_at(count, addresses, present_), columns()};
  dispatcher.run({.shader = shader("copy_agents.comp"), .stage = COPY_APPENDED}, job, born.size());
  dispatcher.run({.shader = shader("copy_agents.comp"), .stage = COPY_COUNT}, job, 1);
}

void DeviceState::copy(Dispatcher& dispatcher, const DeviceState& other) {
  set_max_count(dispatcher, other.max_count_);
  dispatcher.commands().copy(other.count_, count_, sizeof(word));
  for (std::size_t k = 0; k < kColumns; ++k) {
    if (has(k)) dispatcher.commands().copy(other.columns_[k], columns_[k], max_count_ * kQuadBytes);
  }
}

void DeviceState::copy_kept(Dispatcher& dispatcher, RadixSorter& sorter, const DeviceState& other) {
  set_max_count(dispatcher, other.max_count_);
  const CopyJob job{other.columns(), columns(), sorter.sort(0, 1)};
  dispatcher.run({.shader = shader("copy_agents.comp"), .stage = COPY_KEPT}, job, max_count_ + 1);
}

void DeviceState::copy_subset(Dispatcher& dispatcher, RadixSorter& sorter, const DeviceState& other,
                              const AgentSubset& subset) {
  const CompactJob job{.columns = other.columns(),
                       .items = sorter.start(other.count_.address(), other.max_count_),
                       .strides = dispatcher.put(subset.strides),
                       .listed = dispatcher.put(subset.listed),
                       .listed_count = static_cast<word>(subset.listed.size()),
                       .includes_listed = subset.includes_listed ? 1U : 0U};
  dispatcher.run({shader("compact.comp")}, job, other.max_count_);
  copy_kept(dispatcher, sorter, other);
}

const word& DeviceState::download_count(Dispatcher& dispatcher) const {
  return dispatcher.commands().download<word>(count_, 1)[0];
}

void DeviceState::download(Dispatcher& dispatcher, const Model& model, const ThreadPool& workers,
                           State& state) const {
  const word& count = download_count(dispatcher);
  std::array<std::span<const Quad>, kColumns> quads;
  for (std::size_t k = 0; k < kColumns; ++k) {
    if (has(k)) quads[k] = dispatcher.commands().download<Quad>(columns_[k], max_count_);
  }
  dispatcher.finish();

  resize_for(model, count, state);
  workers.for_ranges(state.size(), kLightGrain, [&](IndexRange range) {
    for_each_component(state, [&](auto& column, std::size_t quad, std::size_t component) {
      for (std::size_t k = range.begin; k < range.end; ++k)
        from_word(quads[quad][k][component], column[k]);
    });
  });
}

AgentInputs put_agent_inputs(Dispatcher& dispatcher, const Model& model) {
  const MotionData motion(model);
  std::vector<float> params;
  for (std::size_t s = 0; s < model.species.size(); ++s) {
    append_fields(params, motion.min_params[s]);
    append_fields(params, motion.max_params[s]);
  }
  return {.params = dispatcher.put(params),
          .first_key = motion.params_key.first,
          .second_key = motion.params_key.second,
          .has_ranges = motion.has_ranges ? 1U : 0U,
          .age_dt = model.needs_age() ? static_cast<float>(motion.dt) : 0};
}

}  // namespace shoal::gpu::backend
