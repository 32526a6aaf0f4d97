#include "render/studio.hpp"

#include <algorithm>
#include <map>

namespace shoal::core::render {
namespace {

/// The shadows of more than this are a blur that costs as much as the agents do.
constexpr std::int64_t kMostCasters = 20'000;

}  // namespace

gpu::Shader shader(std::string_view name) {
  static const std::map<std::string_view, std::vector<std::uint32_t>> shaders = {
#include <shaders/list.inl>
  };
  return shaders.at(name);
}

Studio::Studio(const Scene& given_scene, const Model& given_model, const Scenery& given_scenery,
               const Workers& given_workers)
    : scene(given_scene),
      model(given_model),
      scenery(given_scenery),
      workers(given_workers),
      is_flat(model.world.dimensions == 2),
      set_casts(!is_flat && !scene.obstacles().empty()),
      agents_cast((set_casts || scenery.look.floor) && !scenery.figures.empty() &&
                  scenery.look.style != Style::kUnderwater && model.agent_count() <= kMostCasters),
      // Dots smooth their own edges.
      samples(scenery.figures.empty() && scene.obstacles().empty() && !scenery.look.floor &&
                      scenery.look.trails == 0
                  ? 1
                  : 4) {}

gpu::Constants Studio::constants(std::uint32_t variant) const {
  const Look& look = scenery.look;
  const auto word = [](auto choice) { return static_cast<std::uint32_t>(choice); };
  return {variant,
          word(look.style),
          word(look.color_by),
          scenery.sky ? 1 + word(scenery.sky->is_hdr) : 0,
          word(is_flat),
          word(look.is_transparent),
          word(!scenery.figures.empty()),
          word(set_casts),
          word(agents_cast)};
}

gpu::Pipeline Studio::pipeline(gpu::Drawing drawing, std::uint32_t variant) const {
  drawing.constants = constants(variant);
  drawing.samples = drawing.fragment.empty() ? 1 : samples;
  return {device, drawing};
}

gpu::Pipeline Studio::line_pipeline(float width, bool is_outline) const {
  using enum gpu::Attribute;
  return pipeline({.vertex = shader("line.vert"),
                   .fragment = shader("line.frag"),
                   .streams = {{{kFloat4, kFloat3, kUint}}},
                   .topology = gpu::Topology::kLineStrips,
                   .depth = is_flat ? gpu::Depth::kIgnore : gpu::Depth::kTest,
                   .blends = true,
                   .line_width = std::clamp(width, 1.0F, device.facts().widest_line)},
                  is_outline ? 1 : 0);
}

}  // namespace shoal::core::render
