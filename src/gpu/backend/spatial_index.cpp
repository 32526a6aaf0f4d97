#include "gpu/backend/spatial_index.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace shoal::gpu::backend {
namespace {

static_assert(MAX_GROUP_SIZE == 1U << (2 * (LEVELS_PER_DISPATCH - 1)));

/// Cells are this many times shorter along a row than across it, which tightens the scanned ranges
/// at no cost.
constexpr double kSlices = 8;
/// Past this, floats lie half a cell apart.
constexpr double kMaxCell = 0x1p22;
/// Enough keys that one row's search range cannot wrap onto itself.
constexpr std::size_t kMinKeys = 128;

/// Divides space into cells. Across the rows they are at least `width` wide, and in a closed box
/// they are widened to fill it.
Grid make_grid(const World& world, double width, Vec3d& wrap_sides) {
  Vec3d scale;
  Vec3d lowest;
  Vec3d highest;
  Vec3d period;
  Vec3d side;
  for (int axis = 0; axis < world.dimensions; ++axis) {
    const double wanted = (axis == 0 ? kSlices : 1) / width;
    const bool wraps = world.boundary == Boundary::kWrap;
    if (world.boundary == Boundary::kOpen) {
      scale[axis] = wanted;
      lowest[axis] = -kMaxCell;
      highest[axis] = kMaxCell;
    } else if (wraps && world.size[axis] < 2.1 * width) {
      wrap_sides[axis] = world.size[axis];  // a neighbor could be in range in two images
    } else {
      const double cells = std::clamp(std::floor(wanted * world.size[axis]), 1.0, kMaxCell);
      scale[axis] = cells / world.size[axis];
      highest[axis] = cells - 1;
      period[axis] = wraps ? cells : 0;
      side[axis] = wraps ? world.size[axis] : 0;
    }
  }
  return {.origin = to_vec3(world.low),
          .cells_per_meter = to_vec3(scale),
          .lowest = to_vec3(lowest),
          .highest = to_vec3(highest),
          .period = to_vec3(period),
          .side = to_vec3(side)};
}

/// Gives each cell its own key if there are few. Otherwise hashes the rows into a table sized by
/// the agent count, with strides from the R2 sequence (Roberts 2018).
void choose_cell_keys(Grid& grid, std::size_t agents) {
  const std::size_t keys = std::max(std::bit_ceil(2 * agents), kMinKeys);
  const Vec3d cells = to_vec3d(grid.highest) - to_vec3d(grid.lowest) + Vec3d(1);
  if (cells.x * cells.y * cells.z <= static_cast<double>(keys)) {
    grid.y_stride = static_cast<word>(cells.x);
    grid.z_stride = static_cast<word>(cells.x * cells.y);
    grid.keys = static_cast<word>(cells.x * cells.y * cells.z);
    grid.key_mask = NONE;
  } else {
    grid.y_stride = static_cast<word>(0.7548776662 * static_cast<double>(keys)) | 1U;
    grid.z_stride = static_cast<word>(0.5698402910 * static_cast<double>(keys)) | 1U;
    grid.keys = keys;
    grid.key_mask = keys - 1;
  }
}

}  // namespace

std::size_t SpatialIndex::bytes_per_agent(const IndexPlan& plan) {
  const std::size_t nodes = (QUADS_PER_BOX + QUADS_PER_MULTIPOLE) * kQuadBytes * 16 / 3 / LEAF_SIZE;
  return 2 * kQuadBytes + (plan.cell_width ? 4 * sizeof(word) : nodes);
}

void SpatialIndex::prepare(Dispatcher& dispatcher, RadixSorter& sorter, const World& world,
                           const IndexPlan& plan, Address tables, const StateView& view) {
  max_count_ = view.max_count_of(plan.members);
  job_ = {.columns = view.columns,
          .sorted = {dispatcher.reserve(count_, sizeof(word)),
                     dispatcher.reserve(positions_, (max_count_ + 1) * kQuadBytes),
                     dispatcher.reserve(headings_, (max_count_ + 1) * kQuadBytes)},
          .members = tables + plan.members_table};
  const IndexRange bits =
      plan.cell_width ? prepare_grid(dispatcher, world, *plan.cell_width)
                      : prepare_tree(dispatcher, world, std::ranges::count(plan.members, 0) > 0);
  job_.items = sorter.start(dispatcher, view.columns.count, view.max_count, bits.begin, bits.end);
}

IndexRange SpatialIndex::prepare_grid(Dispatcher& dispatcher, const World& world, double width) {
  Vec3d wrap_sides;
  job_.grid = make_grid(world, width, wrap_sides);
  wrap_sides_ = to_vec3(wrap_sides);
  choose_cell_keys(job_.grid, max_count_);
  job_.grid.starts = dispatcher.reserve(starts_, (job_.grid.keys + std::size_t{1}) * sizeof(word));
  job_.non_member_key = job_.grid.keys;
  return {0, static_cast<std::size_t>(std::bit_width(job_.non_member_key))};
}

word SpatialIndex::top_level() const {
  return (std::bit_width(std::max<word>(divide_up(max_count_, LEAF_SIZE), 1) - 1) + 1) / 2;
}

IndexRange SpatialIndex::prepare_tree(Dispatcher& dispatcher, const World& world,
                                      bool has_non_members) {
  wrap_sides_ = world.boundary == Boundary::kWrap ? to_vec3(world.size) : Vec3();
  const std::size_t nodes = (std::size_t{4} << (2 * top_level())) / 3;
  job_.tree = {dispatcher.reserve(boxes_, nodes * QUADS_PER_BOX * kQuadBytes),
               dispatcher.reserve(multipoles_, nodes * QUADS_PER_MULTIPOLE * kQuadBytes)};
  job_.is_tree = 1;
  job_.non_member_key = 1U << TREE_KEY_BITS;
  if (max_count_ <= MAX_UNSORTED) return {TREE_KEY_BITS, TREE_KEY_BITS + (has_non_members ? 1 : 0)};
  job_.is_sampled = 1;
  job_.member_sample = dispatcher.reserve_zeros(member_sample_, sizeof(MemberSample));
  job_.splitters = dispatcher.reserve(splitters_, (SPLITTERS + 1) * kQuadBytes);
  return {0, TREE_KEY_BITS + 1};
}

void SpatialIndex::build(Dispatcher& dispatcher, std::span<SpatialIndex> indexes,
                         std::span<RadixSorter> sorters, int dimensions, std::size_t agents) {
  const auto run = [&](std::string_view name, int stage, word group_size, std::size_t invocations,
                       const auto& takes_part) {
    std::vector<IndexJob> jobs;
    for (const SpatialIndex& index : indexes) {
      if (takes_part(index)) jobs.push_back(index.job_);
    }
    dispatcher.run_together({shader(name), dimensions, 0, stage, false, group_size}, jobs,
                            invocations);
  };
  const auto all = [](const SpatialIndex&) { return true; };
  const auto is_sampled = [](const SpatialIndex& index) { return index.job_.is_sampled != 0; };

  dispatcher.begin_timer("sort keys");
  run("index_keys.comp", KEYS_SAMPLE, 0, agents, is_sampled);
  run("index_keys.comp", KEYS_SPLITTERS, MAX_GROUP_SIZE, MAX_GROUP_SIZE, is_sampled);
  run("index_keys.comp", KEYS_WRITE, 0, agents, all);

  dispatcher.begin_timer("sort");
  RadixSorter::sort(dispatcher, sorters.first(indexes.size()));
  std::size_t most_keys = 0;
  std::size_t largest_tree = 0;
  for (std::size_t k = 0; k < indexes.size(); ++k) {
    IndexJob& job = indexes[k].job_;
    job.items = sorters[k].items().address();
    most_keys = std::max<std::size_t>(most_keys, job.grid.keys);
    if (job.is_tree != 0) largest_tree = std::max(largest_tree, indexes[k].max_count_);
  }
  dispatcher.begin_timer("gather");
  run("index_gather.comp", 0, 0, std::max(agents, most_keys) + 1, all);

  if (largest_tree > 0) dispatcher.begin_timer("tree");
  for (word level = 0; largest_tree > 0; level += LEVELS_PER_DISPATCH) {
    const std::size_t nodes = divide_up(largest_tree, std::size_t{LEAF_SIZE} << (2 * level));
    for (SpatialIndex& index : indexes) index.job_.level = level;
    run("tree_nodes.comp", 0, MAX_GROUP_SIZE, nodes,
        [](const SpatialIndex& index) { return index.job_.is_tree != 0; });
    if (nodes <= MAX_GROUP_SIZE) break;
  }
}

}  // namespace shoal::gpu::backend
