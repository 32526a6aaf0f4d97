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

struct Picture {
  Image image;
  Lens lens;
  std::shared_ptr<const Showing> showing;
  std::vector<Color> colors;  ///< by species
  std::uint64_t number = 0;
  std::size_t forms_made = 0;  ///< as the renderer counts them
};

/// Draws the latest frame that it was given, on a thread of its own.
class Easel {
 public:
  /// It calls `on_room` whenever it has taken a frame, and so has room for the next.
  Easel(const Options& options, Listener listener, std::function<void()> on_room);
  Easel(const Easel&) = delete;
  Easel& operator=(const Easel&) = delete;
  ~Easel();

  /// Replaces any that is still waiting.
  void show(Showing showing);
  /// Has it wait a little for a frame that replaces the one that is waiting.
  void expect_another();
  [[nodiscard]] bool has_room() const;
  void resize(ImageSize size);
  /// None gives the view back to the scene's camera.
  void aim(const std::optional<Shot>& shot);
  /// Writes the frames that are marked as filmed, at the present size, until it is given no path.
  void record(const std::optional<std::filesystem::path>& path);
  [[nodiscard]] bool is_recording() const;

  /// Null before the first.
  [[nodiscard]] std::shared_ptr<const Picture> picture() const;

 private:
  class Drawing;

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

  // The thread's own.
  std::uint64_t drawn_ = 0;
  std::unique_ptr<FilmWriter> film_;
  std::filesystem::path film_path_;
  ImageSize film_size_;
  std::size_t frames_filmed_ = 0;
  std::thread thread_;
};

}  // namespace shoal::core::live
