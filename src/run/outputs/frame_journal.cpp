#include "run/outputs/frame_journal.hpp"

#include <fmt/core.h>

namespace shoal::run {

FrameJournal::FrameJournal(const std::filesystem::path& output, std::string kind,
                           const OutputContext& context)
    : part_file(output, context.has_checkpoint),
      output_(output),
      kind_("draft of " + std::move(kind)),
      context_(context) {}

bool FrameJournal::resume(const ResumeContext& resumed, Warnings& warnings) {
  for (const auto& [name, bookmark] : resumed.chunks) {
    if (name != kind_ + bookmark) continue;
    const std::optional<std::int64_t> next = part_file.resume(bookmark);
    if (!next) continue;
    next_frame_ = *next;
    resumed.require_match(context_.simulation.model(), output_);
    const std::int64_t first_missing = context_.selection.next_selected(next_frame_);
    if (context_.selection.has_frame(first_missing))
      warn_missing_frames(output_, first_missing, context_, warnings);
    return true;
  }
  return false;
}

void FrameJournal::resume_or_refuse(const ResumeContext& resumed, Warnings& warnings) {
  if (resume(resumed, warnings)) return;
  require_no_part_file();
  if (!has_earlier_frames() || !file_exists(output_)) return;
  refuse_resume(output_, fmt::format("its earlier frames were in {}, which is not there",
                                     platform::PartFile::path_for(output_).string()));
}

void FrameJournal::require_no_part_file() const {
  const std::filesystem::path part = platform::PartFile::path_for(output_);
  if (!has_earlier_frames() || !file_exists(part)) return;
  refuse_resume(
      output_, fmt::format("{} is of another run, or of other columns, species, surfaces or --size",
                           part.string()));
}

bool FrameJournal::has_earlier_frames() const {
  return context_.first_frame > context_.selection.next_selected(0);
}

bool FrameJournal::accept_frame(std::int64_t frame) {
  if (frame < next_frame_) return false;
  next_frame_ = frame + 1;
  return true;
}

void FrameJournal::save(Chunks& chunks) {
  // Journals of one kind that began at different frames need distinct chunk keys.
  const std::string bookmark = part_file.bookmark(next_frame_);
  chunks[kind_ + bookmark] = bookmark;
}

}  // namespace shoal::run
