#include "render/frame_renderer.hpp"

#include <algorithm>

#include "core/model/step/pair_blocks.hpp"
#include "render/passes/agent_pass.hpp"
#include "render/passes/backdrop_pass.hpp"
#include "render/passes/isosurface_pass.hpp"
#include "render/passes/obstacle_pass.hpp"
#include "render/passes/trail_pass.hpp"
#include "render/render_targets.hpp"
#include "render/view_uniforms.hpp"
#include "visual/camera_motion.hpp"
#include "visual/diagram.hpp"
#include "visual/isosurface/isosurface_mesher.hpp"

namespace shoal::render {
namespace {

constexpr int kObstacleShadowSize = 2048;
constexpr int kAgentShadowSize = 1024;

/// Creates a cleared shadow map. An unused one must still be bound, and has a single texel.
gpu::Image make_shadow_map(gpu::CommandList& commands, int side) {
  gpu::Image map(commands.device(), {.format = gpu::Format::kDepth,
                                     .width = side,
                                     .height = side,
                                     .sampling = gpu::Sampling::kShadow});
  commands.begin_pass({&map});
  commands.end_pass();
  return map;
}

}  // namespace

/// Owns the passes and the camera, and records each frame's commands.
class FrameRenderer::Impl {
 public:
  Impl(const Scene& scene, const Model& model, const visual::RenderAssets& assets,
       const Config& config, const ThreadPool& workers, const gpu::Device& device)
      : context(scene, model, assets, workers, device, config.is_draft),
        size_(config.size),
        commands_(context.device),
        targets_(context, size_),
        obstacles_(context, commands_, line_width()),
        isosurfaces_(context),
        agents_(context, commands_),
        trails_(context, line_width()),
        backdrop_(context, commands_, line_width()),
        obstacle_shadow_(
            make_shadow_map(commands_, context.obstacle_shadows ? kObstacleShadowSize : 1)),
        agent_shadow_(make_shadow_map(commands_, context.agent_shadows ? kAgentShadowSize : 1)) {
    reset_camera();
    commands_.submit();
  }

  void refresh(bool has_new_camera) {
    if (has_new_camera) reset_camera();
    agents_.refresh(commands_);
  }

  ObstaclePass& obstacle_pass() { return obstacles_; }

  visual::CameraPose update(const Frame& frame, const Frame& subset,
                            const std::optional<visual::CameraPose>& override_pose) {
    if (frame.on_device.current && subset_.strides.empty())
      subset_ = tracked_subset(frame.on_device.current->size());
    const Frame& fetched = fetch(frame, subset_, context.model, context.workers, subset_frame_);
    const visual::CameraPose scene_pose = camera_->update(fetched);
    pose_ = override_pose.value_or(scene_pose);
    camera_motion_.update(pose_, frame.time,
                          override_pose ? visual::CameraRate{pose_} : camera_->rate());
    highlighted_ = frame.highlighted;
    trails_.update(&subset == &frame ? fetched : subset);
    shadows_are_stale_ = update_shadow_bounds(shadow_bounds_, pose_, context.model.world, frame) ||
                         shadows_are_stale_;
    return scene_pose;
  }

  void save(BinaryWriter& out) const {
    camera_->save(out);
    trails_.save(out);
    out(shadow_bounds_);
    camera_motion_.save(out);
  }

  void restore(BinaryReader& in) {
    camera_->restore(in);
    trails_.restore(in);
    in(shadow_bounds_);
    camera_motion_.restore(in);
  }

  void draw(const Frame& frame, std::span<const visual::Isosurface> isosurfaces, Image& picture) {
    ViewUniforms view = make_view_uniforms(pose_, frame.on_device.current ? subset_frame_ : frame,
                                           context.model, context.assets.look, size_);
    fit_shadows(view, Vec3d(context.constants.sun), shadow_bounds_, kObstacleShadowSize);
    view.detail = context.detail;
    const visual::Lens& lens = camera_->lens();
    fit_lens(view, lens, pose_, camera_motion_.pose_before(lens.shutter), context.model.world);
    commands_.upload(view_, std::array{view});
    bind_buffers();
    agents_.prepare(commands_, frame, view);
    isosurfaces_.prepare(commands_, isosurfaces);
    trails_.prepare(commands_);
    const bool casters_have_moved =
        obstacles_.prepare(commands_, frame, view) || context.isosurface_shadows;

    if (context.obstacle_shadows &&
        (std::exchange(shadows_are_stale_, false) || casters_have_moved)) {
      begin_pass({&obstacle_shadow_});
      obstacles_.draw_shadows(commands_);
      isosurfaces_.draw_shadows(commands_);
      commands_.end_pass();
    }
    if (context.agent_shadows) {
      begin_pass({&agent_shadow_});
      agents_.draw_shadows(commands_);
      commands_.end_pass();
    }
    record_color_passes();
    targets_.resolve(commands_, lens.defocus(pose_), picture);
    if (!highlighted_) return;
    visual::Diagram diagram =
        visual::diagram_of(*highlighted_, {pose_, size_, context.is_2d}, line_width());
    add_legend(diagram, *highlighted_, size_);
    draw_diagram(diagram, picture);
  }

  RenderContext context;

 private:
  [[nodiscard]] float line_width() const { return static_cast<float>(size_.height) / 720; }

  void reset_camera() {
    camera_ = std::make_unique<visual::Camera>(context.scene, context.model, context.assets,
                                               static_cast<double>(size_.width) / size_.height);
    subset_ = {};
  }

  /// The subset of a device-resident frame that the camera and the trails need to read back.
  AgentSubset tracked_subset(std::size_t agents) {
    constexpr std::size_t kSamplesPerSpecies = 256;
    const std::uint32_t stride = trails_.choose_stride(agents);
    AgentSubset sample{.listed = camera_->tracked_ids()};
    for (const std::size_t count : expected_counts(context.model)) {
      sample.strides.push_back(std::min<std::size_t>(1 + count / kSamplesPerSpecies, stride));
    }
    return sample;
  }

  void bind_buffers() {
    commands_.bind(BIND_VIEW, view_);
    commands_.bind(BIND_SPECIES, agents_.species());
  }

  void begin_pass(const gpu::Attachments& targets) {
    commands_.begin_pass(targets);
    bind_buffers();
  }

  void record_color_passes() {
    begin_pass(targets_.base_layer());
    backdrop_.bind(commands_);
    commands_.bind(BIND_SHADE, agents_.shade_map());
    commands_.bind(BIND_OBSTACLE_SHADOW, obstacle_shadow_);
    commands_.bind(BIND_AGENT_SHADOW, agent_shadow_);
    // No shader reads the base depth in this layer, but any depth image must be bound for it.
    commands_.bind(BIND_BASE_DEPTH, obstacle_shadow_);
    isosurfaces_.draw(commands_);
    obstacles_.draw(commands_);
    backdrop_.draw_background(commands_);

    if (context.supersampling > 1) {
      commands_.end_pass();
      begin_pass(targets_.supersampled_layer());
    }
    commands_.bind(BIND_BASE_DEPTH,
                   context.supersampling > 1 ? targets_.base_depth() : obstacle_shadow_);
    obstacles_.draw_outlines(commands_);
    if (context.is_2d) trails_.draw(commands_);
    agents_.draw(commands_);
    if (!context.is_2d) trails_.draw(commands_);
    backdrop_.draw_foreground(commands_);
    commands_.end_pass();
  }

  ImageSize size_;
  std::unique_ptr<visual::Camera> camera_;
  AgentSubset subset_;
  Frame subset_frame_;
  visual::CameraPose pose_;
  visual::CameraMotion camera_motion_;
  std::shared_ptr<const AgentInspection> highlighted_;
  Aabb shadow_bounds_;
  bool shadows_are_stale_ = true;
  gpu::CommandList commands_;
  RenderTargets targets_;
  ObstaclePass obstacles_;
  IsosurfacePass isosurfaces_;
  AgentPass agents_;
  TrailPass trails_;
  BackdropPass backdrop_;
  gpu::Buffer view_;
  gpu::Image obstacle_shadow_;
  gpu::Image agent_shadow_;
};

FrameRenderer::FrameRenderer(const Scene& scene, const Model& model,
                             const visual::RenderAssetLoader& loader, const ThreadPool& workers,
                             const Config& config)
    : assets_(scene, model, loader, workers) {
  assets_.has_spotlight = config.has_spotlight;
  impl_ = std::make_unique<Impl>(scene, model, assets_, config, workers,
                                 gpu::Device::open(config.device, gpu::DeviceUse::kDrawing));
}

FrameRenderer::~FrameRenderer() = default;

std::size_t FrameRenderer::bytes_per_agent() { return AgentPass::kBytesPerAgent; }

std::string FrameRenderer::device_name() const { return impl_->context.device.info().name; }

visual::CameraPose FrameRenderer::update(const Frame& frame,
                                         const std::optional<visual::CameraPose>& override_pose) {
  return impl_->update(frame, frame, override_pose);
}

void FrameRenderer::update_subset(const Frame& whole, const Frame& subset) {
  impl_->update(whole, subset, {});
}

void FrameRenderer::save(BinaryWriter& out) const { impl_->save(out); }

void FrameRenderer::restore(BinaryReader& in) { impl_->restore(in); }

void FrameRenderer::refresh(bool has_new_camera) {
  assets_.update_colors(impl_->context.scene, impl_->context.model);
  impl_->refresh(has_new_camera);
}

void FrameRenderer::adopt_meshes(FrameRenderer& previous) {
  impl_->obstacle_pass().adopt_meshes(previous.impl_->obstacle_pass());
}

std::size_t FrameRenderer::meshes_built() const { return impl_->obstacle_pass().meshes_built(); }

void FrameRenderer::draw(const Frame& frame, Image& image,
                         std::optional<std::span<const visual::Isosurface>> isosurfaces) {
  const RenderContext& context = impl_->context;
  std::vector<visual::Isosurface> meshed;
  std::optional<visual::IsosurfaceMesher> mesher;  // the surfaces point to its settings
  if (!isosurfaces && assets_.has_isosurfaces) {
    Frame fetched;
    meshed =
        mesher.emplace(context.scene, context.model, context.workers, 1 / std::sqrt(context.detail))
            .mesh(fetch(frame, {}, context.model, context.workers, fetched));
  }
  impl_->draw(frame, isosurfaces.value_or(meshed), image);
}

}  // namespace shoal::render
