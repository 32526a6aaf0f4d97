#include "run/outputs/file_sequence.hpp"

#include "platform/output_file.hpp"

namespace shoal::run {

namespace fs = std::filesystem;

FileSequence::FileSequence(FilePattern name, const OutputContext& context)
    : name_(std::move(name)),
      context_(context),
      selection_(context.selection),
      synced_(context.first_frame),
      end_(context.first_frame) {
  platform::OutputFile::check_writable(at(selection_.next_selected(end_)));
}

void FileSequence::resume(const ResumeContext& resumed) const {
  if (file_exists(at(selection_.next_selected(0))) ||
      file_exists(at(selection_.next_selected(end_)))) {
    resumed.require_match(context_.simulation.model(), name_.path());
  }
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

void FileSequence::sync() {
  for (; selection_.next_selected(synced_) < end_;
       synced_ = selection_.next_selected(synced_) + 1) {
    platform::sync_file(at(selection_.next_selected(synced_)));
  }
}

void FileSequence::for_each_written(
    const std::function<void(std::int64_t, const fs::path&)>& visit) const {
  for (std::int64_t frame = selection_.next_selected(0); frame < end_;
       frame += selection_.every()) {
    if (selection_.has_frame(frame) && file_exists(at(frame))) visit(frame, at(frame));
  }
}

void FileSequence::warn_stale_files(Warnings& warnings) const {
  const fs::path after = at(selection_.next_selected(end_));
  if (end_ == context_.first_frame || !file_exists(after)) return;
  warnings.push_back(after.string() +
                     " is left from an earlier run, as later frames may be; remove them");
}

}  // namespace shoal::run
