#pragma once

#include <array>
#include <list>
#include <string>
#include <vector>

#include "io/image/video_writer.hpp"
#include "render/frame_renderer.hpp"
#include "run/outputs/file_sequence.hpp"
#include "run/outputs/frame_journal.hpp"

namespace shoal::run {

inline constexpr std::array<std::string_view, 3> kImageExtensions = {".png", ".mp4", ".gif"};

/// Whether the extension is one of `kImageExtensions`.
bool is_image_or_video(const std::filesystem::path& path);

/// Parses a size such as "1280x720". Refuses other text, and sides that are out of range.
ImageSize parse_size(const std::string& text);

/// The images and videos of a run. Each frame is rendered once for all of them.
class ImageOutputs final : public Output {
 public:
  ImageOutputs(const std::vector<std::filesystem::path>& paths, const OutputContext& context);

  void resume(const ResumeContext& resumed, Warnings& warnings) override;
  [[nodiscard]] std::vector<DiskNeed> disk_needs(const ExpectedCounts& counts) const override;
  [[nodiscard]] const visual::RenderAssets* assets() const override { return &renderer_.assets(); }
  [[nodiscard]] bool needs_surfaces(std::int64_t frame) const override { return draws(frame); }
  void write(const OutputFrame& output_frame) override;
  void save(Chunks& chunks) override;
  void finish(Warnings& warnings) override;

  [[nodiscard]] std::string device_name() const { return renderer_.device_name(); }
  [[nodiscard]] std::int64_t image_count() const { return image_count_; }
  [[nodiscard]] double draw_seconds() const { return draw_seconds_; }

 private:
  /// A video cannot be appended to, so a resumable run keeps its frames in a journal until the end.
  struct Video {
    Video(const std::filesystem::path& name, const io::VideoSettings& settings,
          const OutputContext& context);

    void finish(Image& image);

    std::filesystem::path path;
    io::VideoWriter writer;
    std::optional<FrameJournal> journal;
    bool has_frames = false;
  };

  [[nodiscard]] bool is_last(std::int64_t frame) const;
  [[nodiscard]] bool draws(std::int64_t frame) const;

  const OutputContext& context_;
  render::FrameRenderer renderer_;
  std::vector<std::filesystem::path> stills_;  ///< of the last frame
  std::vector<FileSequence> sequences_;
  std::list<Video> videos_;
  Image image_;
  std::int64_t image_count_ = 0;
  bool has_last_ = false;
  double draw_seconds_ = 0;
};

}  // namespace shoal::run
