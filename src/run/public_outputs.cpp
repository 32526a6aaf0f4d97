// What stands behind shoal/outputs.hpp.
#include "api/access.hpp"
#include "api/hook_scope.hpp"
#include "core/base/error.hpp"
#include "io/image/png_writer.hpp"
#include "render/frame_renderer.hpp"
#include "run/outputs/image_outputs.hpp"
#include "run/run.hpp"
#include "shoal/outputs.hpp"

namespace shoal {
namespace {

RunResult run_request(core::Simulation& engine, run::RunRequest request,
                      const core::Checkpoint* resumed, const StepHooks& hooks) {
  std::vector<std::string> messages;
  std::exception_ptr interruption;
  const auto keep_running = [&](std::int64_t /*done*/, std::int64_t /*total*/) {
    try {
      if (hooks.poll) hooks.poll();
    } catch (...) {
      interruption = std::current_exception();
    }
    return !interruption;
  };
  request.options = engine.options();
  const run::RunReport report =
      run::run_scene(engine, resumed, request,
                     {.on_message = [&](const std::string& line) { messages.push_back(line); },
                      .on_progress = keep_running,
                      .before_step = hooks.before_step});
  if (interruption) std::rethrow_exception(interruption);
  return {run::to_json(report), messages};
}

core::Image image_of(const Picture& picture) {
  if (picture.width <= 0 || picture.height <= 0 ||
      picture.rgba.size() != std::size_t{4} * picture.width * picture.height)
    core::refuse("picture", "has {} bytes for {} by {} pixels; give 4 for each",
                 picture.rgba.size(), picture.width, picture.height);
  return {picture.width, picture.height, picture.rgba};
}

}  // namespace

RunResult run_with_outputs(Simulation& simulation, const RunOptions& options,
                           const StepHooks& hooks) {
  api::Access::Impl& impl = api::Access::impl_of(simulation);
  const api::HookScope scope(impl.engine.clock(), hooks);
  impl.engine.clock().snap_to_step();
  std::optional<core::Checkpoint>& loaded = impl.loaded_from;
  if (!options.resume.empty()) {
    loaded = io::read_checkpoint(options.resume);
    const std::int64_t step = std::exchange(loaded->state, {}).step;
    loaded->state.step = step;
  }
  const bool is_resuming = loaded && loaded->state.step == impl.engine.state_info().step;
  return run_request(impl.engine,
                     {.seconds = options.seconds,
                      .out = options.out,
                      .size = options.size,
                      .exports = options.exports,
                      .measure = options.measure,
                      .checkpoint = options.checkpoint,
                      .resume = options.resume,
                      .checkpoint_interval = options.checkpoint_interval},
                     is_resuming ? &*loaded : nullptr, hooks);
}

RunResult export_step(Simulation& simulation, const std::filesystem::path& file,
                      const ExportOptions& options, const std::optional<std::string>& size) {
  core::Simulation& engine = api::Access::impl_of(simulation).engine;
  return run_request(
      engine, {.steps = engine.state_info().step, .size = size, .exports = options, .final = file},
      nullptr, {});
}

std::string Picture::to_png() const { return io::encode_png(image_of(*this), has_alpha); }
void Picture::save_png(const std::filesystem::path& file) const {
  io::write_png(file, image_of(*this), has_alpha);
}

struct Renderer::Impl {
  render::FrameRenderer& update() {
    const core::Simulation& engine = subject.engine;
    if (!renderer || revision != engine.scene_revision()) {
      renderer.emplace(engine, subject.loader, size);
      revision = engine.scene_revision();
      warnings = renderer->assets().warnings(engine.scene(), engine.model());
    }
    return *renderer;
  }

  api::Access::Impl& subject;
  core::ImageSize size;
  std::optional<render::FrameRenderer> renderer;
  std::uint64_t revision = 0;
  std::vector<std::string> warnings;
};

Renderer::Renderer(Simulation& simulation, const std::string& size)
    : impl_(new Impl{api::Access::impl_of(simulation), run::parse_size(size)}) {
  impl_->update();
}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Picture Renderer::render() {
  render::FrameRenderer& renderer = impl_->update();
  core::Frame frame;
  impl_->subject.engine.clock().capture_now(frame);
  core::Image image = renderer.render(frame);
  return {image.width, image.height, std::move(image.rgba), renderer.assets().look.is_transparent};
}

std::vector<std::string> Renderer::new_warnings() { return std::exchange(impl_->warnings, {}); }

}  // namespace shoal
