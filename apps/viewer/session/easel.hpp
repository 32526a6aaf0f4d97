#pragma once

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <thread>

#include "io/image/film_writer.hpp"
#include "viewer/session/lens.hpp"
#include "viewer/session/messages.hpp"
#include "viewer/session/showing.hpp"
#include "shoal/options.hpp"

namespace shoal::core::live {

/// A finished image, with what it was drawn from.
struct Picture {
  Image image;
  Lens lens;
  std::shared_ptr<const Showing> showing;
  std::vector<Color> colors;  ///< by species
  std::uint64_t number = 0;
  std::size_t forms_made = 0;  ///< GPU meshes that the renderer has built
};

/// Renders the most recently submitted frame on its own thread.
class Easel {
 public:
  /// Calls `on_room` each time it dequeues a frame and can accept the next.
  Easel(const Options& options, Listener listener, std::function<void()> on_room);
  Easel(const Easel&) = delete;
  Easel& operator=(const Easel&) = delete;
  ~Easel();

  /// Replaces any frame that is still queued.
  void show(Showing showing);
  /// Delays drawing briefly, since a newer frame is about to replace the queued one.
  void expect_another();
  [[nodiscard]] bool has_room() const;
  void resize(ImageSize size);
  /// `nullopt` returns control to the scene's camera.
  void aim(const std::optional<Shot>& shot);
  /// Records the frames marked `is_recorded` to a video, at the current size. `nullopt` stops.
  void record(const std::optional<std::filesystem::path>& path);
  [[nodiscard]] bool is_recording() const;

  /// Null until the first frame is drawn.
  [[nodiscard]] std::shared_ptr<const Picture> picture() const;

 private:
  class Drawing;

  /// What the other threads ask for. Guarded by `mutex_`.
  struct Wishes {
    std::shared_ptr<const Showing> showing;
    ImageSize size;
    std::optional<Shot> shot;
    std::optional<std::filesystem::path> film;
    bool has_new_frame = false;
    bool is_outdated = false;
    bool has_changed = false;
    bool is_closing = false;
  };

  void wish(const std::function<void(Wishes&)>& change);
  void serve();
  void draw(const Wishes& wishes, const Workers& workers, std::unique_ptr<Drawing>& drawing);
  void film();
  void keep_film(const Wishes& wishes);

  Options options_;
  Listener listener_;
  std::function<void()> on_room_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Wishes wishes_;
  std::shared_ptr<const Picture> picture_;

  // Used only by the render thread.
  std::uint64_t drawn_ = 0;
  std::unique_ptr<FilmWriter> film_;
  std::filesystem::path film_path_;
  ImageSize film_size_;
  std::size_t frames_filmed_ = 0;
  std::thread thread_;
};

}  // namespace shoal::core::live
