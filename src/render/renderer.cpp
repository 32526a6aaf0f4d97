#include "render/renderer.hpp"

#include <algorithm>
#include <cstring>
#include <glm/gtc/packing.hpp>

#include "base/error.hpp"
#include "base/memory.hpp"
#include "render/agent_painter.hpp"
#include "render/lighting.hpp"
#include "render/noise_texture.hpp"
#include "render/set_painter.hpp"
#include "render/trails.hpp"
#include "render/view.hpp"

namespace shoal::core {
namespace render {
namespace {

using gpu::Format;
using gpu::Sampling;

constexpr int kSetShadowSide = 2048;
constexpr int kAgentShadowSide = 1024;

struct Uniforms {
  View view;
  Light light;
};

/// The images that a picture is drawn in.
struct Canvas {
  Canvas(const Studio& studio, ImageSize size) {
    const gpu::DeviceFacts& facts = studio.device.facts();
    if (std::max(size.width, size.height) > facts.longest_side) {
      refuse("--size", "{} draws no more than {} pixels each way; use fewer", facts.name,
             facts.longest_side);
    }
    gpu::ImageShape shape{.width = size.width, .height = size.height};
    const int copies = 4 + (facts.is_software ? 2 * studio.samples + 1 : 0);
    require_memory(copies * static_cast<double>(shape.bytes()), "--size",
                   fmt::format("a picture of {}x{}", size.width, size.height), "make it smaller");
    picture = {studio.device, shape};
    shape.samples = studio.samples;
    color = studio.samples > 1 ? gpu::Image(studio.device, shape) : picture;
    shape.format = Format::kDepth;
    depth = {studio.device, shape};
  }

  [[nodiscard]] gpu::Targets targets() const {
    return {&depth, &color, color.shape().samples > 1 ? &picture : nullptr};
  }

  gpu::Image picture;
  gpu::Image color;
  gpu::Image depth;
};

/// One that nothing is drawn to is still bound, as a single texel.
gpu::Image shadow_map(gpu::Commands& commands, int side) {
  gpu::Image map(commands.device(),
                 {.format = Format::kDepth, .width = side, .height = side, .sampling = Sampling::kShadow});
  commands.begin_pass({&map});
  commands.end_pass();
  return map;
}

gpu::Image upload_panorama(gpu::Commands& commands, const Panorama& sky) {
  gpu::Image image(commands.device(), {.format = Format::kLight,
                                       .width = std::max(sky.width, 1),
                                       .height = std::max(sky.height, 1),
                                       .sampling = Sampling::kPanorama});
  std::uint8_t* texel = commands.stage(image).data();
  for (const Vec3 light : sky.light) {
    const std::uint32_t packed = glm::packF3x9_E1x5(to_glm(light));
    std::memcpy(std::exchange(texel, texel + sizeof packed), &packed, sizeof packed);
  }
  return image;
}

/// The world's box, and as much of the set as is near it.
Extent shaded_part(const World& world, const Frame& frame) {
  Extent shaded{world.low, world.high};
  const Extent near = shaded.padded(0.25 * length(world.size));
  for (const Standing& standing : frame.obstacles) {
    const Extent extent = standing.shape.extent().transformed(standing.transform);
    shaded.include(min(max(extent.low, near.low), near.high));
    shaded.include(min(max(extent.high, near.low), near.high));
  }
  return shaded;
}

/// A halo has light and no cover. It gets the least alpha that can carry its light.
void divide_by_alpha(Image& picture, const Workers& workers) {
  std::array<double, 256> lights{};
  for (std::size_t k = 0; k < lights.size(); ++k) lights[k] = to_light(static_cast<std::uint8_t>(k));
  workers.for_each(picture.rgba.size() / 4, kLightGrain, [&](std::size_t k) {
    std::uint8_t* pixel = &picture.rgba[4 * k];
    const std::uint8_t peak = std::max({pixel[0], pixel[1], pixel[2]});
    if (pixel[3] == 255 || peak == 0) return;
    pixel[3] = std::max(pixel[3], static_cast<std::uint8_t>(std::ceil(255 * lights[peak])));
    for (int c = 0; c < 3; ++c) pixel[c] = to_stored(lights[pixel[c]] * 255 / pixel[3]);
  });
}

}  // namespace
}  // namespace render

using namespace render;  // NOLINT(google-build-using-namespace): this class is the layer's face

class Renderer::Painters {
 public:
  Painters(const Scene& scene, const Model& model, const Scenery& scenery, ImageSize size,
           const Workers& workers)
      : studio(scene, model, scenery, workers),
        size_(size),
        camera_(scene, model, scenery, static_cast<double>(size.width) / size.height),
        canvas_(studio, size),
        commands_(studio.device),
        set_(studio, line_width()),
        agents_(studio, commands_),
        trails_(studio, line_width()),
        backdrop_(studio.pipeline({.vertex = shader("backdrop.vert"),
                                   .fragment = shader("backdrop.frag"),
                                   .depth = gpu::Depth::kTest})),
        noise_(studio.device, {Format::kData, NOISE_SIDE, NOISE_SIDE, 1, 1, Sampling::kTiles}),
        panorama_(scenery.sky ? upload_panorama(commands_, *scenery.sky)
                              : upload_panorama(commands_, {})),
        set_shadow_(shadow_map(commands_, studio.set_casts ? kSetShadowSide : 1)),
        agent_shadow_(shadow_map(commands_, studio.agents_cast ? kAgentShadowSide : 1)) {
    make_noise_texture(commands_.stage(noise_), workers);
    commands_.submit();
  }

  void watch(const Frame& frame) {
    shot_ = camera_.watch(frame);
    trails_.watch(frame);
    if (light_) return;
    const World& world = studio.model.world;
    light_ = light_of(studio.scenery, world, shaded_part(world, frame), kSetShadowSide);
  }

  void draw(const Frame& frame, Image& picture) {
    const Uniforms uniforms = uniforms_for(frame);
    commands_.upload(uniforms_, std::array{uniforms});
    bind_shared();
    agents_.prepare(commands_, frame);
    trails_.prepare(commands_);
    if (set_.prepare(commands_, frame, uniforms.view) && studio.set_casts) {
      pass({&set_shadow_}, [&] { set_.cast_shadows(commands_); });
    }
    if (studio.agents_cast) pass({&agent_shadow_}, [&] { agents_.cast_shadows(commands_); });
    pass(canvas_.targets(), [&] { paint(); });

    const std::span<const std::uint8_t> pixels = commands_.download(canvas_.picture);
    commands_.submit();
    picture.width = size_.width;
    picture.height = size_.height;
    picture.rgba.assign(pixels.begin(), pixels.end());
    if (studio.scenery.look.is_transparent) divide_by_alpha(picture, studio.workers);
  }

  Studio studio;

 private:
  [[nodiscard]] float line_width() const { return static_cast<float>(size_.height) / 720; }

  [[nodiscard]] Uniforms uniforms_for(const Frame& frame) const {
    Uniforms uniforms{view_of(shot_, frame, studio.model, size_), light_.value_or(Light())};
    uniforms.view.largest_point = studio.device.facts().largest_point;
    // By default the haze starts near the action, however far back the camera stands to frame it.
    const double clear = shot_.distance - 0.3 * uniforms.view.reach;
    if (!studio.scenery.look.visibility && clear > 0) {
      uniforms.light.clear_distance = static_cast<float>(clear);
    }
    return uniforms;
  }

  void bind_shared() {
    commands_.bind(BIND_UNIFORMS, uniforms_);
    commands_.bind(BIND_SPECIES, agents_.species());
  }

  template <class Paint>
  void pass(const gpu::Targets& targets, const Paint& paint_all) {
    commands_.begin_pass(targets);
    bind_shared();
    paint_all();
    commands_.end_pass();
  }

  /// Solid things come first, so that no time is spent on what they hide.
  void paint() {
    commands_.bind(BIND_NOISE, noise_);
    commands_.bind(BIND_PANORAMA, panorama_);
    commands_.bind(BIND_SET_SHADOW, set_shadow_);
    commands_.bind(BIND_AGENT_SHADOW, agent_shadow_);
    agents_.paint_solids(commands_);
    set_.paint(commands_);
    commands_.use(backdrop_);
    commands_.draw(3);
    set_.paint_outlines(commands_);
    trails_.paint(commands_);
    agents_.paint_dots(commands_);
  }

  ImageSize size_;
  Camera camera_;
  Shot shot_;
  std::optional<Light> light_;  ///< worked out at the first frame
  Canvas canvas_;
  gpu::Commands commands_;
  SetPainter set_;
  AgentPainter agents_;
  Trails trails_;
  gpu::Pipeline backdrop_;
  gpu::Buffer uniforms_;
  gpu::Image noise_;
  gpu::Image panorama_;
  gpu::Image set_shadow_;
  gpu::Image agent_shadow_;
};

Renderer::Renderer(const Scene& scene, const Model& model, const Scenery& scenery, ImageSize size,
                   const Workers& workers)
    : painters_(std::make_unique<Painters>(scene, model, scenery, size, workers)) {}

Renderer::~Renderer() = default;

std::size_t Renderer::bytes_per_agent() { return AgentPainter::kBytesPerAgent; }

std::string Renderer::device_name() const { return painters_->studio.device.facts().name; }

void Renderer::watch(const Frame& frame) { painters_->watch(frame); }

void Renderer::draw(const Frame& frame, Image& picture) { painters_->draw(frame, picture); }

}  // namespace shoal::core
