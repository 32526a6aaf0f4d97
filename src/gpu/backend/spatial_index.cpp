#include "gpu/backend/spatial_index.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace shoal::gpu::backend {
namespace {

/// Cells are this many times shorter along a row than across it, which tightens the scanned ranges
/// at no cost.
constexpr double kSlices = 4;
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

struct SpatialIndex::Builder {
  Dispatcher& dispatcher;
  RadixSorter& sorter;
  const IndexJob& job;
  int dimensions;
  std::size_t agents;

  void run(int stage, std::size_t invocations) const {
    dispatcher.run({shader("build_index.comp"), dimensions, 0, stage}, job, invocations);
  }
};

std::size_t SpatialIndex::bytes_per_agent(const IndexPlan& plan) {
  const std::size_t nodes = (QUADS_PER_BOX + QUADS_PER_MULTIPOLE) * kQuadBytes * 16 / 3 / LEAF_SIZE;
  return 2 * kQuadBytes + (plan.cell_width ? 4 * sizeof(word) : nodes);
}

void SpatialIndex::build(Dispatcher& dispatcher, RadixSorter& sorter, const World& world,
                         const IndexPlan& plan, Address tables, const StateView& view) {
  max_count_ = view.max_count_of(plan.members);
  job_ = {.columns = view.columns,
          .sorted = {dispatcher.reserve(count_, sizeof(word)),
                     dispatcher.reserve(positions_, (max_count_ + 1) * kQuadBytes),
                     dispatcher.reserve(headings_, (max_count_ + 1) * kQuadBytes)},
          .members = tables + plan.members_table,
          .items = sorter.start(view.columns.count, view.max_count)};
  const Builder builder{dispatcher, sorter, job_, world.dimensions, view.max_count};
  if (plan.cell_width) {
    build_grid(builder, world, *plan.cell_width);
    return;
  }
  wrap_sides_ = world.boundary == Boundary::kWrap ? to_vec3(world.size) : Vec3();
  build_tree(builder, std::ranges::count(plan.members, 0) > 0);
}

void SpatialIndex::build_grid(const Builder& builder, const World& world, double width) {
  Dispatcher& dispatcher = builder.dispatcher;
  Vec3d wrap_sides;
  job_.grid = make_grid(world, width, wrap_sides);
  wrap_sides_ = to_vec3(wrap_sides);
  choose_cell_keys(job_.grid, max_count_);
  job_.grid.starts = dispatcher.reserve(starts_, (job_.grid.keys + std::size_t{1}) * sizeof(word));
  job_.non_member_key = job_.grid.keys;

  dispatcher.begin_timer("cell keys");
  builder.run(INDEX_CELL_KEYS, builder.agents);
  dispatcher.begin_timer("sort");
  job_.items = builder.sorter.sort(0, std::bit_width(job_.non_member_key));
  dispatcher.begin_timer("cell ranges");
  builder.run(INDEX_STARTS, job_.grid.keys + std::size_t{1});
  dispatcher.begin_timer("gather");
  builder.run(INDEX_GATHER, builder.agents + 1);
}

void SpatialIndex::build_tree(const Builder& builder, bool has_non_members) {
  Dispatcher& dispatcher = builder.dispatcher;
  const word top =
      (std::bit_width(std::max<word>(divide_up(max_count_, LEAF_SIZE), 1) - 1) + 1) / 2;
  const std::size_t nodes = (std::size_t{4} << (2 * top)) / 3;
  job_.tree = {dispatcher.reserve(boxes_, nodes * QUADS_PER_BOX * kQuadBytes),
               dispatcher.reserve(multipoles_, nodes * QUADS_PER_MULTIPOLE * kQuadBytes)};
  job_.bounds = dispatcher.reserve(bounds_, BOUNDS_WORDS * sizeof(word));
  job_.non_member_key = 1U << HILBERT_BITS;

  dispatcher.begin_timer("sort");
  dispatcher.commands().clear(bounds_, BOUNDS_WORDS * sizeof(word));
  if (max_count_ <= MAX_UNSORTED) {
    builder.run(INDEX_HILBERT_KEYS, builder.agents);
    if (has_non_members) job_.items = builder.sorter.sort(HILBERT_BITS, HILBERT_BITS + 1);
  } else {
    builder.run(INDEX_BOUNDS, builder.agents);
    for (job_.level = 0; job_.level < static_cast<word>(builder.dimensions); ++job_.level) {
      builder.run(INDEX_HILBERT_KEYS, builder.agents);
      job_.items = builder.sorter.sort(0, HILBERT_BITS + 1);
    }
  }
  dispatcher.begin_timer("gather");
  builder.run(INDEX_GATHER, builder.agents + 1);
  dispatcher.begin_timer("tree");
  for (job_.level = 0; job_.level <= top; ++job_.level) {
    builder.run(INDEX_NODES, divide_up(max_count_, std::size_t{LEAF_SIZE} << (2 * job_.level)));
  }
}

}  // namespace shoal::gpu::backend
