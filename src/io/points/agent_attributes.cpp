#include "io/points/agent_attributes.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/error.hpp"
#include "core/model/spawning/spawn.hpp"
#include "core/model/state/frame.hpp"

namespace shoal::io {
namespace {

constexpr std::array<std::string_view, 4> kQuaternionNames = {"qx", "qy", "qz", "qw"};

const std::vector<float>* find_attribute(const AgentRows& table, std::string_view name) {
  const auto found = table.attributes.find(name);
  return found == table.attributes.end() ? nullptr : &found->second;
}

void apply_orientations(const AgentRows& table, const Affine& rotation, State& state) {
  std::array<const std::vector<float>*, 4> parts{};
  std::ranges::transform(kQuaternionNames, parts.begin(),
                         [&](std::string_view name) { return find_attribute(table, name); });
  const auto missing = std::ranges::count(parts, nullptr);
  if (missing == 4) return;
  if (missing > 0) refuse(table.source, "has only some of qx, qy, qz and qw; give all or none");

  for (std::size_t i = 0; i < state.size(); ++i) {
    const auto part = [&](int k) { return double{(*parts[k])[table.rows[i].index]}; };
    Quaternion turn{rotation.transform_vector({part(0), part(1), part(2)}), part(3)};
    const double size = dot(turn.axis, turn.axis) + turn.w * turn.w;
    if (size < 1e-12) {
      refuse(table.origin(table.rows[i]), "this orientation is all zeros; use a unit quaternion");
    }
    // One that Shoal wrote must keep its bits.
    if (std::abs(size - 1) > 1e-4) turn = turn.normalized();
    for (int k = 0; k < 4; ++k) {
      state.orientation[k][i] = static_cast<float>(k < 3 ? turn.axis[k] : turn.w) + 0.0F;
    }
    // A resting agent heads where it faces.
    Vec3d forward = turn.rotate({0, 0, 1});
    if (state.dimensions == 2) forward.z = 0;
    if (length(state.velocity.get(i)) == 0 && length(forward) > 0.1 && !state.heading.empty()) {
      state.heading.set(i, (1 / length(forward)) * forward);
    }
  }
}

/// A file with no ages may still tell them, by how far its agents have shrunk.
void apply_ages(const AgentRows& table, const Model& model, State& state) {
  const std::vector<float>* ages = find_attribute(table, "age");
  const std::vector<float>* scales = find_attribute(table, "scale");
  if (ages == nullptr && scales == nullptr) return;
  const MotionData motion(model);
  for (std::size_t i = 0; i < state.size(); ++i) {
    const AgentRow& row = table.rows[i];
    double age = 0;
    if (ages != nullptr) {
      age = (*ages)[row.index];
    } else if (model.species[row.species].shrinks) {
      age = std::clamp(1.0 - (*scales)[row.index], 0.0, 1.0) *
            motion.agent_params(row.species, row.id).lifespan;
    }
    if (age < 0) refuse(table.origin(row), "\"age\" cannot be {:g}; use 0 or more seconds", age);
    const auto steps =
        static_cast<std::int64_t>(std::min<double>(std::round(age / model.timing.step), INT32_MAX));
    state.birth[i] = static_cast<std::uint32_t>(state.step - steps);
  }
}

}  // namespace

std::vector<std::string> readable_attributes(const Model& model) {
  std::vector<std::string> names;
  if (model.needs_pose()) names.assign(kQuaternionNames.begin(), kQuaternionNames.end());
  for (const Attribute& attribute : attributes_of({}, model, Visibility::kTables)) {
    names.emplace_back(attribute.name);
  }
  return names;
}

void apply_attributes(const AgentRows& table, const Affine& rotation, const Model& model,
                      State& state) {
  if (!table.images.empty() && model.world.counts_images) {
    state.image.resize(state.size(), state.dimensions);
    for (std::size_t i = 0; i < state.size(); ++i)
      state.image.set(i, rotation.transform_vector(table.images[table.rows[i].index]));
  }
  if (table.attributes.empty()) return;
  fit_columns(state, model);  // for those that the table lacks
  apply_orientations(table, rotation, state);
  apply_ages(table, model, state);
  for_each_column(
      [&]<class T>(const ColumnInfo& info, T& column) {
        if constexpr (std::is_same_v<T, Column<float>>) {
          const std::vector<float>* values =
              column.empty() ? nullptr : find_attribute(table, info.name_in(model));
          for (std::size_t i = 0; i < column.size() && values != nullptr; ++i) {
            const float value = (*values)[table.rows[i].index];
            column[i] =
                info.interpolation == Interpolation::kCyclic ? value - std::floor(value) : value;
          }
        }
      },
      state);
}

}  // namespace shoal::io
