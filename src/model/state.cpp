#include "model/state.hpp"

#include <algorithm>
#include <numeric>

#include "base/hash.hpp"

namespace shoal::core {

void Vectors::resize(std::size_t size, int dimensions) {
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < dimensions) {
      axes[axis].resize(size);
    } else {
      axes[axis] = {};
    }
  }
}

State::State(int world_dimensions, std::size_t size)
    : dimensions(world_dimensions), id(size), species(size) {
  position.resize(size, dimensions);
  velocity.resize(size, dimensions);
}

std::size_t bytes_per_agent(const Model& model) {
  const std::size_t vectors =
      2 + (model.needs_heading() ? 1 : 0) + (model.needs_smoothing() ? 1 : 0);
  return sizeof(std::uint32_t) + sizeof(SpeciesId) +
         vectors * model.world.dimensions * sizeof(float);
}

std::vector<std::size_t> census(const State& state, std::size_t species_count) {
  std::vector<std::size_t> counts(species_count);
  for (const SpeciesId species : state.species) ++counts[species];
  return counts;
}

Column<std::uint32_t> id_order(const State& state, const Workers& workers) {
  Column<std::uint32_t> order(state.size());
  std::uint32_t highest = 0;
  for (const std::uint32_t id : state.id) highest = std::max(highest, id);

  if (highest < state.size()) {  // ids are unique, so these have no gaps
    workers.for_each(state.size(), kLightGrain,
                     [&](std::size_t i) { order[state.id[i]] = static_cast<std::uint32_t>(i); });
  } else {
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::uint32_t i) { return state.id[i]; });
  }
  return order;
}

std::uint64_t state_hash(const State& state, const Workers& workers) {
  struct Record {
    std::uint32_t id;
    std::uint32_t species;
    std::array<float, 3> position;
    std::array<float, 3> velocity;
  };
  constexpr std::size_t kBatch = 16 * kLightGrain;

  const Column<std::uint32_t> order = id_order(state, workers);
  Hasher hasher;
  std::vector<Record> records;
  for (std::size_t first = 0; first < state.size(); first += kBatch) {
    records.assign(std::min(kBatch, state.size() - first), Record{});
    workers.for_each(records.size(), kLightGrain, [&](std::size_t k) {
      const std::uint32_t i = order[first + k];
      records[k].id = state.id[i];
      records[k].species = state.species[i];
      for (int axis = 0; axis < state.dimensions; ++axis) {
        records[k].position[axis] = state.position[axis][i];
        records[k].velocity[axis] = state.velocity[axis][i];
      }
    });
    hasher.add(records.data(), records.size() * sizeof(Record));
  }
  return hasher.value();
}

}  // namespace shoal::core
