#pragma once

#include <filesystem>
#include <memory>

#include "core/base/image.hpp"
#include "platform/child_process.hpp"
#include "platform/output_file.hpp"

namespace shoal::io {

struct VideoSettings {
  ImageSize size;
  double fps = 0;
  std::int64_t frames = 0;
  bool has_alpha = false;
};

/// Encodes an MP4 or GIF, chosen by extension, through `ffmpeg`. The file appears atomically.
class VideoWriter {
 public:
  /// Throws InputError if the video cannot be made, for example if `ffmpeg` is missing.
  VideoWriter(const std::filesystem::path& path, const VideoSettings& settings);

  void write(const Image& image);
  void commit();

 private:
  [[noreturn]] void fail(const std::string& reason) const;

  std::string name_;
  platform::OutputFile file_;
  std::unique_ptr<platform::ChildProcess> encoder_;
};

}  // namespace shoal::io
