#include "render/render_context.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "render/lighting.hpp"

namespace shoal::render {
namespace {

/// With more agents than this, their shadows are a blur that costs as much to draw as they do.
constexpr std::int64_t kMaxShadowCasters = 20'000;
/// Shade under water is found on the host, in each frame.
constexpr std::int64_t kMaxShadeCasters = 100'000;

}  // namespace

gpu::Shader shader(std::string_view name) {
  static const std::map<std::string_view, std::vector<std::uint32_t>> shaders = {
#include <shaders/list.inl>
  };
  return shaders.at(name);
}

RenderContext::RenderContext(const Scene& scene_in, const Model& model_in,
                             const visual::RenderAssets& assets_in, const ThreadPool& pool_in,
                             const gpu::Device& device_in, bool is_draft)
    : scene(scene_in),
      model(model_in),
      assets(assets_in),
      workers(pool_in),
      device(device_in),
      is_2d(model.world.dimensions == 2),
      isosurface_shadows(!is_2d && has_obstacles() && assets.has_isosurfaces),
      obstacle_shadows(isosurface_shadows || (!is_2d && !scene.obstacles().empty())),
      agent_shadows(!is_2d && has_obstacles() && !assets.meshes.empty() &&
                    assets.look.style != Style::kUnderwater &&
                    model.peak_agents() <= kMaxShadowCasters),
      has_lens_blur(assets.look.lens.blurs && !is_draft),
      bloom(is_draft ? 0 : assets.look.bloom),
      detail(is_draft ? 0.5F : 1),
      constants(compute_lighting(assets, model.world)) {
  // Dots are antialiased in their shader.
  const bool agents_have_edges =
      !assets.meshes.empty() || assets.look.trails > 0 || assets.look.has_edges;
  const Quality default_quality = device.info().is_software ? Quality::kFast : Quality::kBest;
  if (assets.look.quality.value_or(default_quality) == Quality::kBest) {
    msaa_samples = (agents_have_edges && !has_lens_blur) || has_base_geometry() ? 4 : 1;
  } else if (agents_have_edges) {
    supersampling = 2;
  }
  if (has_lens_blur) supersampling = 2;
  if (is_draft || model.peak_agents() > kMaxShadeCasters || assets.meshes.empty())
    constants.shade = 0;
  constants.supersampling = static_cast<float>(supersampling);
}

gpu::SpecConstants RenderContext::specialization(std::uint32_t variant) const {
  const LookConfig& look = assets.look;
  const auto word = [](auto choice) { return static_cast<std::uint32_t>(choice); };
  gpu::SpecConstants all = {variant,
                            word(look.style),
                            word(look.color_by),
                            assets.sky ? 1 + word(assets.sky->is_hdr) : 0,
                            word(is_2d),
                            word(look.is_transparent),
                            word(!assets.meshes.empty()),
                            word(obstacle_shadows),
                            word(agent_shadows),
                            word(supersampling > 1 && has_base_geometry() && !is_2d),
                            word(has_lens_blur)};
  const auto words = std::bit_cast<std::array<std::uint32_t, sizeof constants / 4>>(constants);
  all.insert(all.begin() + FIRST_SCENE_CONSTANT, words.begin(), words.end());
  return all;
}

gpu::Pipeline RenderContext::pipeline(gpu::GraphicsPipelineDesc desc, std::uint32_t variant,
                                      Layer layer) const {
  desc.constants = specialization(variant);
  desc.samples =
      desc.fragment.empty() || (layer == Layer::kAgents && supersampling > 1) ? 1 : msaa_samples;
  desc.writes_data = has_lens_blur;
  return {device, desc};
}

gpu::Pipeline RenderContext::line_pipeline(float width, bool is_outline) const {
  using enum gpu::VertexFormat;
  return pipeline({.vertex = shader("line.vert"),
                   .fragment = shader("line.frag"),
                   .streams = {{{kFloat4, kFloat3, kUint}}},
                   .topology = gpu::Topology::kLineStrips,
                   .depth = is_2d ? gpu::DepthMode::kIgnore : gpu::DepthMode::kTest,
                   .blends = true,
                   .line_width = std::clamp(width * constants.supersampling, 1.0F,
                                            device.info().max_line_width)},
                  is_outline ? 1 : 0, Layer::kAgents);
}

}  // namespace shoal::render
