#include "run/outputs/frame_journal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::run {
namespace {

/// The number that starts the last row of a table. Empty if that is the header.
std::optional<std::int64_t> last_frame_number(const std::filesystem::path& table) {
  constexpr std::streamoff kMaxRowBytes = 1 << 16;
  std::ifstream file(table, std::ios::binary | std::ios::ate);
  std::string tail(std::clamp<std::streamoff>(file.tellg(), 0, kMaxRowBytes), '\0');
  file.seekg(-std::ssize(tail), std::ios::end).read(tail.data(), std::ssize(tail));
  const std::string row = tail.substr(tail.rfind('\n', tail.size() - 2) + 1);
  return parse_integer(row.substr(0, row.find(',')));
}

}  // namespace

FrameJournal::FrameJournal(const std::filesystem::path& output, std::string kind,
                           const OutputContext& context, Content content)
    : part_file(output, context.has_checkpoint),
      output_(output),
      kind_("draft of " + std::move(kind)),
      context_(context),
      content_(content) {}

bool FrameJournal::resume(const ResumeContext& resumed, Warnings& warnings) {
  if (!adopt_bookmark(resumed.chunks)) {
    require_no_unknown_frames();
    return false;
  }
  resumed.require_match(context_.simulation.model(), output_);
  const OutputSelection& selection = context_.selection;
  const std::int64_t last =
      content_ == Content::kRowsOfAllFrames ? context_.last_frame : selection.last();
  last_frame_of_output_ = find_last_frame_of_output();
  if (last_frame_of_output_ > last) {
    refuse(output_.string(),
           "this has frames up to {}, and the run ends at frame {}, so the rest would be lost; run "
           "at least as far, or choose another name",
           selection.space().frame_number(last_frame_of_output_),
           selection.space().frame_number(last));
  }
  if (next_wanted(next_frame_) <= last)
    warn_missing_frames(output_, next_wanted(next_frame_), context_, warnings);
  return true;
}

bool FrameJournal::adopt_bookmark(const Chunks& chunks) {
  return std::ranges::any_of(chunks, [&](const auto& chunk) {
    const auto& [name, bookmark] = chunk;
    if (!name.ends_with(bookmark) || name.size() == bookmark.size()) return false;
    const std::string kind = name.substr(0, name.size() - bookmark.size());
    // Counts by species and means of attributes come last, and a table may be older than they are.
    const bool is_extended = content_ == Content::kRowsOfAllFrames && kind.back() == '\n' &&
                             kind_.starts_with(kind.substr(0, kind.size() - 1) + ',');
    const auto next = kind == kind_ || is_extended ? part_file.resume(bookmark) : std::nullopt;
    next_frame_ = next.value_or(0);
    if (!next) return false;
    for (bool is_quoted = false; const char c : std::string_view(kind_).substr(kind.size() - 1)) {
      is_quoted = is_quoted != (c == '"');
      added_columns_ += c == ',' && !is_quoted ? 1 : 0;
    }
    kind_ = kind;
    return true;
  });
}

std::int64_t FrameJournal::next_wanted(std::int64_t frame) const {
  return content_ == Content::kRowsOfAllFrames ? frame : context_.selection.next_selected(frame);
}

/// -1 unless the output goes on past the checkpoint.
std::int64_t FrameJournal::find_last_frame_of_output() const {
  if (!file_exists(output_)) return -1;
  const OutputSelection& selection = context_.selection;
  if (content_ == Content::kRecords) {
    const std::int64_t later = part_file.count_later_records();
    return later == 0 ? -1 : next_wanted(next_frame_) + (later - 1) * selection.every();
  }
  const std::int64_t last = last_frame_number(output_).value_or(-1) - selection.space().first_frame;
  return last >= next_frame_ && part_file.output_shares_prefix() ? last : -1;
}

/// Starting over would lose the frames of an existing file, and joining them could mix two runs.
void FrameJournal::require_no_unknown_frames() const {
  if (context_.first_frame <= next_wanted(0)) return;
  const std::string part = platform::PartFile::path_for(output_).string();
  if (file_exists(part)) {
    refuse_resume(output_,
                  part + " is of another run, or of other columns, species, surfaces or --size");
  }
  if (!file_exists(output_)) return;
  refuse_resume(
      output_,
      content_ == Content::kRecords
          ? fmt::format("its earlier frames were in {}, which is not there", part)
          : "this is of another run or of other columns, or has been edited since the checkpoint");
}

bool FrameJournal::may_replace_output(Warnings& warnings) const {
  if (next_frame_ > last_frame_of_output_) return true;
  warnings.push_back(fmt::format(
      "{} is left as it was, as this run stopped before its last frame, {}", output_.string(),
      context_.selection.space().frame_number(last_frame_of_output_)));
  return false;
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
