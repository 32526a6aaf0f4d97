#include "viewer/session/render_thread.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "io/file_loader.hpp"
#include "render/frame_renderer.hpp"

namespace shoal::viewer {
namespace {

constexpr std::chrono::milliseconds kNewerFrameTimeout{50};

std::string serialize_keys(const Table& table, std::string_view key_prefix = "") {
  std::string text;
  for (const Key key : table.schema().keys()) {
    const std::string& name = table.schema()[key].name;
    if (table.is_set(key) && name.starts_with(key_prefix))
      text += name + table.value(key).to_toml();
  }
  return text + '\n';
}

bool is_either_a_prefix(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  return in_a == a.end() || in_b == b.end();
}

/// Everything that a renderer bakes into its shaders and meshes. If the key changes, it is rebuilt.
std::string pipeline_key(const RenderPacket& packet, ImageSize size) {
  const Scene& scene = *packet.scene;
  const LookConfig look = compile_look(scene, *packet.model);
  const bool has_rock = std::ranges::any_of(scene.obstacles(), [](const Table& table) {
    return is_a<TerrainKeys>(table) ||
           serialize_keys(table, "finish").find("rock") != std::string::npos;
  });
  std::string text =
      fmt::format("{} {} {} {} {} {} {} {}", size.width, size.height,
                  packet.chase_camera.has_value(), scene.obstacles().empty(), has_rock,
                  look.floor.has_value(), packet.model->species.size(), scene.folder().string());
  text += packet.model->world.to_value({}).to_toml();
  text += fmt::format("{} {} {}", look.lens.blurs, look.bloom, look.contrast);
  for (const char* keys : {"dimensions", "size", "center", "boundary"})
    text += serialize_keys(scene.world(), keys);
  text += visual::RenderAssets::meshes_key(scene, *packet.model);
  for (const Table& surface : scene.surfaces()) text += serialize_keys(surface, "species");
  return text + serialize_keys(scene.look()) + serialize_keys(scene.camera(), "motion");
}

}  // namespace

/// A renderer with its own copies of the scene and the model.
class RenderThread::SceneRenderer {
 public:
  SceneRenderer(const RenderPacket& packet, ImageSize size, bool is_draft,
                const ThreadPool& workers, const std::string& device)
      : scene_(*packet.scene),
        model_(*packet.model),
        renderer_(scene_, model_, io::file_loader(), workers,
                  {size, device, packet.chase_camera.has_value(), is_draft}),
        pipeline_key_(pipeline_key(packet, size)),
        size_(size),
        is_draft_(is_draft),
        run_id_(packet.run_id),
        revision_(packet.revision) {}

  /// Applies any scene edits in place. Returns false if they need a new renderer.
  bool try_update(const RenderPacket& packet, ImageSize size, bool is_draft) {
    if (size.width != size_.width || size.height != size_.height || packet.run_id != run_id_ ||
        is_draft != is_draft_)
      return false;
    if (packet.revision == revision_) return true;
    if (pipeline_key(packet, size) != pipeline_key_) return false;
    // Tool objects are appended to the targets, so the camera's target indices stay valid.
    const bool has_new_camera =
        serialize_keys(scene_.camera()) != serialize_keys(packet.scene->camera()) ||
        scene_.time().value(keys_of<TimeKeys>().fps).to_toml() !=
            packet.scene->time().value(keys_of<TimeKeys>().fps).to_toml() ||
        !is_either_a_prefix(names_of(scene_.targets()), names_of(packet.scene->targets()));
    scene_ = *packet.scene;
    model_ = *packet.model;
    renderer_.refresh(has_new_camera);
    revision_ = packet.revision;
    return true;
  }

  RenderedFrame draw(const std::shared_ptr<const RenderPacket>& packet,
                     std::optional<visual::CameraPose> pose) {
    if (packet->chase_camera) pose = packet->chase_camera;
    renderer_.assets().first_shadowless = packet->first_tool_object;
    const Frame& frame = packet->frame;
    const visual::CameraPose scene_pose = renderer_.update(frame, pose);
    RenderedFrame rendered{
        .projection = {pose.value_or(scene_pose), size_, model_.world.dimensions == 2},
        .packet = packet,
        .is_draft = is_draft_};
    renderer_.draw(frame, rendered.image);
    for (const visual::RenderAssets::SpeciesMaterial& material : renderer_.assets().materials)
      rendered.colors.push_back(material.color);
    rendered.warnings = renderer_.assets().warnings(scene_, model_);
    rendered.meshes_built = renderer_.meshes_built();
    return rendered;
  }

  void reuse_meshes(SceneRenderer& earlier) { renderer_.adopt_meshes(earlier.renderer_); }

 private:
  Scene scene_;
  Model model_;
  render::FrameRenderer renderer_;
  std::string pipeline_key_;
  ImageSize size_;
  bool is_draft_;
  std::uint64_t run_id_;
  std::uint64_t revision_;
};

RenderThread::RenderThread(const Options& options, UiNotifier notifier,
                           std::function<void()> on_room)
    : options_(options),
      notifier_(std::move(notifier)),
      on_room_(std::move(on_room)),
      thread_([this] { thread_main(); }) {}

RenderThread::~RenderThread() {
  update_request([](RenderRequest& request) {
    request.is_closing = true;
    request.video_path.reset();
  });
  thread_.join();
}

void RenderThread::update_request(const std::function<void(RenderRequest&)>& change) {
  {
    const std::scoped_lock lock(mutex_);
    change(request_);
    request_.has_changed = true;
  }
  changed_.notify_all();
}

void RenderThread::submit(RenderPacket packet) {
  update_request([&](RenderRequest& request) {
    packet.is_recorded =
        packet.is_recorded || (request.has_new_frame && request.packet->is_recorded);
    request.packet = std::make_shared<RenderPacket>(std::move(packet));
    request.has_new_frame = true;
    request.is_outdated = false;
  });
}

void RenderThread::expect_newer_frame() {
  const std::scoped_lock lock(mutex_);
  request_.is_outdated = request_.has_new_frame && !request_.packet->is_recorded;
}

bool RenderThread::has_room() const {
  const std::scoped_lock lock(mutex_);
  return !request_.has_new_frame;
}

/// Rounds down to even dimensions, which video encoding requires.
void RenderThread::resize(ImageSize size) {
  update_request([&](RenderRequest& request) {
    request.size = {std::max(size.width / 2 * 2, 2), std::max(size.height / 2 * 2, 2)};
  });
}

void RenderThread::override_camera(const std::optional<visual::CameraPose>& pose) {
  update_request([&](RenderRequest& request) { request.pose = pose; });
}

void RenderThread::set_draft(bool is_draft) {
  update_request([&](RenderRequest& request) { request.is_draft = is_draft; });
}

void RenderThread::record(const std::optional<std::filesystem::path>& path) {
  update_request([&](RenderRequest& request) { request.video_path = path; });
}

bool RenderThread::is_recording() const {
  const std::scoped_lock lock(mutex_);
  return request_.video_path.has_value();
}

std::shared_ptr<const RenderedFrame> RenderThread::latest_frame() const {
  const std::scoped_lock lock(mutex_);
  return latest_frame_;
}

void RenderThread::sync_recording(const RenderRequest& request) {
  if (request.video_path && !video_ && request.packet) {
    video_path_ = *request.video_path;
    video_size_ = request.size;
    frames_recorded_ = 0;
    video_ = std::make_unique<io::VideoWriter>(
        video_path_, io::VideoSettings{video_size_, request.packet->model->timing.fps});
  }
  if (request.video_path || !video_) return;
  const std::unique_ptr<io::VideoWriter> video = std::move(video_);
  if (frames_recorded_ == 0) return notifier_.post({"Nothing was recorded, as nothing played"});
  video->commit();
  notifier_.post(
      {fmt::format("Saved {}, of {}", video_path_.string(), pluralize(frames_recorded_, "frame"))});
}

void RenderThread::draw(const RenderRequest& request, const ThreadPool& workers,
                        std::unique_ptr<SceneRenderer>& scene_renderer) {
  const ImageSize size = video_ ? video_size_ : request.size;
  const bool is_draft = request.is_draft && !video_;
  if (!scene_renderer || !scene_renderer->try_update(*request.packet, size, is_draft)) {
    auto fresh =
        std::make_unique<SceneRenderer>(*request.packet, size, is_draft, workers, options_.device);
    if (scene_renderer) fresh->reuse_meshes(*scene_renderer);
    scene_renderer = std::move(fresh);
  }
  auto rendered =
      std::make_shared<RenderedFrame>(scene_renderer->draw(request.packet, request.pose));
  rendered->number = ++frames_drawn_;
  {
    const std::scoped_lock relock(mutex_);
    latest_frame_ = rendered;
  }
  notifier_.wake();
}

void RenderThread::thread_main() {
  const ThreadPool workers(options_.threads);
  std::unique_ptr<SceneRenderer> scene_renderer;
  std::tuple<std::uint64_t, int, int> failed;  // so each failure is reported once
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return request_.has_changed; });
    changed_.wait_for(lock, kNewerFrameTimeout, [&] { return !request_.is_outdated; });
    const RenderRequest request = request_;
    request_.has_changed = request_.has_new_frame = request_.is_outdated = false;
    lock.unlock();
    if (!notifier_.try_or_report([&] { sync_recording(request); })) record(std::nullopt);
    if (request.is_closing) return;
    if (!request.packet) continue;
    const std::tuple attempted(request.packet->revision, request.size.width, request.size.height);
    if (attempted == failed) continue;
    on_room_();

    const bool is_drawn = notifier_.try_or_report([&] { draw(request, workers, scene_renderer); });
    if (!is_drawn) {
      failed = attempted;
      scene_renderer.reset();
    }
    const bool should_record = video_ && request.has_new_frame && request.packet->is_recorded;
    if (!is_drawn || (should_record && !notifier_.try_or_report([&] { record_frame(); })))
      record(std::nullopt);
  }
}

void RenderThread::record_frame() {
  // If the write throws, the writer is destroyed without finalizing the file.
  std::unique_ptr<io::VideoWriter> writer = std::move(video_);
  writer->write(latest_frame()->image);
  video_ = std::move(writer);
  ++frames_recorded_;
}

}  // namespace shoal::viewer
