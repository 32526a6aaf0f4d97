#include "core/model/state/frame.hpp"

#include <algorithm>
#include <utility>

#include "core/geometry/transform.hpp"
#include "core/model/appearance.hpp"

namespace shoal::core {
namespace {

/// The fractional part, guarded against rounding up to 1.
float to_phase(double cycles) {
  // Without SSE4.1, `floor` is a call.
  const double whole = std::abs(cycles) < 1 ? (cycles < 0 ? -1 : 0) : std::floor(cycles);
  const auto phase = static_cast<float>(cycles - whole);
  return phase < 1 ? phase : 0;
}

float scale_of(const State& state, std::size_t i, const Model& model, const MotionData& motion) {
  if (!model.species[state.species[i]].shrinks) return 1;
  const double lifespan = motion.agent_params(state.species[i], state.id[i]).lifespan;
  return static_cast<float>(std::max(0.0, 1 - state.age_in_steps(i) * motion.dt / lifespan));
}

std::vector<double> length_inputs_of(const Model& model) {
  std::vector<double> inputs = {static_cast<double>(model.world.seed >> 32U),
                                static_cast<double>(model.world.seed & UINT32_MAX)};
  for (const Species& species : model.species) {
    const auto& [fixed, per_radius, spread] = species.length;
    inputs.insert(inputs.end(),
                  {species.radius.low, species.radius.high, fixed, per_radius, spread});
  }
  return inputs;
}

bool has_values(const auto& column) { return !column.empty(); }
bool has_values(const StateColumn<Quat>& column) { return !column[0].empty(); }

/// Takes one value back by `lag` of a step, toward its value in the step before.
class Interpolator {
 public:
  Interpolator(const Model& model, double lag) : world_(model.world), motion_(model), lag_(lag) {}

  float operator()(Interpolation kind, float now, float then) const {
    if (kind == Interpolation::kCyclic) return to_phase(now - lag_ * to_phase(double{now} - then));
    return now + static_cast<float>(lag_) * (then - now);
  }

  Vec3 operator()(Interpolation /*kind*/, Vec3 now, Vec3 then) const {
    return to_vec3(to_vec3d(now) + lag_ * (to_vec3d(then) - to_vec3d(now)));
  }

  void move(Frame& frame, std::size_t i, Vec3 then) const {
    const Vec3d now = to_vec3d(frame.position[i]);
    if (world_.boundary == Boundary::kWrap) {
      move_in_frame(frame, i, now + lag_ * world_.minimum_image(to_vec3d(then) - now), motion_);
    } else {
      frame.position[i] = (*this)(Interpolation::kLinear, frame.position[i], then);
    }
  }

  Quat operator()(Interpolation /*kind*/, Quat now, Quat then) const {
    const Vec3d axis = Vec3d(now) + lag_ * (Vec3d(then) - Vec3d(now));
    const double w = now.w + lag_ * (then.w - now.w);
    const double size = std::sqrt(add_dot(w * w, axis, axis));
    if (size == 0) return now;
    const double scale = 1 / size;
    const Vec3 unit = to_vec3(scale * axis);
    return {unit.x, unit.y, unit.z, static_cast<float>(scale * w)};
  }

  template <std::integral T>
  T operator()(Interpolation /*kind*/, T now, T /*then*/) const {
    return now;
  }

 private:
  const World& world_;
  MotionData motion_;
  double lag_;
};

/// Pairs of rows that hold the same agent: one of `range` in `frame`, and one in `previous`.
std::vector<std::array<std::uint32_t, 2>> match_rows(const Frame& frame, IndexRange range,
                                                     const Frame& previous) {
  std::vector<std::array<std::uint32_t, 2>> matches;
  matches.reserve(range.size());
  std::uint32_t j =
      std::ranges::lower_bound(previous.id, frame.id[range.begin]) - previous.id.begin();
  for (std::uint32_t k = range.begin; k < range.end; ++k) {
    while (j < previous.size() && previous.id[j] < frame.id[k]) ++j;
    if (j < previous.size() && previous.id[j] == frame.id[k]) matches.push_back({k, j});
  }
  return matches;
}

template <class T>
void gather_rows(const ColumnInfo& info, const Column<T>& from,
                 std::span<const std::uint32_t> order, T* to) {
  const T* values = from.data();
  for (std::size_t k = 0; k < order.size(); ++k) to[k] = values[order[k]];
  if constexpr (std::is_same_v<T, float>) {
    for (std::size_t k = 0; k < order.size() && info.interpolation == Interpolation::kCyclic; ++k) {
      if (to[k] <= 0.0F || to[k] >= 1.0F) to[k] = to_phase(to[k]);
    }
  }
}

void gather_rows(const ColumnInfo& /*info*/, const VectorColumn& from,
                 std::span<const std::uint32_t> order, Vec3* to) {
  const std::array axes = {from[0].data(), from[1].data(),
                           from[2].empty() ? nullptr : from[2].data()};
  for (const std::uint32_t i : order)
    *to++ = {axes[0][i], axes[1][i], axes[2] != nullptr ? axes[2][i] : 0};
}

void gather_rows(const ColumnInfo& /*info*/, const StateColumn<Quat>& from,
                 std::span<const std::uint32_t> order, Quat* to) {
  const std::array parts = {from[0].data(), from[1].data(), from[2].data(), from[3].data()};
  for (const std::uint32_t i : order) *to++ = {parts[0][i], parts[1][i], parts[2][i], parts[3][i]};
}

template <class T>
void interpolate_column(const ColumnInfo& info, std::vector<T>& now, const std::vector<T>& then,
                        const auto& matches, const Interpolator& interpolator, Frame& frame) {
  if (info.interpolation == Interpolation::kNone || now.empty()) return;
  if constexpr (std::is_same_v<T, Vec3>) {
    if (info.interpolation == Interpolation::kPosition) {
      for (const auto [k, j] : matches) interpolator.move(frame, k, then[j]);
      return;
    }
    if (info.interpolation == Interpolation::kHeading) {
      for (const auto [k, j] : matches) {
        now[k] =
            to_vec3(MotionData::Law().next_heading(to_vec3d(now[k]), to_vec3d(frame.velocity[k])));
      }
      return;
    }
  }
  if (then.empty()) return;  // an edit has added the column since
  for (const auto [k, j] : matches) now[k] = interpolator(info.interpolation, now[k], then[j]);
}

}  // namespace

std::vector<Attribute> attributes_of(const Frame& frame, const Model& model, Visibility level) {
  std::vector<Attribute> attributes;
  for_each_column(
      [&]<class T>(const ColumnInfo& info, const std::vector<T>& column) {
        if constexpr (std::is_same_v<T, float>) {
          if (info.reaches(level) && info.exists(model))
            attributes.push_back({&info, info.name_in(model), column});
        }
      },
      frame);
  return attributes;
}

std::size_t frame_bytes_per_agent(const Model& model) {
  std::size_t bytes = 0;
  const Frame empty;
  for_each_column(
      [&]<class T>(const ColumnInfo& info, const std::vector<T>&) {
        if (info.reaches(Visibility::kFrames) && info.exists(model)) bytes += sizeof(T);
      },
      empty);
  return bytes;
}

void move_in_frame(Frame& frame, std::size_t i, const Vec3d& position, const MotionData& motion) {
  MotionData::Law law;
  const Vec3d wrapped =
      motion.boundary == Boundary::kWrap ? law.wrap(position, motion.box) : position;
  frame.position[i] = to_vec3(wrapped);
  if (frame.image.empty()) return;
  frame.image[i] =
      to_vec3(to_vec3d(frame.image[i]) + law.images_between(position, wrapped, motion.box));
}

void capture(const State& state, const Model& model, const ThreadPool& workers, Frame& frame) {
  const Column<std::uint32_t> order = id_order(state, workers);
  const std::vector<double> inputs = length_inputs_of(model);
  const bool has_same_inputs = std::exchange(frame.length_inputs, inputs) == inputs;
  const std::size_t known_lengths =
      has_same_inputs ? std::min(frame.length.size(), frame.size()) : 0;
  for_each_column(
      [&](const ColumnInfo& info, auto& to, const auto& from) {
        const bool exists = info.is_in_state() ? has_values(from) : info.exists(model);
        to.resize(exists && info.reaches(Visibility::kFrames) ? state.size() : 0);
      },
      frame, state);
  const MotionData motion(model);
  const Appearance appearance(model);
  workers.for_ranges(state.size(), kLightGrain, [&](IndexRange range) {
    for (std::size_t k = range.begin; k < range.end && !frame.length.empty(); ++k) {
      const std::uint32_t id = state.id[order[k]];
      const SpeciesId species = state.species[order[k]];
      if (k >= known_lengths || frame.id[k] != id || frame.species[k] != species)
        frame.length[k] = static_cast<float>(appearance.length(species, id));
    }
    for_each_column(
        [&](const ColumnInfo& info, auto& to, const auto& from) {
          if (!to.empty() && info.is_in_state())
            gather_rows(info, from, {&order[range.begin], range.size()}, &to[range.begin]);
        },
        frame, state);
    for (std::size_t k = range.begin; k < range.end && !frame.scale.empty(); ++k) {
      frame.scale[k] = scale_of(state, order[k], model, motion);
    }
    for (std::size_t k = range.begin; k < range.end && !frame.age.empty(); ++k) {
      frame.age[k] = static_cast<float>(state.age_in_steps(order[k]) * model.timing.step);
    }
  });
}

void interpolate(Frame& frame, const Frame& previous, double lag, const Model& model,
                 const ThreadPool& workers) {
  const Interpolator interpolator(model, lag);
  workers.for_each((frame.size() + kLightGrain - 1) / kLightGrain, 1, [&](std::size_t block) {
    const std::size_t first = block * kLightGrain;
    const auto matches =
        match_rows(frame, {first, std::min(first + kLightGrain, frame.size())}, previous);
    for_each_column(
        [&](const ColumnInfo& info, auto& now, const auto& then) {
          interpolate_column(info, now, then, matches, interpolator, frame);
        },
        frame, previous);
  });
}

const Frame& fetch(const Frame& frame, const AgentSubset& subset, const Model& model,
                   const ThreadPool& workers, Frame& fetched) {
  if (!frame.on_device.current) return frame;
  fetched.number = frame.number;
  fetched.time = frame.time;
  fetched.obstacles = frame.obstacles;
  fetched.targets = frame.targets;
  fetched.step_before = frame.step_before;
  capture(frame.on_device.current->fetch(subset), model, workers, fetched);
  if (frame.on_device.previous) {
    Frame previous;
    capture(frame.on_device.previous->fetch(subset), model, workers, previous);
    interpolate(fetched, previous, frame.on_device.lag, model, workers);
  }
  return fetched;
}

void fetch_in_place(Frame& frame, const Model& model, const ThreadPool& workers) {
  if (!frame.on_device.current) return;
  const Frame source = std::exchange(frame, {});
  fetch(source, {}, model, workers, frame);
}

}  // namespace shoal::core
