#include "gpu/backend/herd.hpp"

#include <algorithm>
#include <bit>

namespace shoal::core::vulkan {
namespace {

using Quad = std::array<word, 4>;

/// The HAS_ flags that each column requires, in the order of `Columns`.
constexpr std::array<word, 6> kNeeds = {0, 0, HAS_HEADINGS, HAS_AVERAGES, HAS_POSES, HAS_POSES};

/// Calls `visit(host column, device column, component)` for each column that the state has.
template <class AnyState, class Visit>
void for_each_part(AnyState& state, const Visit& visit) {
  const auto visit_present = [&](auto& column, std::size_t quad, std::size_t part) {
    if (!column.empty()) visit(column, quad, part);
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
void pack(const State& state, std::span<const std::span<Quad>> quads, const Workers& workers) {
  const Column<std::uint32_t> order = id_order(state, workers);
  workers.for_spans(state.size(), kLightGrain, [&](Span span) {
    for (const std::span<Quad> column : quads) {
      if (!column.empty()) std::fill_n(&column[span.begin], span.size(), Quad{});
    }
    for_each_part(state, [&](const auto& column, std::size_t quad, std::size_t part) {
      for (std::size_t k = span.begin; k < span.end; ++k) {
        quads[quad][k][part] = to_word(column[order[k]]);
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

Herd::Herd(const Model& model)
    : present_((model.needs_heading() || model.needs_bank() ? HAS_HEADINGS : 0) |
               (model.needs_smoothing() || model.needs_age() ? HAS_AVERAGES : 0) |
               (model.needs_pose() ? HAS_POSES : 0)) {}

bool Herd::has(std::size_t column) const { return (present_ & kNeeds[column]) == kNeeds[column]; }

std::size_t Herd::bytes_per_agent() const {
  std::size_t bytes = 0;
  for (std::size_t k = 0; k < kColumns; ++k) bytes += has(k) ? kQuadBytes : 0;
  return bytes;
}

Columns Herd::columns(std::int64_t step) const {
  std::array<Address, kColumns> addresses{};
  std::ranges::transform(columns_, addresses.begin(), &gpu::Buffer::address);
  Columns columns = columns_at(count_.address(), addresses, present_);
  columns.step = static_cast<word>(step);
  return columns;
}

void Herd::expect(Dispatcher& dispatcher, std::size_t most) {
  most_ = most;
  dispatcher.room(count_, sizeof(word));
  for (std::size_t k = 0; k < kColumns; ++k) {
    if (has(k)) dispatcher.enlarge(columns_[k], most * kQuadBytes);
  }
}

void Herd::upload(Dispatcher& dispatcher, const State& state, const Workers& workers) {
  expect(dispatcher, state.size());
  dispatcher.commands().upload(count_, std::array{static_cast<word>(state.size())});
  std::array<std::span<Quad>, kColumns> quads;
  for (std::size_t k = 0; k < kColumns; ++k) {
    if (has(k)) quads[k] = dispatcher.commands().stage<Quad>(columns_[k], state.size());
  }
  pack(state, quads, workers);
}

void Herd::append(Dispatcher& dispatcher, const State& born, const Workers& workers) {
  expect(dispatcher, most_ + born.size());
  std::array<std::vector<Quad>, kColumns> quads;
  for (std::size_t k = 0; k < kColumns; ++k) quads[k].resize(has(k) ? born.size() : 0);
  pack(born, std::vector<std::span<Quad>>(quads.begin(), quads.end()), workers);
  std::array<Address, kColumns> addresses{};
  for (std::size_t k = 0; k < kColumns; ++k) addresses[k] = dispatcher.put(quads[k]);

  const Words count = dispatcher.put(std::array{static_cast<word>(born.size())});
  const CopyJob job{columns_at(count, addresses, present_), columns()};
  dispatcher.run({.shader = shader("copy.comp"), .stage = COPY_APPENDED}, job, born.size());
  dispatcher.run({.shader = shader("copy.comp"), .stage = COPY_COUNT}, job, 1);
}

void Herd::copy(Dispatcher& dispatcher, const Herd& other) {
  expect(dispatcher, other.most_);
  dispatcher.commands().copy(other.count_, count_, sizeof(word));
  for (std::size_t k = 0; k < kColumns; ++k) {
    if (has(k)) dispatcher.commands().copy(other.columns_[k], columns_[k], most_ * kQuadBytes);
  }
}

void Herd::copy_kept(Dispatcher& dispatcher, Sorter& sorter, const Herd& other) {
  expect(dispatcher, other.most_);
  const CopyJob job{other.columns(), columns(), sorter.sort(0, 1)};
  dispatcher.run({.shader = shader("copy.comp"), .stage = COPY_KEPT}, job, most_ + 1);
}

void Herd::copy_sample(Dispatcher& dispatcher, Sorter& sorter, const Herd& other,
                       const Sample& sample) {
  const SiftJob job{.columns = other.columns(),
                    .items = sorter.start(other.count_.address(), other.most_),
                    .strides = dispatcher.put(sample.strides),
                    .listed = dispatcher.put(sample.listed),
                    .listed_count = static_cast<word>(sample.listed.size()),
                    .keeps_listed = sample.keeps_listed ? 1U : 0U};
  dispatcher.run({shader("sift.comp")}, job, other.most_);
  copy_kept(dispatcher, sorter, other);
}

const word& Herd::download_count(Dispatcher& dispatcher) const {
  return dispatcher.commands().download<word>(count_, 1)[0];
}

void Herd::download(Dispatcher& dispatcher, const Model& model, const Workers& workers,
                    State& state) const {
  const word& count = download_count(dispatcher);
  std::array<std::span<const Quad>, kColumns> quads;
  for (std::size_t k = 0; k < kColumns; ++k) {
    if (has(k)) quads[k] = dispatcher.commands().download<Quad>(columns_[k], most_);
  }
  dispatcher.finish();

  resize_for(model, count, state);
  workers.for_spans(state.size(), kLightGrain, [&](Span span) {
    for_each_part(state, [&](auto& column, std::size_t quad, std::size_t part) {
      for (std::size_t k = span.begin; k < span.end; ++k)
        from_word(quads[quad][k][part], column[k]);
    });
  });
}

Cast put_cast(Dispatcher& dispatcher, const Model& model) {
  const MotionData motion(model);
  std::vector<float> traits;
  for (std::size_t s = 0; s < model.species.size(); ++s) {
    append_fields(traits, motion.lowest[s]);
    append_fields(traits, motion.highest[s]);
  }
  return {.traits = dispatcher.put(traits),
          .first_key = motion.traits_key.first,
          .second_key = motion.traits_key.second,
          .has_ranges = motion.has_ranges ? 1U : 0U,
          .seconds_per_step_of_age = model.needs_age() ? static_cast<float>(motion.dt) : 0};
}

}  // namespace shoal::core::vulkan
