#include "gpu/backend/index.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace shoal::core::vulkan {
namespace {

/// Cells are this many times shorter along a row than across it, which tightens the scanned ranges
/// at no cost.
constexpr double kSlices = 4;
/// Past this, floats lie half a cell apart.
constexpr double kFurthestCell = 0x1p22;
/// Enough keys that one row's search range cannot wrap onto itself.
constexpr std::size_t kLeastKeys = 128;

/// Divides space into cells. Across the rows they are at least `width` wide, and in a closed box
/// they are widened to fill it.
Grid cells_for(const World& world, double width, Point& folds) {
  Point scale;
  Point lowest;
  Point highest;
  Point period;
  Point side;
  for (int axis = 0; axis < world.dimensions; ++axis) {
    const double wanted = (axis == 0 ? kSlices : 1) / width;
    const bool wraps = world.boundary == Boundary::kWrap;
    if (world.boundary == Boundary::kOpen) {
      scale[axis] = wanted;
      lowest[axis] = -kFurthestCell;
      highest[axis] = kFurthestCell;
    } else if (wraps && world.size[axis] < 2.1 * width) {
      folds[axis] = world.size[axis];  // a neighbor could be in range in two images
    } else {
      const double cells = std::clamp(std::floor(wanted * world.size[axis]), 1.0, kFurthestCell);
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
void number_cells(Grid& grid, std::size_t agents) {
  const std::size_t keys = std::max(std::bit_ceil(2 * agents), kLeastKeys);
  const Point cells = to_point(grid.highest) - to_point(grid.lowest) + Point(1);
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

struct DeviceIndex::Builder {
  Dispatcher& dispatcher;
  Sorter& sorter;
  const IndexJob& job;
  int dimensions;
  std::size_t agents;

  void run(int stage, std::size_t invocations) const {
    dispatcher.run({shader("index.comp"), dimensions, 0, stage}, job, invocations);
  }
};

std::size_t DeviceIndex::bytes_per_agent(const IndexPlan& plan) {
  const std::size_t nodes = (QUADS_PER_BOX + QUADS_PER_LUMP) * kQuadBytes * 16 / 3 / LEAF_SIZE;
  return 2 * kQuadBytes + (plan.cell_width ? 4 * sizeof(word) : nodes);
}

void DeviceIndex::build(Dispatcher& dispatcher, Sorter& sorter, const World& world,
                        const IndexPlan& plan, Address tables, const Crowd& crowd) {
  most_ = crowd.most_of(plan.members);
  job_ = {.columns = crowd.columns,
          .index = {dispatcher.room(count_, sizeof(word)),
                    dispatcher.room(positions_, (most_ + 1) * kQuadBytes),
                    dispatcher.room(headings_, (most_ + 1) * kQuadBytes)},
          .members = tables + plan.members_table,
          .items = sorter.start(crowd.columns.count, crowd.most)};
  const Builder builder{dispatcher, sorter, job_, world.dimensions, crowd.most};
  if (plan.cell_width) {
    build_grid(builder, world, *plan.cell_width);
    return;
  }
  folds_ = world.boundary == Boundary::kWrap ? to_vec3(world.size) : Vec3();
  build_tree(builder, std::ranges::count(plan.members, 0) > 0);
}

void DeviceIndex::build_grid(const Builder& builder, const World& world, double width) {
  Dispatcher& dispatcher = builder.dispatcher;
  Point folds;
  job_.grid = cells_for(world, width, folds);
  folds_ = to_vec3(folds);
  number_cells(job_.grid, most_);
  job_.grid.starts = dispatcher.room(starts_, (job_.grid.keys + std::size_t{1}) * sizeof(word));
  job_.outsider = job_.grid.keys;

  dispatcher.time_as("cell keys");
  builder.run(INDEX_CELL_KEYS, builder.agents);
  dispatcher.time_as("sort");
  job_.items = builder.sorter.sort(0, std::bit_width(job_.outsider));
  dispatcher.time_as("cell ranges");
  builder.run(INDEX_STARTS, job_.grid.keys + std::size_t{1});
  dispatcher.time_as("gather");
  builder.run(INDEX_GATHER, builder.agents + 1);
}

void DeviceIndex::build_tree(const Builder& builder, bool has_outsiders) {
  Dispatcher& dispatcher = builder.dispatcher;
  const word top = (std::bit_width(std::max<word>(divide_up(most_, LEAF_SIZE), 1) - 1) + 1) / 2;
  const std::size_t nodes = (std::size_t{4} << (2 * top)) / 3;
  job_.tree = {dispatcher.room(boxes_, nodes * QUADS_PER_BOX * kQuadBytes),
               dispatcher.room(lumps_, nodes * QUADS_PER_LUMP * kQuadBytes)};
  job_.bounds = dispatcher.room(bounds_, BOUNDS_WORDS * sizeof(word));
  job_.outsider = 1U << CURVE_BITS;

  dispatcher.time_as("sort");
  dispatcher.commands().clear(bounds_, BOUNDS_WORDS * sizeof(word));
  if (most_ <= FEW_AGENTS) {
    builder.run(INDEX_CURVE_KEYS, builder.agents);
    if (has_outsiders) job_.items = builder.sorter.sort(CURVE_BITS, CURVE_BITS + 1);
  } else {
    builder.run(INDEX_BOUNDS, builder.agents);
    for (job_.level = 0; job_.level < static_cast<word>(builder.dimensions); ++job_.level) {
      builder.run(INDEX_CURVE_KEYS, builder.agents);
      job_.items = builder.sorter.sort(0, CURVE_BITS + 1);
    }
  }
  dispatcher.time_as("gather");
  builder.run(INDEX_GATHER, builder.agents + 1);
  dispatcher.time_as("tree");
  for (job_.level = 0; job_.level <= top; ++job_.level) {
    builder.run(INDEX_NODES, divide_up(most_, std::size_t{LEAF_SIZE} << (2 * job_.level)));
  }
}

}  // namespace shoal::core::vulkan
