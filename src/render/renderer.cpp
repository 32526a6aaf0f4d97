#include "render/renderer.hpp"

#include <algorithm>
#include <cstring>
#include <glm/gtc/packing.hpp>

#include "core/model/blocks.hpp"
#include "render/passes/agent_painter.hpp"
#include "render/canvas.hpp"
#include "render/noise_texture.hpp"
#include "render/passes/set_painter.hpp"
#include "render/passes/skin_painter.hpp"
#include "render/passes/trails.hpp"
#include "render/view.hpp"

namespace shoal::core {
namespace render {
namespace {

using gpu::Format;
using gpu::Sampling;

constexpr int kSetShadowSide = 2048;
constexpr int kAgentShadowSide = 1024;

/// Creates a cleared shadow map. An unused one must still be bound, and has a single texel.
gpu::Image shadow_map(gpu::Commands& commands, int side) {
  gpu::Image map(
      commands.device(),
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

}  // namespace
}  // namespace render

using namespace render;  // NOLINT(google-build-using-namespace): the layer's entry point

/// Owns the passes and the camera, and records each frame's commands.
class Renderer::Painters {
 public:
  Painters(const Scene& scene, const Model& model, const Scenery& scenery, ImageSize size,
           const Workers& workers, const gpu::Device& device)
      : studio(scene, model, scenery, workers, device),
        size_(size),
        commands_(studio.device),
        canvas_(studio, size),
        set_(studio, commands_, line_width()),
        skins_(studio),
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
    place_camera();
    make_noise_texture(commands_.stage(noise_), workers);
    commands_.submit();
  }

  void refresh(bool has_new_camera) {
    if (has_new_camera) place_camera();
    agents_.refresh(commands_);
  }

  SetPainter& set() { return set_; }

  Shot watch(const Frame& frame, const Frame& part, const std::optional<Shot>& instead) {
    if (frame.held.later && sample_.strides.empty()) sample_ = sample_for(frame.held.later->size());
    const Frame& some = fetch(frame, sample_, studio.model, studio.workers, sampled_);
    const Shot own = camera_->watch(some);
    shot_ = instead.value_or(own);
    trails_.watch(&part == &frame ? some : part);
    shadows_are_stale_ =
        place_shadows(shaded_, shot_, studio.model.world, frame) || shadows_are_stale_;
    return own;
  }

  void save(Packer& out) const {
    camera_->save(out);
    trails_.save(out);
    out(shaded_);
  }

  void restore(Unpacker& in) {
    camera_->restore(in);
    trails_.restore(in);
    in(shaded_);
  }

  void draw(const Frame& frame, std::span<const Skin> skins, Image& picture) {
    View view = view_of(shot_, frame.held.later ? sampled_ : frame, studio.model,
                        studio.scenery.look, size_);
    fit_shadows(view, Point(studio.setting.sun), shaded_, kSetShadowSide);
    commands_.upload(view_, std::array{view});
    bind_buffers();
    agents_.prepare(commands_, frame, view);
    skins_.prepare(commands_, skins);
    trails_.prepare(commands_);
    const bool casters_have_moved = set_.prepare(commands_, frame, view) || studio.skins_cast;

    if (studio.set_casts && (std::exchange(shadows_are_stale_, false) || casters_have_moved)) {
      begin_pass({&set_shadow_});
      set_.cast_shadows(commands_);
      skins_.cast_shadows(commands_);
      commands_.end_pass();
    }
    if (studio.agents_cast) {
      begin_pass({&agent_shadow_});
      agents_.cast_shadows(commands_);
      commands_.end_pass();
    }
    paint();
    canvas_.develop(commands_, picture);
  }

  Studio studio;

 private:
  [[nodiscard]] float line_width() const { return static_cast<float>(size_.height) / 720; }

  void place_camera() {
    camera_ = std::make_unique<Camera>(studio.scene, studio.model, studio.scenery,
                                       static_cast<double>(size_.width) / size_.height);
    sample_ = {};
  }

  /// The subset of a device-resident frame that the camera and the trails need to read back.
  Sample sample_for(std::size_t agents) {
    constexpr std::size_t kFew = 256;
    const std::uint32_t stride = trails_.choose_stride(agents);
    Sample sample{.listed = camera_->watched_ids()};
    for (const std::size_t count : expected_census(studio.model)) {
      sample.strides.push_back(std::min<std::size_t>(1 + count / kFew, stride));
    }
    return sample;
  }

  void bind_buffers() {
    commands_.bind(BIND_VIEW, view_);
    commands_.bind(BIND_SPECIES, agents_.species());
  }

  void begin_pass(const gpu::Targets& targets) {
    commands_.begin_pass(targets);
    bind_buffers();
  }

  /// The backdrop is drawn after the obstacles, so that the depth test skips what they hide.
  void paint() {
    begin_pass(canvas_.base());
    commands_.bind(BIND_NOISE, noise_);
    commands_.bind(BIND_PANORAMA, panorama_);
    commands_.bind(BIND_SET_SHADOW, set_shadow_);
    commands_.bind(BIND_AGENT_SHADOW, agent_shadow_);
    skins_.paint(commands_);
    set_.paint(commands_);
    commands_.use(backdrop_);
    commands_.draw({0, 3});

    if (studio.fineness > 1) {
      commands_.end_pass();
      begin_pass(canvas_.fine());
    }
    // With a single layer no shader reads the base depth, so any depth image can be bound.
    commands_.bind(BIND_SET_DEPTH, studio.fineness > 1 ? *canvas_.base().depth : set_shadow_);
    set_.paint_outlines(commands_);
    if (studio.is_flat) trails_.paint(commands_);
    agents_.paint(commands_);
    if (!studio.is_flat) trails_.paint(commands_);
    commands_.end_pass();
  }

  ImageSize size_;
  std::unique_ptr<Camera> camera_;
  Sample sample_;
  Frame sampled_;
  Shot shot_;
  Extent shaded_;
  bool shadows_are_stale_ = true;
  gpu::Commands commands_;
  Canvas canvas_;
  SetPainter set_;
  SkinPainter skins_;
  AgentPainter agents_;
  Trails trails_;
  gpu::Pipeline backdrop_;
  gpu::Buffer view_;
  gpu::Image noise_;
  gpu::Image panorama_;
  gpu::Image set_shadow_;
  gpu::Image agent_shadow_;
};

Renderer::Renderer(const Scene& scene, const Model& model, const Scenery& scenery, ImageSize size,
                   const Workers& workers, std::string_view device)
    : painters_(std::make_unique<Painters>(scene, model, scenery, size, workers,
                                           gpu::Device::open(device))) {}

Renderer::~Renderer() = default;

std::size_t Renderer::bytes_per_agent() { return AgentPainter::kBytesPerAgent; }

std::string Renderer::device_name() const { return painters_->studio.device.facts().name; }

Shot Renderer::watch(const Frame& frame, const std::optional<Shot>& instead) {
  return painters_->watch(frame, frame, instead);
}

void Renderer::watch_part(const Frame& whole, const Frame& part) {
  painters_->watch(whole, part, {});
}

void Renderer::save(Packer& out) const { painters_->save(out); }

void Renderer::restore(Unpacker& in) { painters_->restore(in); }

void Renderer::refresh(bool has_new_camera) { painters_->refresh(has_new_camera); }

void Renderer::inherit(Renderer& earlier) { painters_->set().inherit(earlier.painters_->set()); }

std::size_t Renderer::forms_made() const { return painters_->set().forms_made(); }

void Renderer::draw(const Frame& frame, std::span<const Skin> skins, Image& picture) {
  painters_->draw(frame, skins, picture);
}

}  // namespace shoal::core
