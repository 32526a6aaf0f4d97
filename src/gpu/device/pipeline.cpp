#include "gpu/device/pipeline.hpp"

#include "gpu/device/native.hpp"

namespace shoal::gpu {
namespace {

/// Shader modules and specialization constants, which must outlive pipeline creation.
class ShaderStages {
 public:
  ShaderStages(const Device& device, const SpecConstants& constants)
      : device_(device.native().device) {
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
  explicit VertexLayout(const std::vector<VertexStream>& streams) {
    using enum vk::Format;
    // The Vulkan format and the size in bytes of each `VertexFormat`.
    constexpr std::array<std::pair<vk::Format, std::uint32_t>, 6> kAttributeFormats = {
        {{eR32G32B32A32Sfloat, 16},
         {eR32G32B32Sfloat, 12},
         {eR32Sfloat, 4},
         {eR32Uint, 4},
         {eR16G16B16A16Snorm, 8},
         {eR8G8B8A8Unorm, 4}}};
    for (std::uint32_t binding = 0; binding < streams.size(); ++binding) {
      std::uint32_t offset = 0;
      for (const VertexFormat attribute : streams[binding].attributes) {
        const auto [format, size] = kAttributeFormats[static_cast<std::size_t>(attribute)];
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

vk::PipelineColorBlendAttachmentState blend_state(const GraphicsPipelineDesc& desc) {
  using enum vk::ColorComponentFlagBits;
  return {.blendEnable = desc.blends ? VK_TRUE : VK_FALSE,
          .srcColorBlendFactor = vk::BlendFactor::eOne,
          .dstColorBlendFactor = vk::BlendFactor::eOneMinusSrcAlpha,
          .srcAlphaBlendFactor = vk::BlendFactor::eOne,
          .dstAlphaBlendFactor = vk::BlendFactor::eOneMinusSrcAlpha,
          .colorWriteMask = eR | eG | eB | eA};
}

}  // namespace

Pipeline::Pipeline(const Device& device, const GraphicsPipelineDesc& desc) {
  const std::uint32_t colors = desc.fragment.empty() ? 0 : (desc.writes_data ? 2 : 1);
  ShaderStages stages(device, desc.constants);
  stages.add(vk::ShaderStageFlagBits::eVertex, desc.vertex);
  if (colors > 0) stages.add(vk::ShaderStageFlagBits::eFragment, desc.fragment);

  const VertexLayout layout(desc.streams);
  const auto input = vk::PipelineVertexInputStateCreateInfo()
                         .setVertexBindingDescriptions(layout.bindings)
                         .setVertexAttributeDescriptions(layout.attributes);
  using enum vk::PrimitiveTopology;
  constexpr std::array kTopologies = {eTriangleList, eTriangleStrip, eLineStrip, ePointList};
  const vk::PipelineInputAssemblyStateCreateInfo assembly{
      .topology = kTopologies[static_cast<std::size_t>(desc.topology)],
      .primitiveRestartEnable = desc.topology == Topology::kLineStrips ? VK_TRUE : VK_FALSE};
  const vk::PipelineViewportStateCreateInfo viewport{.viewportCount = 1, .scissorCount = 1};
  const vk::PipelineRasterizationStateCreateInfo raster{.lineWidth = desc.line_width};
  const vk::PipelineMultisampleStateCreateInfo samples{
      .rasterizationSamples = static_cast<vk::SampleCountFlagBits>(desc.samples)};
  const vk::PipelineDepthStencilStateCreateInfo depth{
      .depthTestEnable = desc.depth != DepthMode::kIgnore ? VK_TRUE : VK_FALSE,
      .depthWriteEnable = desc.depth == DepthMode::kWrite ? VK_TRUE : VK_FALSE,
      .depthCompareOp = vk::CompareOp::eGreaterOrEqual};
  const std::array blending = {blend_state(desc), blend_state(desc)};
  const vk::PipelineColorBlendStateCreateInfo blend{.attachmentCount = colors,
                                                    .pAttachments = blending.data()};
  const std::array states = {vk::DynamicState::eViewport, vk::DynamicState::eScissor,
                             vk::DynamicState::eCullMode, vk::DynamicState::eFrontFace};
  const auto dynamic = vk::PipelineDynamicStateCreateInfo().setDynamicStates(states);
  const std::array formats = {to_native(device, Format::kRgba8Srgb),
                              to_native(device, Format::kRgba16Float)};
  const vk::PipelineRenderingCreateInfo targets{
      .colorAttachmentCount = colors,
      .pColorAttachmentFormats = formats.data(),
      .depthAttachmentFormat = to_native(device, Format::kDepth)};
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

Pipeline::Pipeline(const Device& device, Shader compute, const SpecConstants& constants) {
  ShaderStages stages(device, constants);
  stages.add(vk::ShaderStageFlagBits::eCompute, compute);
  native_ = std::make_shared<Native>(Native{device.native().device.createComputePipeline(
      nullptr, {.stage = stages.all[0], .layout = *device.native().layout})});
}

Pipeline Pipeline::cached(const Device& device, Shader compute, const SpecConstants& constants) {
  const std::scoped_lock lock(device.native().kernels_mutex);
  Pipeline& kernel = device.native().kernels[{compute.data(), constants}];
  if (!kernel)
    kernel = translate_errors(device, [&] { return Pipeline(device, compute, constants); });
  return kernel;
}

}  // namespace shoal::gpu
