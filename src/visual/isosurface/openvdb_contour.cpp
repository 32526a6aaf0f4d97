// OpenVDB is slow to compile, so it stays in this file.
#define IMATH_HALF_NO_LOOKUP_TABLE  // or its unused readers of half floats would need Imath linked
#include <openvdb/tools/VolumeToMesh.h>
#include <tbb/task_arena.h>

#include <memory>

#include "visual/isosurface/contour.hpp"

namespace shoal::core::skin {
namespace {

using Leaf = openvdb::FloatTree::LeafNodeType;
static_assert(Leaf::DIM == kBlockSide);
static_assert(openvdb::FloatTree::RootNodeType::ChildNodeType::DIM == kRegionSide);

/// OpenVDB looks for the surface only along the edges of active samples.
void activate_inside(Leaf& leaf) {
  const float* sample = leaf.buffer().data();
  for (openvdb::Index index = 0; index < Leaf::NodeMaskType::WORD_COUNT; ++index) {
    std::uint64_t word = 0;
    for (unsigned bit = 0; bit < 64; ++bit) word |= std::uint64_t{*sample++ < 0} << bit;
    leaf.getValueMask().getWord<std::uint64_t>(index) = word;
  }
}

}  // namespace

bool can_contour() { return true; }

Contour contour(std::span<const Cell> blocks,
                const std::function<void(std::size_t, Samples)>& sample, const Workers& workers) {
  std::vector<std::unique_ptr<Leaf>> leaves(blocks.size());
  workers.for_each(blocks.size(), 16, [&](std::size_t k) {
    leaves[k] = std::make_unique<Leaf>(openvdb::Coord(blocks[k].data()));
    sample(k, Samples(leaves[k]->buffer().data(), Leaf::SIZE));
    activate_inside(*leaves[k]);
  });

  std::vector<openvdb::Vec3s> points;
  std::vector<openvdb::Vec4I> quads;
  // OpenVDB runs loops of its own, which would take every core.
  tbb::task_arena(workers.threads()).execute([&] {
    openvdb::FloatGrid grid(kFarOutside);
    grid.setGridClass(openvdb::GRID_LEVEL_SET);
    for (std::unique_ptr<Leaf>& leaf : leaves) grid.tree().addLeaf(leaf.release());
    openvdb::tools::volumeToMesh(grid, points, quads);
  });

  Contour result;
  result.points.reserve(points.size());
  for (const openvdb::Vec3s& p : points) result.points.push_back({p.x(), p.y(), p.z()});
  result.quads.reserve(quads.size());
  for (const openvdb::Vec4I& q : quads) result.quads.push_back({q[3], q[2], q[1], q[0]});
  return result;
}

}  // namespace shoal::core::skin
