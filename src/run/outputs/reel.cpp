#include "run/outputs/reel.hpp"

#include <fmt/core.h>

namespace shoal::core {

Reel::Reel(const std::filesystem::path& output, std::string kind, const Production& production)
    : draft(output, production.has_checkpoint),
      output_(output),
      kind_("draft of " + std::move(kind)),
      production_(production) {}

bool Reel::go_on(const Resumption& resumption, Warnings& warnings) {
  for (const auto& [name, bookmark] : resumption.notes) {
    if (name != kind_ + bookmark) continue;
    const std::optional<std::int64_t> next = draft.go_on(bookmark);
    if (!next) continue;
    next_frame_ = *next;
    resumption.require_match(production_.simulation.model(), output_);
    const std::int64_t owed = production_.selection.from(next_frame_);
    if (production_.selection.has_frame(owed)) warn_of_gap(output_, owed, production_, warnings);
    return true;
  }
  return false;
}

void Reel::go_on_or_refuse(const Resumption& resumption, Warnings& warnings) {
  if (go_on(resumption, warnings)) return;
  require_no_draft();
  if (!has_earlier_frames() || !is_there(output_)) return;
  refuse_to_go_on(output_, fmt::format("its earlier frames were in {}, which is not there",
                                       Draft::path_for(output_).string()));
}

void Reel::require_no_draft() const {
  const std::filesystem::path part = Draft::path_for(output_);
  if (!has_earlier_frames() || !is_there(part)) return;
  refuse_to_go_on(
      output_,
      fmt::format("{} is of another run, or of other columns, species, surfaces or --size",
                  part.string()));
}

bool Reel::has_earlier_frames() const {
  return production_.first_frame > production_.selection.from(0);
}

bool Reel::admits(std::int64_t frame) {
  if (frame < next_frame_) return false;
  next_frame_ = frame + 1;
  return true;
}

void Reel::save(Notes& notes) {
  // Journals of one kind that began at different frames need distinct chunk keys.
  const std::string bookmark = draft.bookmark(next_frame_);
  notes[kind_ + bookmark] = bookmark;
}

}  // namespace shoal::core
