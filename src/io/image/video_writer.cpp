#include "io/image/video_writer.hpp"

#include <algorithm>
#include <system_error>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"

namespace shoal::io {
namespace {

using Args = std::vector<std::string>;

Args operator+(Args a, const Args& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// The most widely playable H.264. Color space tags keep players from guessing.
Args mp4_encoding(const VideoSettings& settings, const std::string& name) {
  const auto [width, height] = settings.size;
  if (width % 2 != 0 || height % 2 != 0) {
    refuse(name, "an MP4 needs an even width and height; use --size {}x{}", width + width % 2,
           height + height % 2);
  }
  const std::string over_black = settings.has_alpha ? "premultiply=inplace=1," : "";
  // The tags go on the frames, because ffmpeg 7 lets those override the encoder's options.
  return Args{"-vf",
              over_black +
                  "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
                  "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"} +
         Args{"-c:v", "libx264", "-preset", "veryfast", "-crf", "18"};
}

/// One palette serves the whole video, so ffmpeg buffers every frame until the last.
Args gif_encoding(const VideoSettings& settings, const std::string& name) {
  constexpr double kMaxFps = 50;  // browsers slow down a GIF that asks for more
  const double frames =
      static_cast<double>(settings.frames) * std::min(kMaxFps / settings.fps, 1.0);
  require_memory(4.0 * settings.size.width * settings.size.height * frames, name,
                 fmt::format("a GIF of {:.0f} frames", frames),
                 "make it shorter, use a smaller --size, or write an MP4");
  const std::string fps_filter =
      settings.fps > kMaxFps ? fmt::format("fps={}:eof_action=pass,", kMaxFps) : "";
  return {"-vf",
          fps_filter + "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4",
          "-c:v", "gif"};
}

}  // namespace

VideoWriter::VideoWriter(const std::filesystem::path& path, const VideoSettings& settings)
    : name_(path.string()), file_(path) {
  const auto [width, height] = settings.size;
  const bool is_gif = lower_case(path.extension().string()) == ".gif";
  const Args command =
      Args{"ffmpeg", "-hide_banner", "-loglevel", "error", "-y", "-f", "rawvideo"} +
      Args{"-pixel_format", "rgba", "-video_size", fmt::format("{}x{}", width, height)} +
      Args{"-framerate", fmt::format("{:.9f}", settings.fps), "-i", "pipe:0"} +
      (is_gif ? gif_encoding : mp4_encoding)(settings, name_);
  try {
    // A one-frame trial checks that this ffmpeg has the needed codec and filters.
    platform::ChildProcess trial(command + Args{"-f", "null", "-"});
    static_cast<void>(
        trial.write_input(std::vector<std::uint8_t>(std::size_t{4} * width * height)));
    if (const std::string reason = trial.finish(); !reason.empty()) {
      refuse(name_, "ffmpeg cannot make this video ({}); write PNG files, as in frames.####.png",
             reason);
    }
    // If this process is killed, ffmpeg keeps writing briefly and must hold the lock until done.
    file_.share_lock(true);
    // The "file:" protocol keeps the path from being parsed as an option or a URL.
    encoder_ = std::make_unique<platform::ChildProcess>(
        command + (is_gif ? Args{"-f", "gif"} : Args{"-f", "mp4", "-movflags", "+faststart"}) +
        Args{"file:" + std::filesystem::absolute(file_.working_path()).string()});
    file_.share_lock(false);
  } catch (const std::system_error& error) {
    refuse(
        name_,
        "videos need the program ffmpeg, which cannot be started ({}); install it (on Debian: apt "
        "install ffmpeg), or write PNG files, as in frames.####.png",
        error.code().message());
  }
}

void VideoWriter::write(const Image& image) {
  if (encoder_->write_input(image.rgba)) return;
  const std::string reason = encoder_->finish();
  fail(reason.empty() ? "it stopped reading" : reason);
}

void VideoWriter::commit() {
  if (const std::string reason = encoder_->finish(); !reason.empty()) fail(reason);
  file_.commit();
}

void VideoWriter::fail(const std::string& reason) const {
  throw Error(fmt::format("{}: ffmpeg failed ({}); any earlier file of this name is unchanged",
                          name_, reason));
}

}  // namespace shoal::io
