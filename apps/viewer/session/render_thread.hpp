#pragma once

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <thread>

#include "io/image/video_writer.hpp"
#include "shoal/options.hpp"
#include "viewer/session/render_packet.hpp"
#include "viewer/session/ui_notifier.hpp"
#include "visual/projection.hpp"

namespace shoal::viewer {

/// A finished image, with what it was drawn from.
struct RenderedFrame {
  Image image;
  Projection projection;
  std::shared_ptr<const RenderPacket> packet;
  std::vector<Color> colors;          ///< by species
  std::vector<std::string> warnings;  ///< about the models and the camera
  std::uint64_t number = 0;
  bool is_draft = false;
  std::size_t meshes_built = 0;  ///< GPU meshes that the renderer has built
};

/// Renders the most recently submitted frame on its own thread.
class RenderThread {
 public:
  /// Calls `on_room` each time it dequeues a frame and can accept the next.
  RenderThread(const Options& options, UiNotifier notifier, std::function<void()> on_room);
  RenderThread(const RenderThread&) = delete;
  RenderThread& operator=(const RenderThread&) = delete;
  ~RenderThread();

  /// Replaces any frame that is still queued.
  void submit(RenderPacket packet);
  /// Delays drawing briefly, since a newer frame is about to replace the queued one.
  void expect_newer_frame();
  [[nodiscard]] bool has_room() const;
  void resize(ImageSize size);
  /// `nullopt` returns control to the scene's camera.
  void override_camera(const std::optional<visual::CameraPose>& pose);
  /// See `FrameRenderer::Config::is_draft`.
  void set_draft(bool is_draft);
  /// Records the frames marked `is_recorded` to a video, at the current size. `nullopt` stops.
  void record(const std::optional<std::filesystem::path>& path);
  [[nodiscard]] bool is_recording() const;

  /// Null until the first frame is drawn.
  [[nodiscard]] std::shared_ptr<const RenderedFrame> latest_frame() const;

 private:
  class SceneRenderer;

  /// What the other threads ask for. Guarded by `mutex_`.
  struct RenderRequest {
    std::shared_ptr<const RenderPacket> packet;
    ImageSize size;
    std::optional<visual::CameraPose> pose;
    std::optional<std::filesystem::path> video_path;
    bool is_draft = false;
    bool has_new_frame = false;
    bool is_outdated = false;
    bool has_changed = false;
    bool is_closing = false;
  };

  void update_request(const std::function<void(RenderRequest&)>& change);
  void thread_main();
  void draw(const RenderRequest& request, const ThreadPool& workers,
            std::unique_ptr<SceneRenderer>& scene_renderer);
  void record_frame();
  void sync_recording(const RenderRequest& request);

  Options options_;
  UiNotifier notifier_;
  std::function<void()> on_room_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  RenderRequest request_;
  std::shared_ptr<const RenderedFrame> latest_frame_;

  // Used only by the render thread.
  std::uint64_t frames_drawn_ = 0;
  std::unique_ptr<io::VideoWriter> video_;
  std::filesystem::path video_path_;
  ImageSize video_size_;
  std::size_t frames_recorded_ = 0;
  std::thread thread_;
};

}  // namespace shoal::viewer
