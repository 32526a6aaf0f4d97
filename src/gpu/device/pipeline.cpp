#include "gpu/device/pipeline.hpp"

#include "gpu/device/native.hpp"

namespace shoal::core::gpu {
namespace {

/// Shader modules and specialization constants, which must outlive pipeline creation.
class Stages {
 public:
  Stages(const Device& device, const Constants& constants) : device_(device.native().device) {
    for (std::uint32_t id = 0; id < constants.size(); ++id) entries_.push_back({id, 4 * id, 4});
    constants_.setMapEntries(entries_).setData<std::uint32_t>(constants);
  }

  void add(vk::ShaderStageFlagBits stage, Shader shader) {
    modules_.push_back(
        device_.createShaderModule({.codeSize = shader.size_bytes(), .pCode = shader.data()}));
    all.push_back({.stage = stage,
                   .module = *modules_.back(),
                   .pName = "main",
                   .pSpecializationInfo = &constants_});
  }

  std::vector<vk::PipelineShaderStageCreateInfo> all;

 private:
  const vk::raii::Device& device_;
  std::vector<vk::SpecializationMapEntry> entries_;
  vk::SpecializationInfo constants_;
  std::vector<vk::raii::ShaderModule> modules_;
};

struct VertexLayout {
  explicit VertexLayout(const std::vector<Stream>& streams) {
    using enum vk::Format;
    // The Vulkan format and the size in bytes of each `VertexFormat`.
    constexpr std::array<std::pair<vk::Format, std::uint32_t>, 6> kKinds = {
        {{eR32G32B32A32Sfloat, 16},
         {eR32G32B32Sfloat, 12},
         {eR32Sfloat, 4},
         {eR32Uint, 4},
         {eR16G16B16A16Snorm, 8},
         {eR8G8B8A8Unorm, 4}}};
    for (std::uint32_t binding = 0; binding < streams.size(); ++binding) {
      std::uint32_t offset = 0;
      for (const Attribute attribute : streams[binding].attributes) {
        const auto [format, size] = kKinds[static_cast<std::size_t>(attribute)];
        attributes.push_back(
            {static_cast<std::uint32_t>(attributes.size()), binding, format, offset});
        offset += size;
      }
      bindings.push_back({binding, offset,
                          streams[binding].is_per_instance ? vk::VertexInputRate::eInstance
                                                           : vk::VertexInputRate::eVertex});
    }
  }

  std::vector<vk::VertexInputBindingDescription> bindings;
  std::vector<vk::VertexInputAttributeDescription> attributes;
};

vk::PipelineColorBlendAttachmentState blending_of(const Drawing& drawing) {
  using enum vk::ColorComponentFlagBits;
  return {.blendEnable = drawing.blends ? VK_TRUE : VK_FALSE,
          .srcColorBlendFactor = vk::BlendFactor::eOne,
          .dstColorBlendFactor = vk::BlendFactor::eOneMinusSrcAlpha,
          .srcAlphaBlendFactor = vk::BlendFactor::eOne,
          .dstAlphaBlendFactor = vk::BlendFactor::eOneMinusSrcAlpha,
          .colorWriteMask = eR | eG | eB | eA};
}

}  // namespace

Pipeline::Pipeline(const Device& device, const Drawing& drawing) {
  const std::uint32_t colors = drawing.fragment.empty() ? 0 : 1;
  Stages stages(device, drawing.constants);
  stages.add(vk::ShaderStageFlagBits::eVertex, drawing.vertex);
  if (colors > 0) stages.add(vk::ShaderStageFlagBits::eFragment, drawing.fragment);

  const VertexLayout layout(drawing.streams);
  const auto input = vk::PipelineVertexInputStateCreateInfo()
                         .setVertexBindingDescriptions(layout.bindings)
                         .setVertexAttributeDescriptions(layout.attributes);
  using enum vk::PrimitiveTopology;
  constexpr std::array kTopologies = {eTriangleList, eTriangleStrip, eLineStrip, ePointList};
  const vk::PipelineInputAssemblyStateCreateInfo assembly{
      .topology = kTopologies[static_cast<std::size_t>(drawing.topology)],
      .primitiveRestartEnable = drawing.topology == Topology::kLineStrips ? VK_TRUE : VK_FALSE};
  const vk::PipelineViewportStateCreateInfo viewport{.viewportCount = 1, .scissorCount = 1};
  const vk::PipelineRasterizationStateCreateInfo raster{.lineWidth = drawing.line_width};
  const vk::PipelineMultisampleStateCreateInfo samples{
      .rasterizationSamples = static_cast<vk::SampleCountFlagBits>(drawing.samples)};
  const vk::PipelineDepthStencilStateCreateInfo depth{
      .depthTestEnable = drawing.depth != Depth::kIgnore ? VK_TRUE : VK_FALSE,
      .depthWriteEnable = drawing.depth == Depth::kWrite ? VK_TRUE : VK_FALSE,
      .depthCompareOp = vk::CompareOp::eGreaterOrEqual};
  const vk::PipelineColorBlendAttachmentState blending = blending_of(drawing);
  const vk::PipelineColorBlendStateCreateInfo blend{.attachmentCount = colors,
                                                    .pAttachments = &blending};
  const std::array states = {vk::DynamicState::eViewport, vk::DynamicState::eScissor,
                             vk::DynamicState::eCullMode, vk::DynamicState::eFrontFace};
  const auto dynamic = vk::PipelineDynamicStateCreateInfo().setDynamicStates(states);
  const vk::Format color = to_native(Format::kColor);
  const vk::PipelineRenderingCreateInfo targets{.colorAttachmentCount = colors,
                                                .pColorAttachmentFormats = &color,
                                                .depthAttachmentFormat = to_native(Format::kDepth)};
  native_ = std::make_shared<Native>(Native{device.native().device.createGraphicsPipeline(
      nullptr, {.pNext = &targets,
                .stageCount = static_cast<std::uint32_t>(stages.all.size()),
                .pStages = stages.all.data(),
                .pVertexInputState = &input,
                .pInputAssemblyState = &assembly,
                .pViewportState = &viewport,
                .pRasterizationState = &raster,
                .pMultisampleState = &samples,
                .pDepthStencilState = &depth,
                .pColorBlendState = &blend,
                .pDynamicState = &dynamic,
                .layout = *device.native().layout})});
}

Pipeline::Pipeline(const Device& device, Shader compute, const Constants& constants) {
  Stages stages(device, constants);
  stages.add(vk::ShaderStageFlagBits::eCompute, compute);
  native_ = std::make_shared<Native>(Native{device.native().device.createComputePipeline(
      nullptr, {.stage = stages.all[0], .layout = *device.native().layout})});
}

Pipeline Pipeline::shared(const Device& device, Shader compute, const Constants& constants) {
  const std::scoped_lock lock(device.native().kernels_mutex);
  Pipeline& kernel = device.native().kernels[{compute.data(), constants}];
  if (!kernel) kernel = attempt(device, [&] { return Pipeline(device, compute, constants); });
  return kernel;
}

}  // namespace shoal::core::gpu
