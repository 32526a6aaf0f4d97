#include "run/outputs/file_sequence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "platform/output_file.hpp"

namespace shoal::run {

namespace fs = std::filesystem;

namespace {

/// Sorted. All sequences of one extension share a chunk, since a checkpoint holds no output's name.
std::vector<FileSequence::FileHash> saved_hashes(const Chunks& chunks, const std::string& name) {
  std::vector<FileSequence::FileHash> hashes;
  if (const auto chunk = chunks.find(name); chunk != chunks.end())
    BinaryReader{chunk->second}(hashes);
  return hashes;
}

}  // namespace

FileSequence::FileSequence(FilePattern name, const OutputContext& context)
    : name_(std::move(name)),
      context_(context),
      selection_(context.selection),
      synced_(context.first_frame),
      end_(context.first_frame) {
  platform::OutputFile::check_writable(at(selection_.next_selected(end_)));
}

void FileSequence::resume(const ResumeContext& resumed, Warnings& warnings) {
  if (file_exists(at(selection_.next_selected(0))) ||
      file_exists(at(selection_.next_selected(end_)))) {
    resumed.require_match(context_.simulation.model(), name_.path());
  }
  hashes_ = saved_hashes(resumed.chunks, chunk_name());
  std::erase_if(hashes_, [&](const FileHash& saved) { return saved.frame >= end_; });
  std::vector<std::int64_t> missing;
  std::vector<std::int64_t> unknown;
  bool has_any = false;
  for (std::int64_t frame = selection_.next_selected(0);
       frame < end_ && selection_.has_frame(frame); frame += selection_.every()) {
    const auto saved = std::ranges::equal_range(hashes_, frame, {}, &FileHash::frame);
    const bool exists = file_exists(at(frame));
    has_any = has_any || exists;
    if (!exists) {
      missing.push_back(frame);
    } else if (saved.empty()) {
      unknown.push_back(frame);
    } else if (std::ranges::count(saved, platform::hash_file(at(frame)), &FileHash::hash) == 0) {
      refuse(at(frame).string(),
             "this is of another run, or has been edited since the checkpoint, so this run cannot "
             "continue it; remove the earlier frames, or choose another name");
    }
  }
  // A sequence that the earlier run did not write may start here.
  if (!missing.empty() && (has_any || !hashes_.empty())) {
    warnings.push_back(fmt::format("{} lacks {}, from before the checkpoint", name_.path().string(),
                                   list_frames(missing)));
  }
  if (!unknown.empty()) {
    warnings.push_back(fmt::format(
        "{} has {}, of which the checkpoint has no record; check that they are of this run",
        name_.path().string(), list_frames(unknown)));
  }
}

std::string FileSequence::chunk_name() const {
  return "hashes of " + lower_case(name_.path().extension().string());
}

std::string FileSequence::list_frames(const std::vector<std::int64_t>& frames) const {
  constexpr std::size_t kMaxRanges = 8;
  std::vector<std::string> ranges;
  for (auto first = frames.begin(); first != frames.end();) {
    auto last = std::adjacent_find(first, frames.end(), [&](std::int64_t a, std::int64_t b) {
      return b != a + selection_.every();
    });
    const bool is_cut = ranges.size() == kMaxRanges;
    if (last == frames.end() || is_cut) last = std::prev(frames.end());
    const std::int64_t from = selection_.space().frame_number(*first);
    const std::int64_t to = selection_.space().frame_number(*last);
    ranges.push_back(from == to
                         ? std::to_string(from)
                         : fmt::format("{}{} to {}", is_cut ? "others from " : "", from, to));
    first = std::next(last);
  }
  return fmt::format("frame{} {}", frames.size() > 1 ? "s" : "", fmt::join(ranges, ", "));
}

DiskNeed FileSequence::disk_need(double bytes_each) const {
  const double bytes = static_cast<double>(selection_.count_from(end_)) * bytes_each;
  double replaced = 0;
  std::error_code is_absent;
  for (std::int64_t frame = selection_.next_selected(end_);
       selection_.has_frame(frame) && !is_absent; frame += selection_.every()) {
    const std::uintmax_t size = fs::file_size(at(frame), is_absent);
    if (!is_absent) replaced += static_cast<double>(size);
  }
  return {name_.path(), bytes, std::max(bytes - replaced, std::min(bytes, bytes_each))};
}

fs::path FileSequence::next(std::int64_t frame) {
  end_ = frame + 1;
  return at(frame);
}

void FileSequence::save(Chunks& chunks) {
  for (; selection_.next_selected(synced_) < end_;
       synced_ = selection_.next_selected(synced_) + 1) {
    const std::int64_t frame = selection_.next_selected(synced_);
    platform::sync_file(at(frame));
    if (file_exists(at(frame))) hashes_.push_back({frame, platform::hash_file(at(frame))});
  }
  std::vector<FileHash> all;
  std::ranges::set_union(hashes_, saved_hashes(chunks, chunk_name()), std::back_inserter(all));
  BinaryWriter out;
  out(all);
  chunks[chunk_name()] = std::move(out.bytes);
}

void FileSequence::for_each_written(
    const std::function<void(std::int64_t, const fs::path&)>& visit) const {
  for (std::int64_t frame = selection_.next_selected(0); frame < end_;
       frame += selection_.every()) {
    if (selection_.has_frame(frame) && file_exists(at(frame))) visit(frame, at(frame));
  }
}

void FileSequence::warn_stale_files(Warnings& warnings) const {
  if (end_ == context_.first_frame) return;
  std::vector<std::int64_t> stale = name_.existing_numbers();
  std::erase_if(stale, [&](std::int64_t number) {
    const std::int64_t frame = number - selection_.space().first_frame;
    return number < 0 || (frame < end_ && selection_.has_frame(frame));
  });
  if (stale.empty()) return;
  const std::string others =
      fmt::format(", as {} {} more up to {}", stale.size() == 2 ? "is" : "are",
                  format_count(stale.size() - 1), name_.at(stale.back()).string());
  warnings.push_back(fmt::format("{} is left from an earlier run{}; remove what you do not need",
                                 name_.at(stale[0]).string(), stale.size() > 1 ? others : ""));
}

}  // namespace shoal::run
