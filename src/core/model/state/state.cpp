#include "core/model/state/state.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/base/hash.hpp"

namespace shoal::core {

void VectorColumn::resize(std::size_t size, int dimensions) {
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

void append(State& state, const State& born) {
  state.next_id = std::max(state.next_id, born.next_id);
  for_each_array(
      [](const ArrayInfo&, auto& column, const auto& more) {
        column.resize(column.size() + more.size());
        std::ranges::copy(more, column.end() - more.size());
      },
      state, born);
}

State subset_of(const State& state, std::span<const std::uint32_t> indices) {
  State subset(state.dimensions, 0);
  subset.step = state.step;
  subset.next_id = state.next_id;
  for_each_array(
      [&](const ArrayInfo&, const auto& from, auto& to) {
        to.resize(from.empty() ? 0 : indices.size());
        for (std::size_t k = 0; k < to.size(); ++k) to[k] = from[indices[k]];
      },
      state, subset);
  return subset;
}

std::vector<SpeciesId> erase(State& state, std::span<const std::uint32_t> ids) {
  if (ids.empty()) return {};
  // A filter on the low bits of the id skips the binary search for nearly all surviving agents.
  std::vector<std::uint8_t> maybe_removed(
      std::bit_ceil(std::min(128 * ids.size(), 4 * state.size())));
  const std::size_t low_bits = maybe_removed.size() - 1;
  for (const std::uint32_t id : ids) maybe_removed[id & low_bits] = 1;
  std::vector<std::size_t> holes;
  const std::uint32_t* all = state.id.data();
  for (std::size_t i = state.size(); i-- > 0;) {
    if (maybe_removed[all[i] & low_bits] != 0 && std::ranges::binary_search(ids, all[i]))
      holes.push_back(i);
  }
  std::vector<SpeciesId> species(holes.size());
  std::ranges::transform(holes, species.begin(), [&](std::size_t i) { return state.species[i]; });
  for_each_array(
      [&](const ArrayInfo&, auto& column) {
        if (column.empty()) return;
        std::size_t size = column.size();
        for (const std::size_t hole : holes) column[hole] = column[--size];
        column.resize(size);
      },
      state);
  return species;
}

std::string ArrayInfo::stored_as() const {
  std::string name(column.stored_as);
  return components == 1 ? name : name + "xyzw"[component];
}

void resize_columns(State& state, const Model& model, std::size_t size) {
  state.dimensions = model.world.dimensions;
  for_each_array(
      [&](const ArrayInfo& info, auto& array) {
        if (info.is_used_in(state.dimensions) && info.column.exists(model)) {
          array.resize(size);
        } else {
          array = {};
        }
      },
      state);
}

bool have_same_columns(const Model& a, const Model& b) {
  bool are_same = a.attribute_names() == b.attribute_names();
  for_each_column(
      [&](const ColumnInfo& info) { are_same = are_same && info.exists(a) == info.exists(b); });
  return are_same;
}

std::size_t bytes_per_agent(const Model& model) {
  std::size_t bytes = 0;
  const State empty;
  for_each_array(
      [&]<class T>(const ArrayInfo& info, const Column<T>&) {
        if (info.is_used_in(model.world.dimensions) && info.column.exists(model))
          bytes += sizeof(T);
      },
      empty);
  return bytes;
}

std::vector<std::size_t> count_by_species(const State& state, std::size_t species_count) {
  std::vector<std::size_t> counts(species_count);
  for (const SpeciesId species : state.species) ++counts[species];
  return counts;
}

Column<std::uint32_t> id_order(const State& state, const ThreadPool& workers) {
  Column<std::uint32_t> order(state.size());
  std::uint32_t lowest = UINT32_MAX;
  std::uint32_t highest = 0;
  for (const std::uint32_t id : state.id) {
    lowest = std::min(lowest, id);
    highest = std::max(highest, id);
  }
  const std::size_t range = state.size() == 0 ? 0 : std::size_t{highest - lowest} + 1;
  const auto scatter_by = [&](const auto& rank) {
    workers.for_each(state.size(), kLightGrain, [&](std::size_t i) {
      order[rank(state.id[i] - lowest)] = static_cast<std::uint32_t>(i);
    });
  };

  if (range == state.size()) {  // ids are unique, so these have no gaps
    scatter_by([](std::uint32_t k) { return k; });
  } else if (range / 64 <= state.size()) {
    // An id's rank is the number of bits that are set before its own.
    std::vector<std::uint64_t> present(range / 64 + 1);
    for (const std::uint32_t id : state.id) {
      present[(id - lowest) / 64] |= std::uint64_t{1} << ((id - lowest) % 64);
    }
    std::vector<std::uint32_t> before(present.size());
    std::transform_exclusive_scan(present.begin(), present.end(), before.begin(), 0U, std::plus<>(),
                                  [](std::uint64_t bits) { return std::popcount(bits); });
    scatter_by([&](std::uint32_t k) {
      return before[k / 64] + std::popcount(present[k / 64] & ((std::uint64_t{1} << (k % 64)) - 1));
    });
  } else {
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::uint32_t i) { return state.id[i]; });
  }
  return order;
}

std::uint64_t state_hash(const State& state, const ThreadPool& workers) {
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
  for (const Column<float>& attribute : state.attributes) {
    std::vector<float> values(attribute.size());
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = attribute[order[k]];
    if (!values.empty()) hasher.add(values.data(), values.size() * sizeof(float));
  }
  return hasher.value();
}

}  // namespace shoal::core
