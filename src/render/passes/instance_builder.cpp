#include "render/passes/instance_builder.hpp"

#include <algorithm>
#include <bit>

#include "core/model/step/pose_data.hpp"
#include "gpu/backend/device_snapshot.hpp"

namespace shoal::render {
namespace {

using gpu::backend::AgentInputs;
using gpu::backend::Items;
using gpu::backend::Reals;
using gpu::backend::Words;
using ClipTable = visual::ClipBlend::ClipTable;

#include "render/shaders/build_instances.inl"

std::vector<SpeciesDrawParams> species_params(const RenderContext& context) {
  std::vector<SpeciesDrawParams> params;
  for (const Species& species : context.model.species) {
    const auto& material = context.assets.materials[params.size()];
    const BodyLength size = material.own_length ? BodyLength{*material.own_length} : species.length;
    params.push_back({material.clips, static_cast<float>(size.fixed),
                      static_cast<float>(size.per_radius), static_cast<float>(size.spread),
                      species.shrinks ? 1U : 0U, material.mesh < 0 ? 1U : 0U,
                      material.in_isosurface ? 1U : 0U});
  }
  return params;
}

gpu::backend::AgentInputs with_snapshot(gpu::backend::AgentInputs inputs,
                                        const std::shared_ptr<const Snapshot>& snapshot) {
  if (snapshot)
    inputs.columns = dynamic_cast<const gpu::backend::DeviceSnapshot&>(*snapshot).columns();
  return inputs;
}

}  // namespace

bool InstanceBuilder::can_read(const DeviceFrame& frame, const gpu::Device& device) {
  return frame.current &&
         &dynamic_cast<const gpu::backend::DeviceSnapshot&>(*frame.current).device() == &device;
}

DotRanges InstanceBuilder::build(const DeviceFrame& frame, double time, const ViewUniforms& view,
                                 DotThresholds thresholds, std::vector<AgentBatch>& batches) {
  const World& world = context_.model.world;
  const LookConfig& look = context_.assets.look;
  const std::size_t agents = frame.current->size();
  const gpu::backend::AgentInputs inputs =
      gpu::backend::put_agent_inputs(dispatcher_, context_.model, MotionData(context_.model));
  std::vector<float> box;
  gpu::backend::append_fields(box, MotionData(context_.model).box);
  std::vector<float> variation;
  gpu::backend::append_fields(variation, PoseData::variation_rng(context_.model));
  dispatcher_.commands().upload(range_starts_, std::vector<word>(3, agents));
  BuildInstancesArgs job{.current = with_snapshot(inputs, frame.current),
                         .previous = with_snapshot(inputs, frame.previous),
                         .box = dispatcher_.put(box),
                         .species = dispatcher_.put(species_params(context_)),
                         .variation = dispatcher_.put(variation),
                         .range_starts = range_starts_.address(),
                         .wraps = world.boundary == Boundary::kWrap ? 1U : 0U,
                         .color_attribute = look.colors_by_attribute()
                                                ? static_cast<word>(look.color_attribute)
                                                : gpu::backend::NONE,
                         .color_low = view.color_range.x,
                         .color_high = view.color_range.y,
                         .lag = static_cast<float>(frame.lag),
                         .time = static_cast<float>(time),
                         .focal = view.focal,
                         .quad_threshold = thresholds.quad,
                         .sphere_threshold = thresholds.sphere,
                         .eye = to_vec3(Vec3d(view.eye)),
                         .forward = to_vec3(Vec3d(view.forward))};
  job.items = sorter_.start(dispatcher_, job.current.columns.count, agents, 0,
                            std::bit_width(ISOSURFACE_KEY));
  dispatcher_.run({shader("build_instances.comp"), world.dimensions, 0, STAGE_SORT_KEYS}, job,
                  agents);
  gpu::backend::RadixSorter::sort(dispatcher_, {&sorter_, 1});
  job.items = sorter_.items().address();

  const std::vector<IndexRange> parts = gpu::backend::split_range(agents, AgentBatch::kMaxAgents);
  batches.resize(parts.size());
  for (std::size_t k = 0; k < parts.size(); ++k) {
    job.batch = dispatcher_.reserve(batches[k].agents, parts[k].size() * sizeof(AgentInstance));
    job.first_in_batch = parts[k].begin;
    const gpu::backend::Kernel kernel{shader("build_instances.comp"), world.dimensions, 0,
                                      STAGE_INSTANCES};
    dispatcher_.run(dispatcher_.prepare(kernel, job), parts[k]);
  }
  const std::span range_starts = dispatcher_.commands().download<word>(range_starts_, 3);
  dispatcher_.finish();

  const std::vector<IndexRange> drawn =
      gpu::backend::split_range(range_starts[2], AgentBatch::kMaxAgents);
  batches.resize(drawn.size());
  for (std::size_t k = 0; k < drawn.size(); ++k) batches[k].count = drawn[k].size();
  return {range_starts[0], range_starts[1]};
}

}  // namespace shoal::render
