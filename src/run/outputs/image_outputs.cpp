#include "run/outputs/image_outputs.hpp"

#include <algorithm>
#include <chrono>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/file_loader.hpp"
#include "io/image/png_writer.hpp"
#include "io/stream/compression.hpp"

namespace shoal::run {
namespace {

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

}  // namespace

bool is_image_or_video(const std::filesystem::path& path) {
  return std::ranges::count(kImageExtensions, extension_of(path)) > 0;
}

ImageSize parse_size(const std::string& text) {
  constexpr int kMaxSide = 16384;
  const std::string where = "--size " + text;
  const std::string lower = lower_case(text);
  const std::size_t cross = lower.find('x');
  const auto side = [&](std::string_view digits) {
    digits = trim(digits);
    if (digits.empty() || cross == std::string::npos ||
        digits.find_first_not_of("0123456789") != std::string::npos) {
      refuse(where, "write the width and the height in pixels, such as 1280x720");
    }
    const std::int64_t pixels = parse_integer(digits).value_or(0);
    if (pixels < 1 || pixels > kMaxSide) {
      refuse(where, "no picture has that size; use 1 to {} pixels each way", kMaxSide);
    }
    return static_cast<int>(pixels);
  };
  return {side(lower.substr(0, cross)), side(lower.substr(cross + 1))};
}

ImageOutputs::Video::Video(const std::filesystem::path& name, const io::VideoSettings& settings,
                           const OutputContext& context)
    : path(name), writer(name, settings) {
  if (platform::is_stream(name)) return;
  journal.emplace(name, fmt::format("a film of {}x{}", settings.size.width, settings.size.height),
                  context);
}

void ImageOutputs::Video::finish(Image& image) {
  if (journal && journal->part_file.size() > 0) {
    journal->part_file.for_each_record([&](std::string_view record) {
      if (!io::shuffle_decompress(record, 4, std::as_writable_bytes(std::span(image.rgba)))) {
        throw Error(platform::PartFile::path_for(path).string() +
                    ": this is damaged; start the run again");
      }
      writer.write(image);
    });
  } else if (!has_frames) {
    return;
  }
  writer.commit();
}

ImageOutputs::ImageOutputs(const std::vector<std::filesystem::path>& paths,
                           const OutputContext& context)
    : context_(context), renderer_(context.simulation, io::file_loader(), context.size) {
  const OutputSelection& selection = context.selection;
  const io::VideoSettings settings{
      context.size, context.simulation.model().timing.fps / static_cast<double>(selection.every()),
      selection.count_from(context.first_frame), renderer_.assets().look.is_transparent};
  for (const std::filesystem::path& path : paths) {
    const FilePattern name(path);
    if (extension_of(path) != ".png") {
      videos_.emplace_back(path, settings, context);
    } else if (name.is_sequence()) {
      sequences_.emplace_back(name, context);
    } else {
      stills_.push_back(path);
    }
  }
}

void ImageOutputs::resume(const ResumeContext& resumed, Warnings& warnings) {
  for (FileSequence& sequence : sequences_) sequence.resume(resumed, warnings);
  for (Video& video : videos_) {
    if (video.journal) video.journal->resume(resumed, warnings);
  }
  if (const auto chunk = resumed.chunks.find("renderer"); chunk != resumed.chunks.end()) {
    BinaryReader in(chunk->second);
    renderer_.restore(in);
  }
}

std::vector<DiskNeed> ImageOutputs::disk_needs(const ExpectedCounts& /*counts*/) const {
  const double pixels = static_cast<double>(context_.size.width) * context_.size.height;
  const auto frames = static_cast<double>(context_.selection.count_from(context_.first_frame));
  // Bytes per pixel, as measured on the built-in scenes.
  constexpr double kPng = 0.8;
  constexpr double kGif = 0.25;
  constexpr double kMp4 = 0.04;
  std::vector<DiskNeed> disk_estimates;
  for (const std::filesystem::path& still : stills_)
    disk_estimates.push_back({still, kPng * pixels, kPng * pixels});
  for (const FileSequence& sequence : sequences_)
    disk_estimates.push_back(sequence.disk_need(kPng * pixels));
  for (const Video& video : videos_) {
    if (!video.journal) continue;
    const double bytes = frames * pixels * (extension_of(video.path) == ".gif" ? kGif : kMp4);
    disk_estimates.push_back(
        {video.path, bytes,
         bytes + (video.journal->part_file.is_kept() ? frames * pixels * kPng : 0)});
  }
  return disk_estimates;
}

bool ImageOutputs::is_last(std::int64_t frame) const {
  return context_.selection.count_from(frame + 1) == 0;
}

bool ImageOutputs::draws(std::int64_t frame) const {
  return context_.selection.has_frame(frame) &&
         (!videos_.empty() || !sequences_.empty() || is_last(frame));
}

void ImageOutputs::write(const OutputFrame& output_frame) {
  const auto& [full_frame, frame, surfaces] = output_frame;
  const auto start = std::chrono::steady_clock::now();
  renderer_.update_subset(full_frame, frame);
  if (!draws(frame.number)) return;
  renderer_.draw(frame, image_, surfaces);
  draw_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  ++image_count_;

  for (Video& video : videos_) {
    if (!video.journal || !video.journal->part_file.is_kept()) {
      video.writer.write(image_);
      video.has_frames = true;
    } else if (video.journal->accept_frame(frame.number)) {
      video.journal->part_file.add_record(io::shuffle_compress(bytes_of(image_.rgba), 4));
    }
  }
  const bool has_alpha = renderer_.assets().look.is_transparent;
  for (FileSequence& sequence : sequences_)
    io::write_png(sequence.next(frame.number), image_, has_alpha);
  has_last_ = is_last(frame.number);
  if (!has_last_) return;
  for (const std::filesystem::path& still : stills_) io::write_png(still, image_, has_alpha);
}

void ImageOutputs::save(Chunks& chunks) {
  for (FileSequence& sequence : sequences_) sequence.save(chunks);
  for (Video& video : videos_) {
    if (video.journal) video.journal->save(chunks);
  }
  BinaryWriter out;
  renderer_.save(out);
  chunks["renderer"] = out.bytes;
}

void ImageOutputs::finish(Warnings& warnings) {
  const auto [width, height] = context_.size;
  image_ = {width, height, std::vector<std::uint8_t>(std::size_t{4} * width * height)};
  for (Video& video : videos_) {
    if (!video.journal || video.journal->may_replace_output(warnings)) video.finish(image_);
  }
  for (const FileSequence& sequence : sequences_) sequence.warn_stale_files(warnings);
  if (context_.selection.count_from(context_.first_frame) == 0) {
    warnings.emplace_back("no frame is left in this run, so no new picture was made");
  } else if (!has_last_) {
    for (const std::filesystem::path& still : stills_) {
      warnings.push_back(still.string() + " was not written, as it is of the last frame");
    }
  }
}

}  // namespace shoal::run
