#include "render/studio.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "render/setting.hpp"

namespace shoal::core::render {
namespace {

/// With more agents than this, their shadows are a blur that costs as much to draw as they do.
constexpr std::int64_t kMostCasters = 20'000;

}  // namespace

gpu::Shader shader(std::string_view name) {
  static const std::map<std::string_view, std::vector<std::uint32_t>> shaders = {
#include <shaders/list.inl>
  };
  return shaders.at(name);
}

Studio::Studio(const Scene& given_scene, const Model& given_model, const Scenery& given_scenery,
               const Workers& given_workers, const gpu::Device& given_device)
    : scene(given_scene),
      model(given_model),
      scenery(given_scenery),
      workers(given_workers),
      device(given_device),
      is_flat(model.world.dimensions == 2),
      skins_cast(!is_flat && has_set() && scenery.has_skins),
      set_casts(skins_cast || (!is_flat && !scene.obstacles().empty())),
      agents_cast(!is_flat && has_set() && !scenery.figures.empty() &&
                  scenery.look.style != Style::kUnderwater && model.most_agents() <= kMostCasters),
      setting(setting_of(scenery, model.world)) {
  // Dots are antialiased in their shader.
  const bool agents_have_edges = !scenery.figures.empty() || scenery.look.trails > 0;
  const Quality usual = device.facts().is_software ? Quality::kFast : Quality::kBest;
  if (scenery.look.quality.value_or(usual) == Quality::kBest) {
    samples = agents_have_edges || has_solids() ? 4 : 1;
  } else if (agents_have_edges) {
    fineness = 2;
  }
  setting.fineness = static_cast<float>(fineness);
}

gpu::Constants Studio::constants(std::uint32_t variant) const {
  const Look& look = scenery.look;
  const auto word = [](auto choice) { return static_cast<std::uint32_t>(choice); };
  gpu::Constants all = {variant,
                        word(look.style),
                        word(look.color_by),
                        scenery.sky ? 1 + word(scenery.sky->is_hdr) : 0,
                        word(is_flat),
                        word(look.is_transparent),
                        word(!scenery.figures.empty()),
                        word(set_casts),
                        word(agents_cast),
                        word(fineness > 1 && has_solids() && !is_flat)};
  const auto words = std::bit_cast<std::array<std::uint32_t, sizeof setting / 4>>(setting);
  all.insert(all.begin() + FIRST_SETTING_CONSTANT, words.begin(), words.end());
  return all;
}

gpu::Pipeline Studio::pipeline(gpu::Drawing drawing, std::uint32_t variant) const {
  drawing.constants = constants(variant);
  drawing.samples = drawing.fragment.empty() ? 1 : samples;
  return {device, drawing};
}

gpu::Pipeline Studio::line_pipeline(float width, bool is_outline) const {
  using enum gpu::Attribute;
  return pipeline(
      {.vertex = shader("line.vert"),
       .fragment = shader("line.frag"),
       .streams = {{{kFloat4, kFloat3, kUint}}},
       .topology = gpu::Topology::kLineStrips,
       .depth = is_flat ? gpu::Depth::kIgnore : gpu::Depth::kTest,
       .blends = true,
       .line_width = std::clamp(width * setting.fineness, 1.0F, device.facts().widest_line)},
      is_outline ? 1 : 0);
}

}  // namespace shoal::core::render
