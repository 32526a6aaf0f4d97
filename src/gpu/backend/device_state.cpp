#include "gpu/backend/device_state.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace shoal::gpu::backend {
namespace {

using Quad = std::array<word, 4>;

static_assert(SLOT_position == 4 * POSITIONS && SLOT_species == 4 * POSITIONS + 3 &&
              SLOT_velocity == 4 * VELOCITIES && SLOT_id == 4 * VELOCITIES + 3 &&
              SLOT_heading == 4 * HEADINGS && SLOT_smoothed == 4 * SMOOTHED &&
              SLOT_orientation == 4 * ORIENTATIONS && SLOT_sway == 4 * ANIMATION &&
              SLOT_phase == SLOT_sway + 1 && SLOT_progress == 4 * PROGRESS &&
              SLOT_image == 4 * IMAGES &&
              column_info::kFirstAttributeSlot == 4 * FIRST_ATTRIBUTE_QUAD &&
              column_info::kFirstAttributeSlot + kMaxAttributes == 4 * std::size_t{STATES});
static_assert(SLOT_effort == SLOT_sway + 2 && SLOT_burst == SLOT_sway + 3 &&
              SLOT_state == 4 * STATES && SLOT_alarm == SLOT_state + 1 &&
              SLOT_stopping == SLOT_state + 2 && SLOT_support == SLOT_state + 3 &&
              SLOT_anchor == 4 * ANCHORS && SLOT_timer == SLOT_anchor + 3 &&
              SLOT_normal == 4 * NORMALS && SLOT_height == SLOT_normal + 3 &&
              SLOT_clip_glide == 4 * CLIPS && SLOT_clip_rest == SLOT_clip_glide + 1 &&
              SLOT_clip_walk == SLOT_clip_glide + 2);
static_assert(GUIDANCE_FIELDS == kGuidanceFields && ALARM_FIELD == kAlarmField);

/// Whether each column has words of its own, within `MAX_QUADS`.
constexpr bool are_slots_valid() {
  std::array<int, 4 * MAX_QUADS> users{};
  users[SLOT_clip_walk + 1] = users[SLOT_image + 3] = 1;  // the integrator clears these
  const auto use = [&](int slot, std::size_t bytes) {
    for (std::size_t k = 0; slot >= 0 && 4 * k < bytes; ++k) ++users.at(slot + k);
  };
#define SHOAL_COLUMN(name, type, ...) use(SLOT_##name, sizeof(type));
#include "core/model/state/columns.inl"
#undef SHOAL_COLUMN
  use(column_info::kFirstAttributeSlot, kMaxAttributes * sizeof(float));
  return std::ranges::max(users) == 1;
}
static_assert(are_slots_valid());

/// Calls `visit(array, quad, word in the quad)` for each array that the state has.
template <class AnyState, class Visit>
void for_each_component(AnyState& state, const Visit& visit) {
  for_each_array(
      [&](const ArrayInfo& info, auto& array) {
        const int slot = info.column.gpu_slot + info.component;
        if (info.column.is_in_state() && !array.empty()) visit(array, slot / 4, slot % 4);
      },
      state);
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

}  // namespace

DeviceState::DeviceState(const Model& model) {
  const State empty;
  for_each_array(
      [&](const ArrayInfo& info, const auto&) {
        if (!info.column.is_in_state() || !info.column.exists(model)) return;
        present_ |= 1U << (info.column.gpu_slot + info.component) / 4;
      },
      empty);
}

std::size_t DeviceState::bytes_per_agent() const {
  std::size_t bytes = sizeof(word);
  for (std::size_t k = 0; k < MAX_QUADS; ++k) bytes += has(k) ? kQuadBytes : 0;
  return bytes;
}

Columns DeviceState::columns(std::int64_t step) const {
  Columns columns{.count = count_.address(),
                  .ranks = ranks_.address(),
                  .present = present_,
                  .step = static_cast<word>(step)};
  std::ranges::transform(quads_, columns.quads, &Buffer::address);
  return columns;
}

void DeviceState::set_max_count(Dispatcher& dispatcher, std::size_t max_count) {
  max_count_ = max_count;
  dispatcher.reserve(count_, sizeof(word));
  dispatcher.grow(ranks_, max_count * sizeof(word));
  for (std::size_t k = 0; k < MAX_QUADS; ++k) {
    if (has(k)) dispatcher.grow(quads_[k], max_count * kQuadBytes);
  }
}

void DeviceState::upload(Dispatcher& dispatcher, const State& state, const ThreadPool& workers) {
  set_max_count(dispatcher, state.size());
  dispatcher.commands().upload(count_, std::array{static_cast<word>(state.size())});
  const std::span ranks = dispatcher.commands().stage<word>(ranks_, state.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::array<std::span<Quad>, MAX_QUADS> quads;
  for (std::size_t k = 0; k < MAX_QUADS; ++k) {
    if (has(k)) quads[k] = dispatcher.commands().stage<Quad>(quads_[k], state.size());
  }
  pack(state, quads, workers);
}

void DeviceState::append(Dispatcher& dispatcher, const State& born, const ThreadPool& workers) {
  set_max_count(dispatcher, max_count_ + born.size());
  std::array<std::vector<Quad>, MAX_QUADS> quads;
  for (std::size_t k = 0; k < MAX_QUADS; ++k) quads[k].resize(has(k) ? born.size() : 0);
  pack(born, std::vector<std::span<Quad>>(quads.begin(), quads.end()), workers);

  CopyJob job{.from = {.present = present_}, .to = columns()};
  for (std::size_t k = 0; k < MAX_QUADS; ++k) job.from.quads[k] = dispatcher.put(quads[k]);
  job.from.count = dispatcher.put(std::array{static_cast<word>(born.size())});
  dispatcher.run({.shader = shader("copy_agents.comp"), .stage = COPY_APPENDED}, job, born.size());
  dispatcher.run({.shader = shader("copy_agents.comp"), .stage = COPY_COUNT}, job, 1);
}

void DeviceState::copy_sorted(Dispatcher& dispatcher, const DeviceState& other) {
  compact(dispatcher, other, {}, COPY_IN_ID_ORDER);
}

void DeviceState::compact(Dispatcher& dispatcher, const DeviceState& other, const Marks& marks,
                          int stage) {
  set_max_count(dispatcher, other.max_count_);
  dispatcher.run({.shader = shader("copy_agents.comp"), .stage = stage},
                 CopyJob{other.columns(), columns(), marks}, max_count_ + 1);
}

const word& DeviceState::download_count(Dispatcher& dispatcher) const {
  return dispatcher.commands().download<word>(count_, 1)[0];
}

void DeviceState::download(Dispatcher& dispatcher, const Model& model, const ThreadPool& workers,
                           std::size_t expected, State& state) const {
  const word& count = download_count(dispatcher);
  std::array<std::span<const Quad>, MAX_QUADS> quads;
  for (std::size_t k = 0; k < MAX_QUADS; ++k) {
    if (has(k))
      quads[k] = dispatcher.commands().download<Quad>(quads_[k], std::min(expected, max_count_));
  }
  dispatcher.finish();
  if (count > expected) return download(dispatcher, model, workers, count, state);

  resize_columns(state, model, count);
  workers.for_ranges(state.size(), kLightGrain, [&](IndexRange range) {
    for_each_component(state, [&](auto& column, std::size_t quad, std::size_t component) {
      for (std::size_t k = range.begin; k < range.end; ++k)
        from_word(quads[quad][k][component], column[k]);
    });
  });
}

const Marks& AgentMarks::clear(Dispatcher& dispatcher, std::size_t max_count) {
  const auto blocks = static_cast<word>(max_count / 32 + 1);
  const std::size_t bytes = 2 * sizeof(word) * blocks;
  const Address words = dispatcher.reserve_zeros(words_, 2 * bytes);
  marks_ = {{words, blocks}, {words + bytes, blocks}};
  return marks_;
}

const Marks& AgentMarks::select(Dispatcher& dispatcher, const DeviceState& state,
                                const AgentSubset& subset) {
  const MarkJob job{.columns = state.columns(),
                    .marks = clear(dispatcher, state.max_count()),
                    .strides = dispatcher.put(subset.strides),
                    .listed = dispatcher.put(subset.listed),
                    .listed_count = static_cast<word>(subset.listed.size())};
  dispatcher.run({shader("mark_agents.comp")}, job, state.max_count());
  return marks_;
}

AgentInputs put_agent_inputs(Dispatcher& dispatcher, const Model& model, const MotionData& motion) {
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
