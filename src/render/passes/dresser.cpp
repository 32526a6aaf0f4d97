#include "render/passes/dresser.hpp"

#include <algorithm>
#include <bit>

#include "gpu/backend/snapshot.hpp"

namespace shoal::core::render {
namespace {

using vulkan::Cast;
using vulkan::Items;
using vulkan::Reals;
using vulkan::Words;

#include "render/shaders/dress.inl"

std::vector<Outfit> outfits_of(const Studio& studio) {
  std::vector<Outfit> outfits;
  for (const Species& species : studio.model.species) {
    const auto& costume = studio.scenery.costumes[outfits.size()];
    outfits.push_back({static_cast<float>(species.length), species.shrinks ? 1U : 0U,
                       costume.figure < 0 ? 1U : 0U, costume.is_meshed ? 1U : 0U});
  }
  return outfits;
}

Cast cast_of(Cast cast, const std::shared_ptr<const Snapshot>& snapshot) {
  if (snapshot) cast.columns = dynamic_cast<const vulkan::DeviceSnapshot&>(*snapshot).columns();
  return cast;
}

}  // namespace

FirstDots Dresser::dress(const HeldAgents& held, const View& view, DotWidths widths,
                         std::vector<Batch>& batches) {
  const World& world = studio_.model.world;
  const std::size_t agents = held.later->size();
  const Cast cast = vulkan::put_cast(dispatcher_, studio_.model);
  std::vector<float> box;
  vulkan::append_fields(box, MotionData(studio_.model).box);
  dispatcher_.commands().upload(firsts_, std::vector<word>(3, agents));
  DressJob job{.later = cast_of(cast, held.later),
               .earlier = cast_of(cast, held.earlier),
               .box = dispatcher_.put(box),
               .outfits = dispatcher_.put(outfits_of(studio_)),
               .firsts = firsts_.address(),
               .wraps = world.boundary == Boundary::kWrap ? 1U : 0U,
               .lag = static_cast<float>(held.lag),
               .focal = view.focal,
               .least_quad = widths.quad,
               .least_ball = widths.ball,
               .eye = to_vec3(Point(view.eye)),
               .forward = to_vec3(Point(view.forward))};
  job.items = sorter_.start(job.later.columns.count, agents);
  dispatcher_.run({shader("dress.comp"), world.dimensions, 0, DRESS_RANKS}, job, agents);
  job.items = sorter_.sort(0, std::bit_width(MESHED_RANK));

  const std::vector<Span> parts = vulkan::parts_of(agents, Batch::kMostAgents);
  batches.resize(parts.size());
  for (std::size_t k = 0; k < parts.size(); ++k) {
    job.batch = dispatcher_.room(batches[k].agents, parts[k].size() * sizeof(Agent));
    job.first_in_batch = parts[k].begin;
    const vulkan::Kernel kernel{shader("dress.comp"), world.dimensions, 0, DRESS_AGENTS};
    dispatcher_.run(dispatcher_.prepare(kernel, job), parts[k]);
  }
  const std::span firsts = dispatcher_.commands().download<word>(firsts_, 3);
  dispatcher_.finish();

  const std::vector<Span> drawn = vulkan::parts_of(firsts[2], Batch::kMostAgents);
  batches.resize(drawn.size());
  for (std::size_t k = 0; k < drawn.size(); ++k) batches[k].count = drawn[k].size();
  return {firsts[0], firsts[1]};
}

}  // namespace shoal::core::render
